import { checkOptionKeys } from '../../../bindings/check-options.js';
import { type GameModule, gameOf } from '../../simulation/runner/options.js';
import { ECSRunner } from '../../simulation/runner/runner.js';
import type { SystemFailure } from '../../simulation/rollback/simulation.js';
import { StateView } from '../../simulation/state/state-view.js';
import { ReplayInputProvider, type ReplayMismatch, type ReplayOptions } from './replay-input-provider.js';
import type { Replay } from './replay.js';

export interface VerifyOptions extends Pick<ReplayOptions, 'anyGameVersion'> {
  /** Gets the hash of every tick played. */
  readonly onHash?: (tick: number, hash: string) => void;
}

export interface ReplayVerdict {
  /** The tick that playback stopped on, and its hash. */
  readonly tick: number;
  readonly hash: string;
  /** How many recorded hashes and checkpoints matched. */
  readonly hashes: number;
  readonly checkpoints: number;
  /** The last tick known to match, or -1. */
  readonly matchedTick: number;
  readonly mismatch?: ReplayMismatch;
  /** The checkpoint of `tick` is not the computed state, though no hash has differed. */
  readonly wrongCheckpoint?: boolean;
  readonly failure?: SystemFailure;
  /** The records, `Record.field`s and `Enum.member`s that the schema has gained since, if any. They are left out of the comparison. */
  readonly gained?: readonly string[];
  /** Whether it played to the end and nothing differed. */
  readonly ok: boolean;
}

/** Plays a whole replay, and stops at the first recorded hash or checkpoint that the game does not reach. */
export async function verifyReplay(
  source: Replay | Uint8Array | ArrayBuffer,
  game: GameModule,
  options: VerifyOptions = {},
): Promise<ReplayVerdict> {
  checkOptionKeys('verifyReplay', options, { onHash: true, anyGameVersion: true });
  const { onHash, anyGameVersion } = options;
  const inputProvider = new ReplayInputProvider(source, { anyGameVersion });
  const { replay } = inputProvider;
  const runner = await ECSRunner.create({ ...gameOf(game), inputProvider, onError: () => undefined });
  const simulation = runner.Simulation;
  const view = await StateView.open(replay.schema, runner.config);
  const loadedTicks = new Set([replay.firstTick, ...replay.gaps.map(({ resumeTick }) => resumeTick)]);
  const tally = { hashes: 0, checkpoints: 0, matchedTick: -1 };
  let fault: Pick<ReplayVerdict, 'mismatch' | 'wrongCheckpoint'> | undefined;

  const check = (tick: number): void => {
    const recorded = replay.hashes.get(tick);
    const computed = recorded ? inputProvider.comparableHashAt(tick) : '';
    onHash?.(tick, simulation.hashAt(tick));
    if (recorded && recorded !== computed) fault = { mismatch: { tick, recorded, computed } };
    else if (recorded) Object.assign(tally, { hashes: tally.hashes + 1, matchedTick: tick });

    const checkpoint = replay.checkpointFor(tick);
    if (fault || checkpoint?.tick !== tick || loadedTicks.has(tick)) return;
    if (view.hashOf(checkpoint.unpack()) !== inputProvider.comparableHashAt(tick))
      fault = { wrongCheckpoint: true };
    else Object.assign(tally, { checkpoints: tally.checkpoints + 1, matchedTick: tick });
  };

  try {
    let last = { tick: simulation.tick, hash: simulation.hashAt(simulation.tick) };
    check(simulation.tick);
    simulation.onVerified.subscribe((tick) => {
      check(tick);
      if (fault) last = { tick, hash: simulation.hashAt(tick) };
    });
    while (!fault && !simulation.failure && !inputProvider.ended) runner.step(1);
    if (!fault) last = { tick: simulation.tick, hash: simulation.hashAt(simulation.tick) };
    const { failure } = simulation;
    const { gained } = inputProvider;
    return {
      ...last,
      ...tally,
      ...(gained.length > 0 && { gained }),
      ...fault,
      ...(failure && { failure }),
      ok: !fault && !failure,
    };
  } finally {
    runner.dispose();
  }
}
