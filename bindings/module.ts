import { CORE_STAMP, type CoreExports, type Stamp } from '../wasm/abi.generated.js';
import { base64, digest } from '../wasm/core.embedded.js';
import { RetickError } from './errors.js';
import { hasStamp, type LinkerExports } from './link.js';

const PAGE_BYTES = 65_536;
/** Below this lie the stacks and constants: 4 MiB for the core and a game's C, and 1 MiB for extensions. */
const MODULE_BYTES = 80 * PAGE_BYTES;
export const MAX_HEAP_BYTES = 2 ** 31 - MODULE_BYTES;

export interface Instance {
  readonly exports: CoreExports & LinkerExports;
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  /** Where the memory that no module uses begins. */
  readonly heapStart: number;
}

/** Names this build of the core. The bindings fit no other. */
export const CORE_DIGEST: string = digest;

export function moduleBytes(encoded: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
}

export function compileModule(encoded: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(moduleBytes(encoded)).catch((cause: unknown) => {
    const needs = "WebAssembly with SIMD, and 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new RetickError('WasmUnavailable', `Retick could not load its core. It needs ${needs}.`, { cause });
  });
}

/** Gives a function that compiles a module once. A call after a failure tries again. */
export function moduleLoader(encoded: string): () => Promise<WebAssembly.Module> {
  let loading: Promise<WebAssembly.Module> | undefined;
  return () =>
    (loading ??= compileModule(encoded).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

export const loadCoreModule = moduleLoader(base64);

/** Checks that an instance fits the bindings, and readies it. */
export function started<Exports>(
  { exports }: WebAssembly.Instance,
  stamp: Stamp<Exports>,
): Exports & LinkerExports {
  if (!hasStamp(exports, stamp)) {
    throw new RetickError(
      'StaleModule',
      "The module was built from another version of Retick's C. Build it again.",
    );
  }
  exports._initialize();
  return exports;
}

/** Gives the module a memory of its own, with at least `heapBytes` of zeros from `heapStart`. It never grows. */
export async function instantiate(module: WebAssembly.Module, heapBytes: number): Promise<Instance> {
  const pages = Math.ceil((MODULE_BYTES + heapBytes) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  // Chrome before 115 refuses `new WebAssembly.Instance` on a page's main thread.
  const exports = started(await WebAssembly.instantiate(module, { env: { memory } }), CORE_STAMP);
  return { exports, memory, buffer: memory.buffer, heapStart: MODULE_BYTES };
}
