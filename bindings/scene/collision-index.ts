import type { KeysOf } from '../../schema/known-keys.js';
import { formatCount } from '../../schema/limits.js';
import type { ScalarType } from '../../schema/model.js';
import {
  type SceneExports,
  type Flag,
  type Pointer,
  rt_body_field,
  RT_COLLISION_MAX_PAIRS,
  RT_COLLISION_MAX_ROWS,
} from '../../wasm/abi.generated.js';
import { checkOptionKeys } from '../check-options.js';
import { asRow, type NumberArray } from '../columns.js';
import { RetickError } from '../errors.js';
import type { WorldStatus } from '../world/status.js';
import { CollisionResults, type Hit, type Pairs } from './collision-results.js';
import { checkRows, findColumn } from './columns.js';
import { SCENE } from './module.js';

export const ALL_LAYERS = -1;

const MAX_ITERATIONS = 64;
const OPTIONAL_FIELDS = ['halfWidth', 'halfHeight', 'radius', 'layer', 'mask', 'inverseMass'] as const;
const MOVABLE_TYPES = ['float32', 'float64', 'fix16'];

/** A box along the axes, grown by a radius. A circle has only the radius, a box only the halves, a ray nothing. */
export interface Shape {
  readonly halfWidth?: number;
  readonly halfHeight?: number;
  readonly radius?: number;
}

type BodyField = Exclude<keyof typeof rt_body_field, 'fieldCount'>;

/** A column, or one number for all. */
type Bodies = { readonly [Field in BodyField]?: NumberArray | number } & Readonly<
  Record<'x' | 'y', NumberArray>
>;

/** The part of a filter that an index reads. */
interface Members {
  readonly entities: Int32Array;
  readonly members: { readonly revision: number };
}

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
  private readonly native: SceneExports;
  private readonly index: Pointer<'rt_collision'>;
  private readonly results: CollisionResults;
  private readonly immovableType: string | undefined;
  private builtAtEpoch = -1;
  private builtAtRevision = -1;
  private hasPairs = false;

  /** @internal */
  constructor(
    private readonly world: WorldStatus,
    private readonly filter: Members,
    bodies: Bodies,
    maxPairs = Math.min(Math.max(4 * world.core.rowCount, 4096), RT_COLLISION_MAX_PAIRS),
  ) {
    const { core } = world;
    const { rowCount } = core;
    const exports = SCENE.exportsIn(core);
    checkRows(core, 'filter', filter?.entities);
    const bytes = maxPairs >>> 0 === maxPairs ? exports.rt_collision_bytes(rowCount, maxPairs) : 0;
    if (bytes === 0) {
      const [pairs, rows] = [RT_COLLISION_MAX_PAIRS, RT_COLLISION_MAX_ROWS].map(formatCount);
      const limits = `maxPairs from 0 to ${pairs}, in a world of up to ${rows} entities`;
      throw new RetickError(
        'BadValue',
        `A collision index takes ${limits}, not ${maxPairs} and ${rowCount}.`,
      );
    }
    this.native = exports;
    this.index = exports.rt_collision_init(core.allocScratch(bytes), rowCount, maxPairs);
    this.results = new CollisionResults(core, exports.rt_collision_results_of(this.index), maxPairs);
    this.hits = this.results.rows;
    this.fractions = this.results.fractions;
    const positionTypes = [this.bindColumn('x', bodies.x), this.bindColumn('y', bodies.y)];
    this.immovableType = positionTypes.find((type) => !MOVABLE_TYPES.includes(type));
    for (const field of OPTIONAL_FIELDS) {
      const source = bodies[field];
      if (typeof source === 'number')
        exports.rt_collision_bind(this.index, rt_body_field[field], 0, 0, checkConstant(field, source));
      else if (source !== undefined) this.bindColumn(field, source);
    }
  }

  get bodyCount(): number {
    this.current();
    return this.results.bodyCount;
  }

  /** Members that are left out, because a position or size is not finite or a size is negative. */
  get skippedCount(): number {
    this.current();
    return this.results.skippedCount;
  }

  /** Reads the filter and the columns again, for queries that must see what has changed within this tick. */
  rebuild(): void {
    const rows = this.filter.entities;
    this.world.core.check(this.native.rt_collision_build(this.index, rows.byteOffset, rows.length));
    this.builtAtEpoch = this.world.epoch;
    this.builtAtRevision = this.filter.members.revision;
    this.hasPairs = false;
  }

  /** Counts the bodies that touch a region, and lists them in `hits` in ascending order. */
  queryBox(minX: number, minY: number, maxX: number, maxY: number, mask = ALL_LAYERS): number {
    return this.native.rt_collision_query(this.current(), minX, minY, maxX, maxY, 0, mask);
  }

  queryCircle(x: number, y: number, radius: number, mask = ALL_LAYERS): number {
    return this.native.rt_collision_query(this.current(), x, y, x, y, radius, mask);
  }

  queryPoint(x: number, y: number, mask = ALL_LAYERS): number {
    return this.native.rt_collision_query(this.current(), x, y, x, y, 0, mask);
  }

  /** The body whose surface is nearest, at distance 0 from inside. The lower entity wins a tie, here and below. */
  nearest(x: number, y: number, maxDistance = Infinity, mask = ALL_LAYERS, ignore = -1): Hit | null {
    return this.hitIf(
      this.native.rt_collision_nearest(this.current(), x, y, maxDistance, mask, asRow(ignore)),
    );
  }

  /** The first body on the segment from (x0, y0) to (x1, y1). */
  raycast(x0: number, y0: number, x1: number, y1: number, mask = ALL_LAYERS, ignore = -1): Hit | null {
    return this.hitIf(
      this.native.rt_collision_sweep(this.current(), x0, y0, x1, y1, 0, 0, 0, mask, asRow(ignore)),
    );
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
    return this.hitIf(
      this.native.rt_collision_sweep(this.current(), x0, y0, x1, y1, 0, 0, radius, mask, asRow(ignore)),
    );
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
    const sweep = this.native.rt_collision_sweep;
    return this.hitIf(sweep(this.current(), x0, y0, x1, y1, halfWidth, halfHeight, 0, mask, asRow(ignore)));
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
    const { halfWidth: w = 0, halfHeight: h = 0, radius: r = 0 } = shape;
    return this.hitIf(
      this.native.rt_collision_sweep(this.current(), x0, y0, x1, y1, w, h, r, mask, asRow(ignore)),
    );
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
    const { halfWidth: w = 0, halfHeight: h = 0, radius: r = 0 } = shape;
    return this.native.rt_collision_sweep_all(this.current(), x0, y0, x1, y1, w, h, r, mask, asRow(ignore));
  }

  /** The touching bodies that are each on a layer in the other's mask, by `a` and then `b`. */
  findPairs(): Pairs {
    const index = this.current();
    if (!this.hasPairs) this.native.rt_collision_find_pairs(index);
    this.hasPairs = true;
    return this.results.readPairs();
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
    this.native.rt_collision_push_apart(this.index, iterations, strength);
    this.builtAtEpoch = -1;
  }

  private bindColumn(field: BodyField, array: NumberArray | undefined): ScalarType {
    const { address, type, typeNumber } = findColumn(this.world.core, field, array);
    this.native.rt_collision_bind(this.index, rt_body_field[field], address, typeNumber, 0);
    return type;
  }

  private hitIf(found: Flag): Hit | null {
    return found ? this.results.readHit() : null;
  }

  private current(): Pointer<'rt_collision'> {
    if (this.builtAtEpoch !== this.world.epoch) this.rebuild();
    return this.index;
  }
}
