import { type GameModule, gameOf } from '../../simulation/runner/options.js';
import { ECSRunner } from '../../simulation/runner/runner.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import { isSimulating } from '../../simulation/phases/schedule.js';
import { computeStateHash } from '../../simulation/state/state-hash.js';
import { SealedInputProvider } from '../log/play.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';
import type { MatchConfig } from '../replay/match-header.js';
import type { SystemHash } from './desync-report.js';

/** An excerpt of a match, as one client played it. */
export interface Excerpt {
  readonly config: MatchConfig;
  readonly roomData: Uint8Array | undefined;
  readonly playerSlot: number;
  readonly state: Uint8Array;
  readonly inputs: readonly LogEntry[];
}

/** Runs an excerpt again in a runner of its own, which leaves the match alone and emits no signals. */
export class Rerun {
  readonly simulation: Simulation;

  private constructor(private readonly runner: ECSRunner) {
    this.simulation = runner.Simulation;
  }

  static async open(game: GameModule, excerpt: Excerpt): Promise<Rerun> {
    const inputProvider = new SealedInputProvider(
      { config: excerpt.config, roomData: excerpt.roomData },
      (tick) => excerpt.inputs.filter((entry) => entry.tick === tick),
      excerpt.playerSlot,
    );
    const runner = await ECSRunner.create({ ...gameOf(game), inputProvider });
    runner.Simulation.loadState(excerpt.state, { quietUntil: 2 ** 31 });
    return new Rerun(runner);
  }

  /** Stops early if a system throws. */
  runTo(tick: number): void {
    this.runner.InputProviderInstance.step(tick - this.simulation.tick);
  }

  /** Runs the next tick, and gives the hash of the state after each system. */
  traceTick(): SystemHash[] {
    const { simulation } = this;
    const trace: SystemHash[] = [];
    const tracing = simulation.observe({
      afterSystem(system, _tick, phase) {
        simulation.saveOutside();
        if (isSimulating(phase)) trace.push({ system, hash: computeStateHash(simulation.mem.buffer) });
      },
    });
    this.runTo(simulation.tick + 1);
    tracing.unsubscribe();
    return trace;
  }

  dispose(): void {
    this.runner.dispose();
  }
}
