import { coreError, STAGING_BYTES } from '../core.js';
import { Extension } from '../extension.js';
import { type Instance, instantiate, loadCoreModule } from '../module.js';

/** Where cells and grids live: a world's `Core`, or a `ViewMemory`. Allocations are zeroed and aligned to 8. */
export interface SceneMemory {
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  /** Room for the arguments of one call. */
  readonly staging: number;
  allocState(bytes: number): number;
  allocScratch(bytes: number): number;
  check(code: number): void;
}

const CHUNK_BYTES = 4 << 20;
/** Covers the rounding of one object's allocations, and its fixed-size buffers. */
const SLACK_BYTES = 64 << 10;

let newest: ViewMemory | undefined;
/** Objects that are asked for together take turns, or each would open a memory of its own. */
let latestTurn: Promise<void> = Promise.resolve();
const ignore = (): void => undefined;

/**
 * A linear memory with no world in it, so what lives here cannot reach any state. Objects share one until it is
 * full, because browsers allow only so many; it is collected with the last of them.
 */
export class ViewMemory implements SceneMemory {
  readonly exports: Instance['exports'];
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  readonly staging: number;
  private used: number;

  /** Calls `build` with a memory that has room for what `measure` asks for. */
  static host<T>(measure: (memory: SceneMemory) => number, build: (memory: SceneMemory) => T): Promise<T> {
    const built = latestTurn.then(async () => build(await ViewMemory.withRoom(measure)));
    latestTurn = built.then(ignore, ignore);
    return built;
  }

  private static async withRoom(measure: (memory: SceneMemory) => number): Promise<ViewMemory> {
    newest ??= await ViewMemory.open(CHUNK_BYTES);
    const bytes = measure(newest) + SLACK_BYTES;
    if (newest.used + bytes > newest.buffer.byteLength)
      newest = await ViewMemory.open(Math.max(STAGING_BYTES + bytes, CHUNK_BYTES));
    return newest;
  }

  private static async open(bytes: number): Promise<ViewMemory> {
    const instance = await instantiate(await loadCoreModule(), bytes);
    await Extension.linkAll(instance.memory);
    return new ViewMemory(instance);
  }

  private constructor(instance: Instance) {
    this.exports = instance.exports;
    this.memory = instance.memory;
    this.buffer = instance.buffer;
    this.staging = instance.heapStart;
    this.used = instance.heapStart + STAGING_BYTES;
  }

  allocState(bytes: number): number {
    return this.allocScratch(bytes);
  }

  allocScratch(bytes: number): number {
    const address = this.used;
    this.used += Math.ceil(bytes / 64) * 64;
    return address;
  }

  check(code: number): void {
    if (code !== 0) throw coreError(this, code);
  }
}
