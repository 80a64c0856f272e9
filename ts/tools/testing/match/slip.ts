import { type ECSRunner, PRNG } from '../../../index.js';

/** Makes a runner's next tick come out wrong, as a flipped bit would. Once that is verified, it does not recur. */
export class Slip {
  readonly tick: number;
  /** True until the tick has been verified and another state has been loaded, or the tick has been skipped. */
  inEffect = true;

  constructor(runner: ECSRunner) {
    const simulation = runner.Simulation;
    const prng = runner.get(PRNG);
    let due = false;
    this.tick = simulation.tick + 1;
    const observer = simulation.observe({
      beforeTick: (tick) => (due = tick === this.tick),
      beforeSystem: () => {
        // Every game has a generator, and its state is in the hash.
        if (due) prng.getFloat();
        due = false;
      },
    });
    const verified = simulation.onVerified.subscribe((tick) => {
      if (tick < this.tick) return;
      if (tick === this.tick) simulation.onStateLoaded.subscribe(() => (this.inEffect = false));
      else this.inEffect = false;
      observer.unsubscribe();
      verified.unsubscribe();
    });
  }
}
