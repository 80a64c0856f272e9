import { type HiddenPart, hiddenPartsOf } from '../../../bindings/replication/hidden-state.js';
import type { EmittedEvent } from '../../../bindings/replication/overlay.js';
import { DeterminismError } from '../../simulation/checks/determinism-error.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import { EntitiesManager } from '../../simulation/world/entities-manager.js';
import type { Filter } from '../../simulation/world/filter.js';
import { Replication } from '../replication/replication.js';
import type { Reading } from './own-entities.js';
import { countDifferences, sameValues } from './own-state.js';

/** What one run of a predicted tick came to. */
export type Outcome =
  | { readonly reading: Reading; readonly events: readonly EmittedEvent[]; readonly drew: boolean }
  | { readonly error: unknown; readonly system: string };

/** A run that only serves to compare. */
export interface Trial {
  /** Runs inside the tick, before the systems. */
  readonly prepare?: () => void;
  readonly systemCount?: number;
}

/** Ticks take turns with these, so that comparisons both ways come out otherwise. */
const STEPS = [1, 100, -1];

function agree(a: Outcome, b: Outcome): boolean {
  if ('error' in a || 'error' in b) return 'error' in a && 'error' in b;
  const [entities, others] = [a.reading.entities, b.reading.entities];
  return (
    sameValues(a.reading.player, b.reading.player) &&
    entities.length === others.length &&
    entities.every((entity, place) => sameValues(entity, others[place])) &&
    a.events.length === b.events.length &&
    a.events.every(({ payload }, place) => countDifferences(payload, b.events[place].payload) === 0)
  );
}

/**
 * Finds the predicted systems that depend on what a replica is not sent. A column cannot say who reads it, so each new
 * tick runs once more with all of that disturbed. If it then ends otherwise, further runs single out the cause.
 */
export class HiddenReads {
  /** Those that have not been reported. */
  private readonly parts: HiddenPart[];
  private readonly living: Filter;
  private readonly generator: Uint8Array;
  /** No delta changes a replica's generator. */
  private readonly undrawn: Uint8Array;
  private hasReportedDraw = false;

  constructor(private readonly runner: ECSRunner) {
    const { replicator, world } = runner.get(Replication);
    this.parts = hiddenPartsOf(replicator, world.store);
    this.living = runner.get(EntitiesManager).query([]);
    this.generator = replicator.generatorBytes;
    this.undrawn = this.generator.slice();
  }

  hasDrawn(): boolean {
    return countDifferences(this.generator, this.undrawn) > 0;
  }

  check(tick: number, slot: number, outcome: Outcome, run: (trial: Trial) => Outcome): void {
    const drew = (result: Outcome): boolean => 'drew' in result && result.drew;
    if (drew(outcome) && !this.hasReportedDraw) {
      this.hasReportedDraw = true;
      this.report(tick, 'the shared generator, PRNG', (systemCount) => drew(run({ systemCount })));
    }

    const { parts } = this;
    const disturbed = (partCount: number, systemCount?: number): Outcome => {
      const prepare = (): void => {
        const how = { slot, entities: [...this.living], step: STEPS[tick % STEPS.length] };
        for (const part of parts.slice(0, partCount)) part.disturb(how);
      };
      return run({ prepare, systemCount });
    };
    while (parts.length > 0 && !agree(outcome, disturbed(parts.length))) {
      // A system that is not deterministic differs with nothing disturbed, which other checks report.
      if (!agree(outcome, run({}))) return;
      const place = parts.findIndex((_, last) => !agree(outcome, disturbed(last + 1)));
      if (place < 0) return;
      this.report(
        tick,
        parts[place].name,
        (systemCount) => !agree(run({ systemCount }), disturbed(place + 1, systemCount)),
      );
      parts.splice(place, 1);
    }
  }

  /** Blames the first system after which the read shows. */
  private report(tick: number, what: string, shows: (systemCount: number) => boolean): void {
    const system = this.runner.Simulation.predictedSystems.find((_, last) => shows(last + 1));
    const finding = `is predicted, but reads ${what}, which this replica is not sent.`;
    this.runner.warn(new DeterminismError('HiddenRead', { tick, system }, finding));
  }
}
