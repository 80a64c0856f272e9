import { CORE_STAMP, type CoreExports } from '../wasm/abi.generated.js';
import { base64, digest } from '../wasm/core.embedded.js';
import { RetickError } from './errors.js';
import { hasStamp, type LinkerExports } from './link.js';

const PAGE_BYTES = 65_536;
/** The module's stack and constants lie below this, whatever a game links into it. */
const MODULE_BYTES = 64 * PAGE_BYTES;
export const MAX_HEAP_BYTES = 2 ** 31 - MODULE_BYTES;

export interface Instance {
  readonly exports: CoreExports & LinkerExports;
  readonly buffer: ArrayBuffer;
  /** Where the memory that the module itself does not use begins. */
  readonly heapStart: number;
}

/** Names this build of the core. The bindings fit no other. */
export const CORE_DIGEST: string = digest;

export function compileModule(encoded: string): Promise<WebAssembly.Module> {
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  return WebAssembly.compile(bytes).catch((cause: unknown) => {
    const needs = "WebAssembly with SIMD, and 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new RetickError('WasmUnavailable', `Retick could not load its core. It needs ${needs}.`, { cause });
  });
}

let loading: Promise<WebAssembly.Module> | undefined;

/** Compiles the core once. A call after a failure tries again. */
export function loadCoreModule(): Promise<WebAssembly.Module> {
  loading ??= compileModule(base64).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Gives the module a memory of its own, with at least `heapBytes` of zeros from `heapStart`. It never grows. */
export async function instantiate(module: WebAssembly.Module, heapBytes: number): Promise<Instance> {
  const pages = Math.ceil((MODULE_BYTES + heapBytes) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  // Chrome before 115 refuses `new WebAssembly.Instance` on a page's main thread.
  const { exports } = await WebAssembly.instantiate(module, { env: { memory } });
  if (!hasStamp(exports, CORE_STAMP)) {
    throw new RetickError(
      'StaleModule',
      "The module was built from another version of Retick's C. Build it again.",
    );
  }
  exports._initialize();
  const heapStart = Math.ceil((exports.__heap_base.value as number) / 64) * 64;
  return { exports, buffer: memory.buffer, heapStart };
}
