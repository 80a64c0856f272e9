import type { ArrayGuard } from '../data/array-guard.js';
import type { Schedule } from '../phases/schedule.js';
import type { Simulation } from '../rollback/simulation.js';

/** How much of the data's typed arrays is compared for each new tick, at least. */
const BYTES_PER_TICK = { release: 2 * 1024, development: 1024 * 1024, syncTest: Infinity };
/** Large data is compared by the clock, so that its cost is a share of the time and not of each tick that is caught up. */
const ROUND_MS = 1000;
const MAX_BYTES_PER_MS = 16 * 1024;
/** A pause is not made up for in one frame. */
const MAX_FRAME_MS = 100;
/** Outside a release, this much is compared after every system, which names the one that wrote. */
const BYTES_PER_SYSTEM = 256 * 1024;

/** Decides when a runner looks for writes to its data. */
export class DataChecks {
  private checkedTick = 0;
  private checkedAtMs = Date.now();
  private loaded = false;

  constructor(
    private readonly guard: ArrayGuard,
    private readonly simulation: Simulation,
    schedule: Schedule,
    private readonly mode: keyof typeof BYTES_PER_TICK,
  ) {
    // A write that has led to a repair must not outlast it.
    simulation.onStateLoaded.subscribe(() => (this.loaded = true));
    if (mode === 'release' || guard.roundBytes > BYTES_PER_SYSTEM) return;
    schedule.observe({
      beforeTick: () => guard.check(Infinity, 'Code outside the systems'),
      afterSystem: (name) => guard.check(Infinity, name),
    });
  }

  afterFrame(): void {
    const { tick } = this.simulation;
    const ticks = this.loaded ? Infinity : tick - this.checkedTick;
    this.checkedTick = tick;
    this.loaded = false;
    if (ticks > 0) this.guard.check(Math.max(ticks * BYTES_PER_TICK[this.mode], this.bytesDueByClock()));
  }

  private bytesDueByClock(): number {
    const nowMs = Date.now();
    const elapsedMs = Math.min(nowMs - this.checkedAtMs, MAX_FRAME_MS);
    this.checkedAtMs = nowMs;
    return Math.ceil(elapsedMs * Math.min(this.guard.roundBytes / ROUND_MS, MAX_BYTES_PER_MS));
  }
}
