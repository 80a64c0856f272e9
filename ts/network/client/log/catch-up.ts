import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import type { Clock } from '../../protocol/index.js';

/** Bounds on the work that one frame spends on ticks which the client has missed. */
export interface CatchUpOptions {
  /** Default 120. */
  readonly maxTicksPerFrame?: number;
  /** Default 8. A frame runs over it only as far as it must to gain on the relay. */
  readonly maxMsPerFrame?: number;
}

/** What the least frame of catch-up gains on the relay's clock, however slow the ticks are. */
const MIN_GAIN_TICKS = 2;
/** About what a reload costs besides fetching the state: unpacking and checking it. */
const RELOAD_COST_MS = 100;
/** No player would sit through a longer catch-up. */
const OUT_OF_REACH_MS = 60_000;
const NOMINAL_FRAME_MS = 1000 / 60;

/** Rations catch-up, and measures it, to tell when a checkpoint would be quicker. */
export class CatchUp {
  private readonly maxTicks: number;
  private readonly maxMs: number;
  private ticksPerFrame: number;

  constructor(
    private readonly clock: Clock,
    options: CatchUpOptions = {},
  ) {
    checkOptionKeys('catchUp', options, { maxTicksPerFrame: true, maxMsPerFrame: true });
    const { maxTicksPerFrame = 120, maxMsPerFrame = 8 } = options;
    if (!(maxTicksPerFrame >= 1 && maxMsPerFrame >= 0)) {
      throw new RetickError('BadValue', 'catchUp needs maxTicksPerFrame >= 1 and maxMsPerFrame >= 0.');
    }
    this.maxTicks = this.ticksPerFrame = maxTicksPerFrame;
    this.maxMs = maxMsPerFrame;
  }

  /** Calls `runTick` until it returns false, or the frame's ration or time is spent. `paceTicks` fall due each frame. */
  run(paceTicks: number, runTick: () => boolean, hasTime = (): boolean => true): void {
    const deadlineMs = this.clock.now() + this.maxMs;
    const minTicks = paceTicks + MIN_GAIN_TICKS;
    let ticks = 0;
    for (
      ;
      ticks < this.maxTicks && (ticks < minTicks || this.clock.now() < deadlineMs) && hasTime();
      ticks++
    ) {
      if (!runTick()) return;
    }
    this.ticksPerFrame = ticks;
  }

  /** Whether to fetch a checkpoint `skippedTicks` ahead. One that may be wrong is only for ticks that are out of reach. */
  callsForReload(skippedTicks: number, fetchMs: number, unvouched: boolean, tickMs = 0): boolean {
    const catchUpMs = skippedTicks * Math.max(NOMINAL_FRAME_MS / this.ticksPerFrame, tickMs);
    return catchUpMs > (unvouched ? OUT_OF_REACH_MS : fetchMs + RELOAD_COST_MS);
  }
}
