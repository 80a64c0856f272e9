import type { Schema } from '../schema/model.js';
import type { Stamp } from '../wasm/abi.generated.js';
import { moduleBytes, moduleLoader, started } from './module.js';

const imported: Extension<unknown>[] = [];

/** A module that works in the core's memory, so that only the games which import it download its code. */
export class Extension<Exports> {
  private readonly load: () => Promise<WebAssembly.Module>;
  private readonly linked = new WeakMap<WebAssembly.Memory, Exports>();

  constructor(
    private readonly encoded: string,
    private readonly stamp: Stamp<Exports>,
    private readonly scratchFor?: (schema: Schema) => number,
  ) {
    this.load = moduleLoader(encoded);
    imported.push(this);
  }

  /** The scratch memory that the imported extensions want in a world, besides what its settings allow for. */
  static scratchOfAll(schema: Schema): number {
    return imported.reduce((sum, { scratchFor }) => sum + (scratchFor?.(schema) ?? 0), 0);
  }

  /** Readies every extension that has been imported, while waiting is still possible. */
  static async linkAll(memory: WebAssembly.Memory): Promise<void> {
    const link = async (extension: Extension<unknown>): Promise<void> => {
      extension.adopt(memory, await WebAssembly.instantiate(await extension.load(), { env: { memory } }));
    };
    await Promise.all(imported.filter(({ linked }) => !linked.has(memory)).map(link));
  }

  /** One that was imported after the memory was made has to be compiled on the spot. */
  exportsIn({ memory }: { readonly memory: WebAssembly.Memory }): Exports {
    const exports = this.linked.get(memory);
    if (exports) return exports;
    const module = new WebAssembly.Module(moduleBytes(this.encoded));
    return this.adopt(memory, new WebAssembly.Instance(module, { env: { memory } }));
  }

  private adopt(memory: WebAssembly.Memory, instance: WebAssembly.Instance): Exports {
    const exports = started(instance, this.stamp);
    this.linked.set(memory, exports);
    return exports;
  }
}
