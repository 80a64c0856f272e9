import type { Simulation } from '../../../index.js';
import type { Welcome } from '../../../network/protocol/index.js';

/** The ticks that a page verified one after another, from one state that it was given until the next. */
export interface Stretch {
  /** The tick and the hash of that state. */
  readonly start: { readonly tick: number; readonly hash: string };
  readonly welcome: Welcome;
  readonly ticks: number[];
  readonly hashes: string[];
}

/** Every state that a page took for true. A repair makes ticks appear again. */
export class TickRecord {
  readonly stretches: Stretch[] = [];

  constructor(simulation: Simulation, welcome: () => Welcome) {
    const begin = (tick: number): void => {
      const start = { tick, hash: simulation.hashAt(tick) };
      this.stretches.push({ start, welcome: welcome(), ticks: [], hashes: [] });
    };
    begin(simulation.verifiedTick);
    simulation.onStateLoaded.subscribe(begin);
    simulation.onVerified.subscribe((tick) => {
      this.latest.ticks.push(tick);
      this.latest.hashes.push(simulation.hashAt(tick));
    });
  }

  get latest(): Stretch {
    return this.stretches[this.stretches.length - 1];
  }

  get tickCount(): number {
    return this.stretches.reduce((count, { ticks }) => count + ticks.length, 0);
  }
}
