import { type Pointer, rt_error, rt_game_base } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { setWords, textAt } from '../memory.js';
import { type DataArray, placeDataArrays } from './data-arrays.js';
import { type GameExports, hasSystems, SYSTEM_EXPORT_PREFIX } from './host.js';

/** A C system that has been created in a world. */
export interface SystemInstance {
  readonly system: Pointer<'rt_system'>;
  readonly self: Pointer;
}

/** The `rt_game` that a world's C systems share. A failure or a trap in C comes out as a `RetickError`. */
export class CoreGame {
  private address: Pointer<'rt_game'> = 0;
  private data: Pointer = 0;

  private constructor(
    private readonly core: Core,
    private readonly exports: GameExports,
    private readonly fps: number,
  ) {}

  /** Undefined for a module with no systems. */
  static of(core: Core, fps: number): CoreGame | undefined {
    return hasSystems(core.exports) ? new CoreGame(core, core.exports, fps) : undefined;
  }

  has(name: string): boolean {
    return `${SYSTEM_EXPORT_PREFIX}${name}` in this.exports;
  }

  /** Before the first system is created. Gives the bytes that C reads for each array. */
  lendData(arrays: readonly DataArray[]): Uint8Array[] {
    const { list, copies } = placeDataArrays(this.core, arrays);
    this.data = list;
    return copies;
  }

  create(name: string): SystemInstance {
    const { core, exports } = this;
    const system = exports[`${SYSTEM_EXPORT_PREFIX}${name}`]();
    const first = this.address === 0;
    if (first) {
      this.address = core.allocated(exports.rt_host_reserve(core.world, system, this.fps));
      setWords(core.buffer, this.address, { [rt_game_base.data_ptr]: this.data });
    }
    try {
      if (first) exports.rt_host_bind(this.address, system);
      return { system, self: exports.rt_host_create(this.address, system) };
    } catch (trap) {
      throw this.explain(trap);
    }
  }

  update({ system, self }: SystemInstance): void {
    try {
      this.exports.rt_host_update(this.address, system, self);
    } catch (trap) {
      throw this.explain(trap);
    }
  }

  private explain(trap: unknown): RetickError {
    const { core } = this;
    core.resetStack();
    const errorWord = (this.address + rt_game_base.error_u32) / 4;
    const code = core.words[errorWord];
    core.words[errorWord] = 0;
    if (code === 0)
      return new RetickError('SystemTrapped', `The C code trapped: ${String(trap)}.`, { cause: trap });
    const failure = textAt(core.buffer, this.address + rt_game_base.failure_i8);
    return code === rt_error.errorSystemFailed
      ? new RetickError('SystemFailed', failure)
      : core.error(code, failure);
  }
}
