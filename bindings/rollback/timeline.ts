import type { CoreExports, Pointer } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import type { Core } from '../core.js';

/** `retick/timeline.h`. */
export class Timeline {
  private readonly exports: CoreExports;
  private readonly world: Pointer<'rt_world'>;

  constructor(private readonly core: Core) {
    this.exports = core.exports;
    this.world = core.world;
  }

  get tick(): number {
    return this.exports.rt_world_tick(this.world);
  }

  start(): void {
    this.exports.rt_world_start(this.world);
  }

  beginTick(late: boolean): void {
    this.core.check(this.exports.rt_tick_begin(this.world, late ? 1 : 0));
  }

  retire(): void {
    this.exports.rt_tick_retire(this.world);
  }

  endTick(): void {
    this.exports.rt_tick_end(this.world);
  }

  abortTick(): void {
    this.core.resetStack();
    this.exports.rt_tick_abort(this.world);
  }

  rollbackTarget(): number {
    return this.exports.rt_rollback_target(this.world);
  }

  rollBack(tick: number): void {
    const code = this.exports.rt_roll_back(this.world, asRow(tick));
    if (code !== 0) throw this.core.error(code, `Cannot roll back to tick ${tick}`);
  }

  verify(tick: number): void {
    this.core.check(this.exports.rt_verify(this.world, tick));
  }
}
