import {
  AbstractInputProvider,
  type ConfigOptions,
  ECSRunner,
  type GameModule,
  type MatchStart,
} from '../../core/index.js';
import { type LogEntry, NO_SLOT } from '../../protocol/index.js';
import { SignalAudit } from './signal-audit.js';

/** What the relay's log gives when it is played straight through: no network, no prediction, no rollback. */
export interface Reference {
  /** By tick. It ends early if a system threw. */
  readonly hashes: readonly string[];
  readonly signals: SignalAudit;
}

class StraightProvider extends AbstractInputProvider {
  readonly playerSlot = NO_SLOT;

  constructor(
    private readonly config: ConfigOptions,
    private readonly log: readonly (readonly LogEntry[])[],
  ) {
    super();
  }

  override open(): Promise<MatchStart> {
    return Promise.resolve({ config: this.config });
  }

  update(): void {
    this.step();
  }

  step(): void {
    const tick = this.simulation.tick + 1;
    for (const entry of this.log[tick]) this.simulation.addInput(entry);
    this.simulation.seal(tick);
    this.simulation.advance();
    this.simulation.reconcile();
  }
}

/** `log` has each sealed tick's entries, at the index of the tick. */
export async function runReference(
  game: GameModule,
  config: ConfigOptions,
  log: readonly (readonly LogEntry[])[],
): Promise<Reference> {
  const inputProvider = new StraightProvider(config, log);
  const runner = await ECSRunner.create({ ...game, inputProvider, onError: () => undefined });
  const simulation = runner.Simulation;
  const hashes = [simulation.hashAt(0)];
  const signals = new SignalAudit(runner);
  simulation.onVerified.subscribe((tick) => (hashes[tick] = simulation.hashAt(tick)));
  runner.start();
  for (let tick = 1; tick < log.length && hashes.length === tick; tick++) runner.step(1);
  runner.dispose();
  return { hashes, signals };
}
