import { MATH_STAMP, type MathExports } from '../wasm/abi.generated.js';
import { hex } from '../wasm/math.embedded.js';
import { hasStamp } from './link.js';

/** The part of the module's memory that its stack and constants leave free. */
export interface FreeMemory {
  readonly buffer: ArrayBuffer;
  readonly start: number;
}

function notInitialised(): never {
  throw new Error('retick/math is not initialised: call `await MathOps.init()` before using it');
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
  const { exports } = (await WebAssembly.instantiate(bytes, { env: { memory } })).instance;
  if (!hasStamp(exports, MATH_STAMP)) throw new Error('The module is stale');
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
