import type { ScalarType } from '../../schema/model.js';
import type { CoreExports } from '../../wasm/abi.generated.js';
import { asRow, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { findColumn } from './columns.js';

/** In the order of `rt_body_field`. */
export const BODY_FIELDS = [
  'x',
  'y',
  'halfWidth',
  'halfHeight',
  'radius',
  'layer',
  'mask',
  'inverseMass',
] as const;
export type BodyField = (typeof BODY_FIELDS)[number];

// The words of `rt_collision_results`.
const HIT_ROW = 12;
const BODY_COUNT = 14;
const SKIPPED_COUNT = 15;
const PAIR_COUNT = 16;
const PAIRS_TRUNCATED = 17;
const FIRST_ARRAY = 18;

/** `retick/collision.h`. */
export class CoreCollision {
  readonly rows: Int32Array;
  readonly fractions: Float32Array;
  readonly pairs: {
    count: number;
    truncated: boolean;
    readonly a: Int32Array;
    readonly b: Int32Array;
    readonly normalX: Float32Array;
    readonly normalY: Float32Array;
    readonly depth: Float32Array;
  };
  // Fields that start as doubles are overwritten in place, where others would be boxed anew.
  private readonly hit = {
    entity: -1,
    fraction: NaN,
    distance: NaN,
    x: NaN,
    y: NaN,
    normalX: NaN,
    normalY: NaN,
  };
  private readonly native: CoreExports;
  private readonly index: number;
  private readonly words: Int32Array;
  private readonly hitValues: Float64Array;

  constructor(
    private readonly core: Core,
    maxPairs: number,
  ) {
    const { buffer, rowCount } = core;
    this.native = core.exports;
    const bytes = maxPairs >>> 0 === maxPairs ? this.native.rt_collision_bytes(rowCount, maxPairs) : 0;
    if (bytes === 0) {
      const limits = 'maxPairs from 0 to 4,194,304, in a world of up to 2,097,152 entities';
      throw new RetickError(
        'BadValue',
        `A collision index takes ${limits}, not ${maxPairs} and ${rowCount}.`,
      );
    }
    this.index = this.native.rt_collision_init(core.allocScratch(bytes), rowCount, maxPairs);
    const results = this.native.rt_collision_results_of(this.index);
    this.words = new Int32Array(buffer, results, FIRST_ARRAY + 7);
    this.hitValues = new Float64Array(buffer, results, 6);
    const [rows, fractions, a, b, normalX, normalY, depth] = this.words.subarray(FIRST_ARRAY);
    this.rows = new Int32Array(buffer, rows, rowCount);
    this.fractions = new Float32Array(buffer, fractions, rowCount);
    this.pairs = {
      count: 0,
      truncated: false,
      a: new Int32Array(buffer, a, maxPairs),
      b: new Int32Array(buffer, b, maxPairs),
      normalX: new Float32Array(buffer, normalX, maxPairs),
      normalY: new Float32Array(buffer, normalY, maxPairs),
      depth: new Float32Array(buffer, depth, maxPairs),
    };
  }

  get bodyCount(): number {
    return this.words[BODY_COUNT];
  }

  get skippedCount(): number {
    return this.words[SKIPPED_COUNT];
  }

  bindColumn(field: BodyField, array: NumberArray | undefined): ScalarType {
    const { address, type, typeNumber } = findColumn(this.core, field, array);
    this.native.rt_collision_bind(this.index, BODY_FIELDS.indexOf(field), address, typeNumber, 0);
    return type;
  }

  bindConstant(field: BodyField, value: number): void {
    this.native.rt_collision_bind(this.index, BODY_FIELDS.indexOf(field), 0, 0, value);
  }

  /** `rows` lies in this world's memory. */
  build(rows: Int32Array): void {
    this.core.check(this.native.rt_collision_build(this.index, rows.byteOffset, rows.length));
  }

  query(minX: number, minY: number, maxX: number, maxY: number, radius: number, mask: number): number {
    return this.native.rt_collision_query(this.index, minX, minY, maxX, maxY, radius, mask);
  }

  nearest(x: number, y: number, reach: number, mask: number, ignored: number): CoreCollision['hit'] | null {
    return this.native.rt_collision_nearest(this.index, x, y, reach, mask, asRow(ignored))
      ? this.readHit()
      : null;
  }

  sweep(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    halfWidth: number,
    halfHeight: number,
    radius: number,
    mask: number,
    ignored: number,
  ): CoreCollision['hit'] | null {
    const { native, index } = this;
    const found = native.rt_collision_sweep(
      index,
      x0,
      y0,
      x1,
      y1,
      halfWidth,
      halfHeight,
      radius,
      mask,
      asRow(ignored),
    );
    return found ? this.readHit() : null;
  }

  sweepAll(
    x0: number,
    y0: number,
    x1: number,
    y1: number,
    halfWidth: number,
    halfHeight: number,
    radius: number,
    mask: number,
    ignored: number,
  ): number {
    const { native, index } = this;
    return native.rt_collision_sweep_all(
      index,
      x0,
      y0,
      x1,
      y1,
      halfWidth,
      halfHeight,
      radius,
      mask,
      asRow(ignored),
    );
  }

  findPairs(): void {
    this.native.rt_collision_find_pairs(this.index);
    this.pairs.count = this.words[PAIR_COUNT];
    this.pairs.truncated = this.words[PAIRS_TRUNCATED] !== 0;
  }

  pushApart(iterations: number, strength: number): void {
    this.native.rt_collision_push_apart(this.index, iterations, strength);
  }

  private readHit(): CoreCollision['hit'] {
    const { hit, hitValues } = this;
    hit.entity = this.words[HIT_ROW];
    hit.fraction = hitValues[0];
    hit.distance = hitValues[1];
    hit.x = hitValues[2];
    hit.y = hitValues[3];
    hit.normalX = hitValues[4];
    hit.normalY = hitValues[5];
    return hit;
  }
}
