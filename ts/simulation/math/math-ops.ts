import { runBinaryBatch, runUnaryBatch, type FloatArray } from '../../../bindings/math-batch.js';
import { loadMath, math } from '../../../bindings/math.js';

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/**
 * Math that gives the same bits in every JavaScript engine. The functions that `Math` also has follow its special
 * cases and are within one unit in the last place of the true result. None of them uses `this`.
 */
export const MathOps = Object.freeze({
  PI: Math.PI,
  /** A full turn. */
  PI_2: Math.PI * 2,
  PI_HALF: Math.PI / 2,
  Deg2Rad: Math.PI / 180,
  Rad2Deg: 180 / Math.PI,

  /** Loads the WebAssembly module. Await it before the first call; a runner does. Further calls are harmless. */
  init: (): Promise<void> => loadMath(),

  sin: (angle: number): number => math.rt_sin(angle),
  cos: (angle: number): number => math.rt_cos(angle),
  tan: (angle: number): number => math.rt_tan(angle),
  asin: (x: number): number => math.rt_asin(x),
  acos: (x: number): number => math.rt_acos(x),
  atan: (x: number): number => math.rt_atan(x),
  atan2: (y: number, x: number): number => math.rt_atan2(y, x),
  exp: (x: number): number => math.rt_exp(x),
  log: (x: number): number => math.rt_log(x),
  log2: (x: number): number => math.rt_log2(x),
  pow: (base: number, exponent: number): number => math.rt_pow(base, exponent),
  sqrt: (x: number): number => math.rt_sqrt(x),
  /** The length of a vector of two or three components, with no overflow on the way. */
  hypot: (x: number, y: number, z?: number): number =>
    z === undefined ? math.rt_hypot(x, y) : math.rt_hypot3(x, y, z),

  /** NaN stays NaN. */
  clamp,
  clamp01: (value: number): number => clamp(value, 0, 1),
  /** `from + (to - from) * t`; `t` is not clamped. */
  lerp: (from: number, to: number, t: number): number => from + (to - from) * t,
  /** `value` wrapped into [0, `length`). NaN unless `length` is positive. */
  repeat: (value: number, length: number): number => math.rt_repeat(value, length),
  /** The same direction in (-π, π]. */
  normalizeAngle: (angle: number): number => math.rt_normalize_angle(angle),
  /** `from`, turned towards `to` the short way round by the fraction `t`, which is not clamped. */
  lerpAngle: (from: number, to: number, t: number): number => math.rt_lerp_angle(from, to, t),
  /** `from`, turned towards `to` the short way round by `maxStep` radians, or `to` once that is in reach. */
  smoothRotate: (from: number, to: number, maxStep: number): number =>
    math.rt_smooth_rotate(from, to, maxStep),

  /** `out[i] = sin(angles[i])`, in SIMD and with the same bits. `out` may be `angles`. */
  sinBatch: (out: FloatArray, angles: FloatArray): void => runUnaryBatch('sin', out, angles),
  /** `out[i] = cos(angles[i])`, in SIMD and with the same bits. `out` may be `angles`. */
  cosBatch: (out: FloatArray, angles: FloatArray): void => runUnaryBatch('cos', out, angles),
  /** `out[i] = atan2(y[i], x[i])`, in SIMD and with the same bits. `out` may be `y` or `x`. */
  atan2Batch: (out: FloatArray, y: FloatArray, x: FloatArray): void => runBinaryBatch('atan2', out, y, x),
  /** `out[i] = hypot(x[i], y[i])`, in SIMD and with the same bits. `out` may be `x` or `y`. */
  lengthBatch: (out: FloatArray, x: FloatArray, y: FloatArray): void => runBinaryBatch('length', out, x, y),
});
