import { scratchBytesWithSeats } from '../../../../relay-server/referee/thread/seats.js';
import { type ConfigOptions, ECSConfig, ECSRunner, type GameModule } from '../../../index.js';
import type { LogEntry } from '../../../network/protocol/index.js';
import { SealedInputProvider } from '../../../network/log/play.js';
import type { ReplicaAudit } from '../checks/replica-audit.js';
import { SignalAudit } from '../checks/signal-audit.js';

/** What the relay's log gives when it is played straight through: no network, no prediction, no rollback. */
export interface Reference {
  /** By tick. It ends early if a system threw. */
  readonly hashes: readonly string[];
  readonly signals: SignalAudit;
}

/** `log` has each sealed tick's entries, at the index of the tick. */
export async function runReference(
  game: GameModule,
  config: ConfigOptions,
  log: readonly (readonly LogEntry[])[],
  replicas: ReplicaAudit,
  state?: Uint8Array,
): Promise<Reference> {
  const inputProvider = new SealedInputProvider({ config, state }, (tick) => log[tick]);
  const scratchBytes = scratchBytesWithSeats(game.schema, new ECSConfig({ ...game.config, ...config }));
  const own = replicas.isEmpty ? game.config : { ...game.config, scratchBytes };
  const runner = await ECSRunner.create({ ...game, config: own, inputProvider, onError: () => undefined });
  const simulation = runner.Simulation;
  const hashes: string[] = [];
  hashes[simulation.tick] = simulation.hashAt(simulation.tick);
  const signals = new SignalAudit(runner);
  simulation.onVerified.subscribe((tick) => (hashes[tick] = simulation.hashAt(tick)));
  const step = replicas.isEmpty ? () => runner.step(1) : replicas.stepper(runner);
  runner.start();
  for (let tick = simulation.tick + 1; tick < log.length && hashes.length === tick; tick++) step();
  runner.dispose();
  replicas.dispose();
  return { hashes, signals };
}
