import {
  RT_FIX16_MAX as MAX,
  RT_FIX16_MIN as MIN,
  RT_FIX16_ONE as ONE,
  RT_FIX16_PI,
  RT_FIX16_PI_HALF,
} from '../../../bindings/limits.js';
import { math } from '../../../bindings/math.js';
import { MathOps } from './math-ops.js';

// Converting needs no module, so that a game can define its constants before init. A test holds it equal to the C.
const fromFloat = (value: number): number =>
  MathOps.clamp(value * ONE + (value < 0 ? -0.5 : 0.5), MIN, MAX) | 0;

/**
 * Q16.16 fixed point. A value is an ordinary number that holds a 32-bit count of 65536ths, as a `fix16` field does.
 * Every function is defined for every value, and saturates at `MIN` and `MAX` instead of wrapping.
 */
export const Fix16 = Object.freeze({
  ONE,
  MIN,
  MAX,
  PI: RT_FIX16_PI,
  /** A full turn. */
  PI_2: 411775,
  PI_HALF: RT_FIX16_PI_HALF,

  /** The nearest value, halves away from zero. NaN gives 0. */
  fromFloat,
  fromInt: (value: number): number => fromFloat(Math.trunc(value)),
  toFloat: (x: number): number => x / ONE,
  /** The nearest integer, halves away from zero. */
  toInt: (x: number): number => math.rt_fix16_to_int(x),

  add: (a: number, b: number): number => math.rt_fix16_add(a, b),
  sub: (a: number, b: number): number => math.rt_fix16_sub(a, b),
  mul: (a: number, b: number): number => math.rt_fix16_mul(a, b),
  /** Division by zero saturates with the sign of `a`, and 0 / 0 is 0. */
  div: (a: number, b: number): number => math.rt_fix16_div(a, b),
  /** The remainder with the sign of `a`, or 0 if `b` is 0. */
  mod: (a: number, b: number): number => math.rt_fix16_mod(a, b),
  abs: (x: number): number => math.rt_fix16_abs(x),
  floor: (x: number): number => math.rt_fix16_floor(x),
  ceil: (x: number): number => math.rt_fix16_ceil(x),
  clamp: MathOps.clamp,
  /** `from + (to - from) * t`; `t` is not clamped. */
  lerp: (from: number, to: number, t: number): number => math.rt_fix16_lerp(from, to, t),
  /** 0 for a negative argument. */
  sqrt: (x: number): number => math.rt_fix16_sqrt(x),

  sin: (angle: number): number => math.rt_fix16_sin(angle),
  cos: (angle: number): number => math.rt_fix16_cos(angle),
  tan: (angle: number): number => math.rt_fix16_tan(angle),
  /** Clamps its argument to [-1, 1]. */
  asin: (x: number): number => math.rt_fix16_asin(x),
  /** Clamps its argument to [-1, 1]. */
  acos: (x: number): number => math.rt_fix16_acos(x),
  atan: (x: number): number => math.rt_fix16_atan(x),
  /** 0 at the origin. */
  atan2: (y: number, x: number): number => math.rt_fix16_atan2(y, x),

  exp: (x: number): number => math.rt_fix16_exp(x),
  /** `MIN` for zero or less. */
  log: (x: number): number => math.rt_fix16_log(x),
  /** `MIN` for zero or less. */
  log2: (x: number): number => math.rt_fix16_log2(x),
});
