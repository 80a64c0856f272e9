import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { Schema } from '../../../schema/model.js';
import { closest } from '../../../schema/suggest.js';
import type { DeterminismError } from '../checks/determinism-error.js';
import type { SyncTestSettings } from '../checks/sync-checker.js';
import { CONFIG_KEYS, type ConfigOptions } from '../config.js';
import type { AbstractInputProvider } from './input-provider.js';
import type { DrainInputs } from '../inputs/input.js';
import type { SubsystemClass } from '../phases/subsystem.js';
import type { SystemClass } from '../phases/system.js';
import type { Class } from '../world/injection.js';
import type { ECSRunner } from './runner.js';
import type { SystemFailure } from '../rollback/simulation.js';

/** All that decides a game's state, besides its schema and its inputs. */
export interface GameRules {
  /** In the order they run. */
  readonly systems: readonly SystemClass[];
  /** Hand-written signals. The schema's need no listing. */
  readonly signals?: readonly Class[];
  readonly subsystems?: readonly SubsystemClass[];
  /** Builds tick 0, or restores a snapshot to go on from. It runs on every client, so it must be as deterministic as a system. */
  readonly setup?: (runner: ECSRunner) => unknown;
  readonly config?: ConfigOptions;
  /** Named items that no tick changes, such as a level. Systems read them through `StaticData`. */
  readonly data?: object;
}

/** What a game's module exports for the test kit, the command line and the referee. */
export interface GameModule extends GameRules {
  readonly schema: Schema;
}

/** A game's module without whatever else it exports. */
export function gameOf({
  schema,
  systems,
  signals,
  subsystems,
  setup,
  config,
  data,
}: GameModule): GameModule {
  return { schema, systems, signals, subsystems, setup, config, data };
}

export interface RunnerOptions extends GameRules {
  /** Default: one local player, with no input delay. */
  readonly inputProvider?: AbstractInputProvider;
  readonly drainInputs?: DrainInputs;
  /** A system threw on a verified tick, and the runner has stopped. Without this, `update` or `step` throws. */
  readonly onError?: (failure: SystemFailure) => void;
  /** The state was replaced, as on joining or repair. UI that follows signals should now read the state. */
  readonly onStateLoaded?: (tick: number) => void;
  /** Turns on the checks that are too slow for a release. */
  readonly development?: boolean;
  /** Takes what `development` finds that could make clients disagree. Default: `console.warn`. */
  readonly onWarning?: (warning: DeterminismError) => void;
  /** Rolls back after every tick and runs it again. `update` or `step` throws the first difference. */
  readonly syncTest?: boolean | SyncTestSettings;
}

const RUNNER_KEYS: KeysOf<RunnerOptions & GameModule> = {
  schema: true,
  systems: true,
  signals: true,
  subsystems: true,
  setup: true,
  config: true,
  data: true,
  inputProvider: true,
  drainInputs: true,
  onError: true,
  onStateLoaded: true,
  development: true,
  onWarning: true,
  syncTest: true,
};

/** A game's module is spread into these with whatever else it exports, so only what looks like a slip is refused. */
export function checkRunnerOptions(options: RunnerOptions): void {
  const unset = Object.keys(RUNNER_KEYS).filter((key) => !(key in options));
  for (const key of Object.keys(options)) {
    const isConstant = key === key.toUpperCase();
    if (Object.hasOwn(RUNNER_KEYS, key) || isConstant) continue;
    const misplaced = Object.hasOwn(CONFIG_KEYS, key) && !(key in (options.config ?? {}));
    const meant = misplaced ? `config.${key}` : closest(key, unset);
    if (meant === undefined) continue;
    throw new RetickError(
      'UnknownOption',
      `A runner has no ${JSON.stringify(key)}. Did you mean "${meant}"?`,
    );
  }
}
