import { AbstractInputProvider, type MatchStart } from '../core/inputs/input-provider.js';
import { NO_SLOT } from '../protocol/constants.js';
import type { LogEntry } from '../protocol/log-entry.js';

/** Plays a sealed log straight through: no clock, no prediction and no rollback. */
export class SealedInputProvider extends AbstractInputProvider {
  readonly playerSlot = NO_SLOT;

  constructor(
    private readonly start: MatchStart,
    private readonly entriesOn: (tick: number) => readonly LogEntry[],
  ) {
    super();
  }

  override open(): Promise<MatchStart> {
    return Promise.resolve(this.start);
  }

  update(): void {
    this.step(1);
  }

  step(ticks: number): void {
    const { simulation } = this;
    for (let done = 0; done < ticks && simulation.canAdvance; done++) {
      const tick = simulation.tick + 1;
      for (const entry of this.entriesOn(tick)) simulation.addInput(entry);
      simulation.seal(tick);
      simulation.advance();
    }
  }
}
