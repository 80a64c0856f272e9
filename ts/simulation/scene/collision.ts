import { WorldService } from '../world/world.js';
import { CollisionIndex, type CollisionIndexOptions } from './collision-index.js';

/** What a system injects to make its collision indexes. */
export class Collision extends WorldService {
  /** @internal For telemetry. */
  readonly indexes: CollisionIndex[] = [];

  /** Its memory lasts as long as the runner, so make each index once, in a constructor. */
  createIndex(options: CollisionIndexOptions): CollisionIndex {
    const index = new CollisionIndex(this.world, options);
    this.indexes.push(index);
    return index;
  }
}
