import type { NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { BODY_FIELDS, type BodyField, CoreCollision } from '../../../bindings/scene/collision.js';
import { checkRows } from '../../../bindings/scene/columns.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { checkOptionKeys } from '../check-options.js';
import { checkColumnOptionKeys } from '../world/column-options.js';
import type { Filter } from '../world/filter.js';
import type { World } from '../world/world.js';

export const ALL_LAYERS = -1;

const MAX_ITERATIONS = 64;
const MOVABLE_TYPES = ['float32', 'float64', 'fix16'];

/** A box along the axes, grown by a radius. A circle has only the radius, a box only the halves, a ray nothing. */
export interface Shape {
  readonly halfWidth?: number;
  readonly halfHeight?: number;
  readonly radius?: number;
}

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

/** The index overwrites this object with its next hit. */
export interface Hit {
  readonly entity: number;
  /** How much of a sweep's path lies before the impact. */
  readonly fraction: number;
  readonly distance: number;
  /** The mover's centre at the impact, or the body's nearest point. */
  readonly x: number;
  readonly y: number;
  /** Points out of the body. */
  readonly normalX: number;
  readonly normalY: number;
}

/** Pair i, below `count`, is entities `a[i] < b[i]`. Moving `b[i]` by `depth[i]` along the normal parts them. */
export interface Pairs {
  readonly count: number;
  /** Whether there were more than `maxPairs`. The lowest are the ones kept. */
  readonly truncated: boolean;
  readonly a: Int32Array;
  readonly b: Int32Array;
  readonly normalX: Float32Array;
  readonly normalY: Float32Array;
  readonly depth: Float32Array;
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
const SHAPE_KEYS: KeysOf<Shape> = { halfWidth: true, halfHeight: true, radius: true };

/** It runs on every sweep, so it allocates nothing unless there is a key to doubt. */
function checkShape(shape: Shape): void {
  for (const key in shape) {
    if (key === 'radius' || key === 'halfWidth' || key === 'halfHeight') continue;
    // A body's cursor may stand for its shape, and so may anything that has every size.
    const isWhole = 'radius' in shape && 'halfWidth' in shape && 'halfHeight' in shape;
    if (!isWhole && shape.constructor === Object) checkOptionKeys('A shape', shape, SHAPE_KEYS);
    return;
  }
}

function checkConstant(field: BodyField, value: number): number {
  const isBits = field === 'layer' || field === 'mask';
  if (isBits ? (value | 0) === value || value >>> 0 === value : value >= 0 && value < Infinity) return value;
  const wanted = isBits ? '32 bits' : 'a finite number that is not negative';
  throw new RetickError('BadValue', `${field} must be a column or ${wanted}, not ${value}.`);
}

/**
 * Answers questions about the members of a filter, as they were at its first query of the tick or at the last
 * `rebuild`. It keeps nothing from one tick to the next, so a rollback or a late join cannot change an answer.
 */
export class CollisionIndex {
  /** The entities that the last `query…` or `sweepAll` counted. */
  readonly hits: Int32Array;
  /** For `sweepAll`, the fraction of the path at which each was hit. */
  readonly fractions: Float32Array;
  private readonly tree: CoreCollision;
  private readonly filter: Filter;
  private readonly immovableType: string | undefined;
  private builtAtEpoch = -1;
  private builtAtRevision = -1;
  private hasPairs = false;

  /** @internal */
  constructor(
    private readonly world: World,
    options: CollisionIndexOptions,
  ) {
    checkColumnOptionKeys('createIndex', world.schema, options, OPTION_KEYS);
    const { core } = world;
    const { filter, maxPairs = Math.min(Math.max(4 * core.rowCount, 4096), 2 ** 22) } = options;
    checkRows(core, 'filter', filter?.entities);
    this.filter = filter;
    this.tree = new CoreCollision(core, maxPairs);
    this.hits = this.tree.rows;
    this.fractions = this.tree.fractions;
    const positionTypes = [this.tree.bindColumn('x', options.x), this.tree.bindColumn('y', options.y)];
    this.immovableType = positionTypes.find((type) => !MOVABLE_TYPES.includes(type));
    for (const field of BODY_FIELDS.slice(2)) {
      const source = options[field];
      if (typeof source === 'number') this.tree.bindConstant(field, checkConstant(field, source));
      else if (source !== undefined) this.tree.bindColumn(field, source);
    }
  }

  get bodyCount(): number {
    return this.current().bodyCount;
  }

  /** Members that are left out, because a position or size is not finite or a size is negative. */
  get skippedCount(): number {
    return this.current().skippedCount;
  }

  /** Reads the filter and the columns again, for queries that must see what has changed within this tick. */
  rebuild(): void {
    this.tree.build(this.filter.entities);
    this.builtAtEpoch = this.world.epoch;
    this.builtAtRevision = this.filter.members.revision;
    this.hasPairs = false;
  }

  /** Counts the bodies that touch a region, and lists them in `hits` in ascending order. */
  queryBox(minX: number, minY: number, maxX: number, maxY: number, mask = ALL_LAYERS): number {
    return this.current().query(minX, minY, maxX, maxY, 0, mask);
  }

  queryCircle(x: number, y: number, radius: number, mask = ALL_LAYERS): number {
    return this.current().query(x, y, x, y, radius, mask);
  }

  queryPoint(x: number, y: number, mask = ALL_LAYERS): number {
    return this.current().query(x, y, x, y, 0, mask);
  }

  /** The body whose surface is nearest, at distance 0 from inside. The lower entity wins a tie, here and below. */
  nearest(x: number, y: number, maxDistance = Infinity, mask = ALL_LAYERS, ignore = -1): Hit | null {
    return this.current().nearest(x, y, maxDistance, mask, ignore);
  }

  /** The first body on the segment from (x0, y0) to (x1, y1). */
  raycast(x0: number, y0: number, x1: number, y1: number, mask = ALL_LAYERS, ignore = -1): Hit | null {
    return this.current().sweep(x0, y0, x1, y1, 0, 0, 0, mask, ignore);
  }

  sweepCircle(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    radius: number,
    mask = ALL_LAYERS,
    ignore = -1,
  ): Hit | null {
    return this.current().sweep(x0, y0, x1, y1, 0, 0, radius, mask, ignore);
  }

  sweepBox(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    halfWidth: number,
    halfHeight: number,
    mask = ALL_LAYERS,
    ignore = -1,
  ): Hit | null {
    return this.current().sweep(x0, y0, x1, y1, halfWidth, halfHeight, 0, mask, ignore);
  }

  /** The first body that a moving shape runs into. It hits one that it starts inside, but not one it slides along. */
  sweep(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    shape: Shape,
    mask = ALL_LAYERS,
    ignore = -1,
  ): Hit | null {
    checkShape(shape);
    const { halfWidth = 0, halfHeight = 0, radius = 0 } = shape;
    return this.current().sweep(x0, y0, x1, y1, halfWidth, halfHeight, radius, mask, ignore);
  }

  /** Counts every body on the way, and lists them in `hits` and `fractions` from first to last. */
  sweepAll(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    shape: Shape,
    mask = ALL_LAYERS,
    ignore = -1,
  ): number {
    checkShape(shape);
    const { halfWidth = 0, halfHeight = 0, radius = 0 } = shape;
    return this.current().sweepAll(x0, y0, x1, y1, halfWidth, halfHeight, radius, mask, ignore);
  }

  /** The touching bodies that are each on a layer in the other's mask, by `a` and then `b`. */
  findPairs(): Pairs {
    const tree = this.current();
    if (!this.hasPairs) tree.findPairs();
    this.hasPairs = true;
    return tree.pairs;
  }

  /** Goes through the pairs in order, and moves each apart by `strength` of its depth. The next query rebuilds. */
  pushApart(iterations = 1, strength = 1): void {
    if (!(
      iterations >>> 0 === iterations &&
      iterations <= MAX_ITERATIONS &&
      strength >= 0 &&
      strength <= 1
    )) {
      const wanted = `0 to ${MAX_ITERATIONS} iterations and a strength from 0 to 1`;
      throw new RetickError('BadValue', `pushApart takes ${wanted}, not ${iterations} and ${strength}.`);
    }
    if (this.immovableType) {
      throw new RetickError(
        'BadValue',
        `pushApart moves float32, float64 or fix16 positions, not ${this.immovableType}.`,
      );
    }
    // A body that has gone since the pairs were found must be neither written to nor pushed against.
    if (this.builtAtRevision !== this.filter.members.revision) this.rebuild();
    this.findPairs();
    this.tree.pushApart(iterations, strength);
    this.builtAtEpoch = -1;
  }

  private current(): CoreCollision {
    if (this.builtAtEpoch !== this.world.epoch) this.rebuild();
    return this.tree;
  }
}
