import type { ArrayGuard } from '../data/array-guard.js';
import type { Schedule } from '../phases/schedule.js';
import type { Simulation } from '../rollback/simulation.js';

/** How much of the data's typed arrays is compared for each new tick. */
const BYTES_PER_TICK = { release: 2 * 1024, development: 1024 * 1024, syncTest: Infinity };
/** Outside a release, this much is compared after every system, which names the one that wrote. */
const BYTES_PER_SYSTEM = 256 * 1024;

/** Decides when a runner looks for writes to its data. */
export class DataChecks {
  private checkedTick = 0;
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
    if (ticks > 0) this.guard.check(ticks * BYTES_PER_TICK[this.mode]);
  }
}
