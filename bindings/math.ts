import { hex } from '../wasm/math.embedded.js';

type Unary = (x: number) => number;
type Binary = (a: number, b: number) => number;
type Ternary = (a: number, b: number, c: number) => number;

type Functions<Name extends string, Signature> = { readonly [N in Name as `rt_${N}`]: Signature };
type BatchName<Name extends string> = `${Name}_f32` | `${Name}_f64`;

/** The functions of `retick/math.h` and `retick/fix16.h`. */
export type MathExports = Functions<'sin' | 'cos' | 'tan' | 'asin' | 'acos' | 'atan', Unary> &
  Functions<'exp' | 'log' | 'log2' | 'sqrt' | 'normalize_angle', Unary> &
  Functions<'atan2' | 'pow' | 'hypot' | 'repeat', Binary> &
  Functions<'hypot3' | 'lerp_angle' | 'smooth_rotate', Ternary> &
  Functions<`fix16_${'abs' | 'floor' | 'ceil' | 'to_int' | 'sqrt' | 'exp' | 'log' | 'log2'}`, Unary> &
  Functions<`fix16_${'sin' | 'cos' | 'tan' | 'asin' | 'acos' | 'atan'}`, Unary> &
  Functions<`fix16_${'add' | 'sub' | 'mul' | 'div' | 'mod' | 'atan2'}`, Binary> &
  Functions<'fix16_lerp', Ternary> &
  Functions<BatchName<'sin' | 'cos'>, (out: number, a: number, count: number) => void> &
  Functions<BatchName<'atan2' | 'length'>, (out: number, a: number, b: number, count: number) => void>;

interface ModuleExports extends MathExports {
  readonly __heap_base: WebAssembly.Global;
  _initialize(): void;
}

/** The part of the module's memory that its stack and constants leave free. */
export interface FreeMemory {
  readonly buffer: ArrayBuffer;
  readonly start: number;
}

function notInitialised(): never {
  throw new Error(
    'retick/math is not initialised: call `await MathOps.init()` before using MathOps, Fix16 or Vector2',
  );
}

/** The module's functions. Until it has loaded, reading one throws, so a call needs no check of its own. */
export let math = new Proxy({} as MathExports, { get: notInitialised });

let free: FreeMemory | undefined;
let loading: Promise<void> | undefined;

export function freeMemory(): FreeMemory {
  return free ?? notInitialised();
}

async function load(): Promise<void> {
  const bytes = new Uint8Array(hex.length / 2).map((_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { instance } = await WebAssembly.instantiate(bytes, { env: { memory } });
  const exports = instance.exports as unknown as ModuleExports;
  exports._initialize();
  free = { buffer: memory.buffer, start: exports.__heap_base.value as number };
  math = exports;
}

/** Loads the module once, however often it is called. A call after a failure tries again. */
export function loadMath(): Promise<void> {
  loading ??= load().catch((cause: unknown) => {
    loading = undefined;
    throw new Error(
      "retick/math cannot load: it needs WebAssembly with SIMD, and 'wasm-unsafe-eval' under a Content Security Policy",
      { cause },
    );
  });
  return loading;
}
