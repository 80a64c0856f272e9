import type { NumberArray } from '../../../bindings/columns.js';
import { CollisionIndex } from '../../../bindings/scene/collision-index.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { checkColumnOptionKeys } from '../world/column-options.js';
import type { Filter } from '../world/filter.js';
import { WorldService } from '../world/world.js';

/** Where the bodies' numbers are. Each but `x` and `y` is a component's column, or one number for all. */
export interface CollisionIndexOptions {
  readonly filter: Filter;
  readonly x: NumberArray;
  readonly y: NumberArray;
  readonly halfWidth?: NumberArray | number;
  readonly halfHeight?: NumberArray | number;
  readonly radius?: NumberArray | number;
  /** The bits of the layers that a body is on. 1 by default. */
  readonly layer?: NumberArray | number;
  /** The layers that a body pairs with. All by default. */
  readonly mask?: NumberArray | number;
  /** How readily `pushApart` moves a body: 1 by default, and 0 for never. */
  readonly inverseMass?: NumberArray | number;
  /** By default 4 for each of `config.maxEntities`, and at least 4,096. */
  readonly maxPairs?: number;
}

const OPTION_KEYS: KeysOf<CollisionIndexOptions> = {
  filter: true,
  x: true,
  y: true,
  halfWidth: true,
  halfHeight: true,
  radius: true,
  layer: true,
  mask: true,
  inverseMass: true,
  maxPairs: true,
};

/** What a system injects to make its collision indexes. */
export class Collision extends WorldService {
  /** @internal For telemetry. */
  readonly indexes: CollisionIndex[] = [];

  /** Its memory lasts as long as the runner, so make each index once, in a constructor. */
  createIndex(options: CollisionIndexOptions): CollisionIndex {
    checkColumnOptionKeys('createIndex', this.world.schema, options, OPTION_KEYS);
    const index = new CollisionIndex(this.world, options.filter, options, options.maxPairs);
    this.indexes.push(index);
    return index;
  }
}
