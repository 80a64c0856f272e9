import type { Stamp } from '../wasm/abi.generated.js';

/** What the linker adds to every module. */
export interface LinkerExports {
  readonly __heap_base: WebAssembly.Global;
  readonly __stack_pointer: WebAssembly.Global;
  _initialize(): void;
}

/** Whether an instance was built from the headers that `Exports` was generated from. */
export function hasStamp<Exports>(
  exports: object,
  stamp: Stamp<Exports>,
): exports is Exports & LinkerExports {
  return stamp in exports;
}
