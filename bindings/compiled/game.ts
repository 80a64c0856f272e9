import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { readText, SYSTEM_EXPORT_PREFIX, type HostExports } from './exports.js';

const ERROR_OFFSET = 24;
const FAILURE_OFFSET = 28;

/** A C system that has been created in a world. */
export interface SystemInstance {
  readonly system: number;
  readonly self: number;
}

/** The `rt_game` that a world's C systems share. A failure or a trap in C comes out as a `RetickError`. */
export class CoreGame {
  private readonly exports: HostExports;
  private address = 0;

  constructor(
    private readonly core: Core,
    private readonly fps: number,
  ) {
    this.exports = core.exportsAs<HostExports>();
  }

  has(name: string): boolean {
    return `${SYSTEM_EXPORT_PREFIX}${name}` in this.exports;
  }

  create(name: string): SystemInstance {
    const { core, exports } = this;
    const system = exports[`${SYSTEM_EXPORT_PREFIX}${name}`]();
    const first = this.address === 0;
    if (first) this.address = core.allocated(exports.rt_host_reserve(core.world, system, this.fps));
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
    const errorWord = (this.address + ERROR_OFFSET) / 4;
    const code = core.words[errorWord];
    core.words[errorWord] = 0;
    if (code === 0)
      return new RetickError('SystemTrapped', `The C code trapped: ${String(trap)}.`, { cause: trap });
    const failure = readText(core.buffer, this.address + FAILURE_OFFSET);
    const name = core.errorName(code);
    return name === 'SystemFailed' ? new RetickError(name, failure) : core.error(code, failure);
  }
}
