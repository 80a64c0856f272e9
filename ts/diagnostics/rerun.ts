import { AbstractInputProvider, type MatchStart } from '../core/inputs/input-provider.js';
import type { GameModule } from '../core/runner/options.js';
import { ECSRunner } from '../core/runner/runner.js';
import type { Simulation } from '../core/runner/simulation.js';
import { isSimulating } from '../core/phases/schedule.js';
import { computeStateHash } from '../core/state/state-hash.js';
import type { LogEntry } from '../protocol/log-entry.js';
import type { MatchConfig } from '../replay/match-header.js';
import { playTick } from '../replay/playback.js';
import type { SystemHash } from './desync-report.js';

/** A stretch of a match, as one client played it. */
export interface Stretch {
  readonly config: MatchConfig;
  readonly playerSlot: number;
  readonly state: Uint8Array;
  readonly inputs: readonly LogEntry[];
}

class StretchProvider extends AbstractInputProvider {
  readonly playerSlot: number;

  constructor(private readonly stretch: Stretch) {
    super();
    this.playerSlot = stretch.playerSlot;
  }

  override open(): Promise<MatchStart> {
    return Promise.resolve({ config: this.stretch.config });
  }

  update(): void {
    // It has no clock.
  }

  step(ticks: number): void {
    const { simulation, stretch } = this;
    for (let done = 0; done < ticks; done++) {
      const tick = simulation.tick + 1;
      playTick(
        simulation,
        stretch.inputs.filter((entry) => entry.tick === tick),
      );
    }
  }
}

/** Runs a stretch again in a runner of its own, which leaves the match alone and emits no signals. */
export class Rerun {
  readonly simulation: Simulation;

  private constructor(private readonly runner: ECSRunner) {
    this.simulation = runner.Simulation;
  }

  static async open(game: GameModule, stretch: Stretch): Promise<Rerun> {
    const { schema, systems, signals, subsystems, setup, config } = game;
    const inputProvider = new StretchProvider(stretch);
    const runner = await ECSRunner.create({
      schema,
      systems,
      signals,
      subsystems,
      setup,
      config,
      inputProvider,
    });
    runner.Simulation.loadState(stretch.state, { quietUntil: 2 ** 31 });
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
