import { type Pointer, rt_collision_results, rt_hit } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { wordsOf } from '../memory.js';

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

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** An `rt_collision_results`, as objects that each query reuses. */
export class CollisionResults {
  readonly rows: Int32Array;
  readonly fractions: Float32Array;
  private readonly pairs: Mutable<Pairs>;
  // Fields that start as doubles are overwritten in place, where others would be boxed anew.
  private readonly hit: Mutable<Hit> = {
    entity: -1,
    fraction: NaN,
    distance: NaN,
    x: NaN,
    y: NaN,
    normalX: NaN,
    normalY: NaN,
  };
  private readonly words: Int32Array;
  private readonly hitValues: Float64Array;

  constructor({ buffer, rowCount }: Core, address: Pointer<'rt_collision_results'>, maxPairs: number) {
    const word = wordsOf(buffer, address);
    this.words = new Int32Array(buffer, address, rt_collision_results.sizeof / 4);
    this.hitValues = new Float64Array(buffer, address + rt_collision_results.hit, rt_hit.sizeof / 8);
    this.rows = new Int32Array(buffer, word(rt_collision_results.rows_ptr), rowCount);
    this.fractions = new Float32Array(buffer, word(rt_collision_results.fractions_ptr), rowCount);
    this.pairs = {
      count: 0,
      truncated: false,
      a: new Int32Array(buffer, word(rt_collision_results.pair_a_ptr), maxPairs),
      b: new Int32Array(buffer, word(rt_collision_results.pair_b_ptr), maxPairs),
      normalX: new Float32Array(buffer, word(rt_collision_results.normal_x_ptr), maxPairs),
      normalY: new Float32Array(buffer, word(rt_collision_results.normal_y_ptr), maxPairs),
      depth: new Float32Array(buffer, word(rt_collision_results.depth_ptr), maxPairs),
    };
  }

  get bodyCount(): number {
    return this.words[rt_collision_results.body_count_u32 / 4];
  }

  get skippedCount(): number {
    return this.words[rt_collision_results.skipped_count_u32 / 4];
  }

  readPairs(): Pairs {
    this.pairs.count = this.words[rt_collision_results.pair_count_u32 / 4];
    this.pairs.truncated = this.words[rt_collision_results.pairs_truncated_u32 / 4] !== 0;
    return this.pairs;
  }

  readHit(): Hit {
    const { hit, hitValues } = this;
    hit.entity = this.words[(rt_collision_results.hit + rt_hit.row_i32) / 4];
    hit.fraction = hitValues[rt_hit.fraction_f64 / 8];
    hit.distance = hitValues[rt_hit.distance_f64 / 8];
    hit.x = hitValues[rt_hit.x_f64 / 8];
    hit.y = hitValues[rt_hit.y_f64 / 8];
    hit.normalX = hitValues[rt_hit.normal_x_f64 / 8];
    hit.normalY = hitValues[rt_hit.normal_y_f64 / 8];
    return hit;
  }
}
