import { AbstractInputProvider, type MatchStart } from '../../simulation/runner/input-provider.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import { NO_SLOT } from '../protocol/constants.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';

/** Simulates the next tick with its final inputs. False if a system threw. */
export function playTick(simulation: Simulation, inputs: readonly LogEntry[]): boolean {
  if (simulation.failure) return false;
  for (const entry of inputs) simulation.addInput(entry);
  simulation.seal(simulation.tick + 1);
  return simulation.advance();
}

/** Plays a sealed log straight through: no clock, no prediction and no rollback. */
export class SealedInputProvider extends AbstractInputProvider {
  constructor(
    private readonly start: MatchStart,
    private readonly entriesOn: (tick: number) => readonly LogEntry[],
    readonly playerSlot = NO_SLOT,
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
    for (let done = 0; done < ticks; done++)
      if (!playTick(simulation, this.entriesOn(simulation.tick + 1))) return;
  }
}
