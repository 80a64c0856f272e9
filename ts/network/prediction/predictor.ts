import { CoreOverlay } from '../../../bindings/replication/overlay.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import { DeterminismError } from '../../simulation/checks/determinism-error.js';
import { Emitter } from '../../simulation/emitter.js';
import { Control, type LogEntry } from '../../simulation/inputs/log-entry.js';
import type { Prediction } from '../../simulation/rollback/prediction.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { DeltaReceiver } from '../replication/delta-receiver.js';
import { Replication } from '../replication/replication.js';
import { HiddenReads, type Outcome, type Trial } from './hidden-reads.js';
import { OwnEntities } from './own-entities.js';
import { type OwnState, sameState } from './own-state.js';
import { PredictedSignals } from './predicted-signals.js';

/** The player's inputs that apply on a tick, with every value that it holds then. */
export type InputsOn = (tick: number) => readonly Pick<LogEntry, 'type' | 'seq' | 'payload'>[];

const NO_PAYLOAD = new Uint8Array(0);

/**
 * Runs a replica's predicted systems ahead of the referee. Between frames the arena holds the referee's newest tick, and
 * over it what the player will own at `tick`. All else that those systems write is thrown away.
 */
export class Predictor implements Prediction {
  tick = 0;
  interpolationFactor = 0;
  readonly onTick = new Emitter<number>();
  readonly signals: PredictedSignals;

  private readonly simulation: Simulation;
  private readonly replication: Replication;
  private readonly timeline: Timeline;
  private readonly overlay: CoreOverlay;
  private readonly own: OwnEntities;
  private readonly hiddenReads: HiddenReads | undefined;
  private readonly failedSystems = new Set<string>();
  private slot = -1;
  /** The referee's newest tick, and then each predicted one. */
  private states: OwnState[] = [];
  private isLaid = false;
  /** Whether the predicted ticks have to run again. */
  private isWrong = false;

  constructor(
    private readonly runner: ECSRunner,
    receiver: DeltaReceiver,
    private readonly inputsOn: InputsOn,
    checksReads: boolean,
  ) {
    this.simulation = runner.Simulation;
    this.replication = runner.get(Replication);
    const { replicator, world } = this.replication;
    this.timeline = new Timeline(world.core);
    this.overlay = new CoreOverlay(replicator, world.store);
    this.own = new OwnEntities(this.overlay, world.store);
    this.signals = new PredictedSignals(world.schema.signals, receiver, this.own.referenceTo);
    this.hiddenReads = checksReads ? new HiddenReads(runner) : undefined;
  }

  get entities(): ReadonlyMap<number, object> {
    return this.own.shown;
  }

  has(entity: number): boolean {
    return this.own.shown.has(entity) || (this.slot >= 0 && this.replication.ownerOf(entity) === this.slot);
  }

  /** Leaves the arena as the referee sent it. */
  lift(): void {
    if (this.isLaid) this.own.lift();
    this.isLaid = false;
  }

  /** Holds the tick that a delta has just brought against what was predicted for it. */
  compare(slot: number, isSnapshot: boolean): void {
    const { tick } = this.simulation;
    const firstTick = this.tick - this.states.length + 1;
    const truth = this.own.takeTruth((this.slot = slot), tick);
    const predicted = isSnapshot ? undefined : this.states.at(tick - firstTick);
    if (predicted) {
      this.isWrong ||= !sameState(truth, predicted, this.overlay.incidental);
      this.states.splice(0, tick - firstTick + 1, truth);
    } else {
      this.forgetPredictions();
      this.states = [truth];
      this.tick = tick;
    }
  }

  /** The inputs of a tick that has been predicted have changed. */
  doubt(): void {
    this.isWrong = true;
  }

  /** Gives up the predicted ticks, which will never come. */
  retreat(): void {
    this.isWrong ||= this.states.length > 1;
    this.states.length = Math.min(this.states.length, 1);
    this.tick = this.simulation.tick;
  }

  /** Shows the prediction again after deltas, having first mended it if it is wrong. */
  reconcile(): void {
    if (this.states.length === 0) return;
    const lastTick = this.tick;
    const { tick } = this.simulation;
    if (this.isWrong) {
      this.lift();
      this.forgetPredictions();
      this.simulation.noteCorrection(lastTick);
      this.states.length = 1;
      this.tick = tick;
    }
    if (this.isLaid) return;
    this.lay();
    if (this.tick === tick) this.onTick.emit(tick);
    while (this.tick < lastTick) this.runTick();
  }

  /** Predicts one tick more. Call it after `reconcile`. */
  advance(): void {
    this.runTick(this.hiddenReads);
  }

  private forgetPredictions(): void {
    this.isWrong = false;
    this.own.loseBirths();
    this.signals.loseAll();
  }

  private lay(): void {
    this.own.lay(this.states[this.states.length - 1], this.slot);
    this.replication.world.expireIndices();
    this.isLaid = true;
  }

  private runTick(checks?: HiddenReads): void {
    const tick = this.tick + 1;
    const outcome = this.attempt(tick);
    checks?.check(tick, this.slot, outcome, (trial) => {
      this.lay();
      return this.attempt(tick, trial);
    });
    if ('error' in outcome) {
      // The cause may be a wrong guess, and the referee's ticks do not depend on this one.
      this.warnOfFailure(tick, outcome.system, outcome.error);
      this.states.push(this.states[this.states.length - 1]);
    } else {
      this.states.push(this.own.takePrediction(outcome.reading, tick));
      for (const event of outcome.events) this.signals.predict(tick, event);
    }
    this.tick = tick;
    this.lay();
    this.onTick.emit(tick);
  }

  /** Runs the systems on what is laid, and lifts it. */
  private attempt(tick: number, trial?: Trial): Outcome {
    const { simulation, slot } = this;
    try {
      simulation.addInput({ tick, slot, type: Control.Join, seq: 0, payload: NO_PAYLOAD });
      for (const { type, seq, payload } of this.inputsOn(tick))
        simulation.addInput({ tick, slot, type, seq, payload });
      this.overlay.beginTick(tick);
      trial?.prepare?.();
      simulation.runPredicted(tick, trial?.systemCount);
      this.timeline.retire();
      const reading = this.own.read(slot);
      const events = this.overlay
        .events()
        .filter((event) => this.signals.isPredictable(event, (handle) => this.own.includes(handle, reading)));
      return { reading, events, drew: this.hiddenReads?.hasDrawn() ?? false };
    } catch (error) {
      return { error, system: simulation.runningSystem };
    } finally {
      this.lift();
    }
  }

  private warnOfFailure(tick: number, system: string, error: unknown): void {
    if (this.failedSystems.has(system)) return;
    this.failedSystems.add(system);
    const finding = `threw on a replica, which predicts nothing on such a tick: ${String(error)}`;
    const warning = new DeterminismError('PredictionFailed', { tick, system }, finding);
    this.runner.warn(Object.assign(warning, { cause: error }));
  }
}
