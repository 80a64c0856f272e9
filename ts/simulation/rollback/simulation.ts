import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { formatHash } from '../../../bindings/rollback/state.js';
import { type LogEntry, SERVER_SLOT } from '../inputs/log-entry.js';
import type { ECSConfig } from '../config.js';
import { Emitter, type Stream, type Subscription } from '../emitter.js';
import type { InputCodec } from '../inputs/input-codec.js';
import { InputOutbox } from '../inputs/input-outbox.js';
import type { InputSink } from '../inputs/input.js';
import type { TickObserver } from '../phases/schedule.js';
import { namePlane } from '../state/places.js';
import { StateView, type PlacedValue } from '../state/state-view.js';
import type { Parts } from './parts.js';
import type { Prediction } from './prediction.js';
import { SaveGap } from './save-gap.js';

/** A system threw on a tick whose inputs were final, so it would on every client. */
export interface SystemFailure {
  readonly tick: number;
  readonly system: string;
  readonly error: unknown;
}

export interface RollbackStats {
  readonly rollbacks: number;
  readonly resimulatedTicks: number;
  readonly lastRollbackDepth: number;
}

export interface LoadOptions {
  /** Ticks up to this one emit no signals, because theirs were delivered before or are being skipped. */
  readonly quietUntil?: number;
}

/** One world's way through time. A game reads it; an input provider drives it. */
export class Simulation {
  /** The newest simulated tick, or during one, that tick. Setup builds tick 0, or restores a later one. */
  readonly tick: number = 0;
  /** The newest tick that was simulated with its final inputs. */
  readonly verifiedTick: number = 0;
  /** The newest tick whose inputs are final. */
  readonly sealedTick: number = 0;
  /** How far the view is from the previous tick to `tick`, from 0 to 1. */
  interpolationFactor = 0;
  /** Only on a replica that has predicted systems. */
  prediction: Prediction | undefined = undefined;
  /** Why the simulation has stopped, if it has. Loading a state starts it again. */
  readonly failure: SystemFailure | undefined = undefined;
  readonly mem: { readonly buffer: ArrayBuffer };
  readonly config: ECSConfig;
  readonly codec: InputCodec;
  readonly stats: RollbackStats = { rollbacks: 0, resimulatedTicks: 0, lastRollbackDepth: 0 };

  /** Each verified tick in order, while history and the log still hold it. */
  readonly onVerified: Stream<number> = new Emitter();
  readonly onStateLoaded: Stream<number> = new Emitter();
  /** The state has just gone back from one tick to another, and is about to be re-simulated. */
  readonly onRollback: Stream<{ readonly from: number; readonly to: number }> = new Emitter();
  readonly onError: Stream<SystemFailure> = new Emitter();

  /** @internal Keeps this many sealed ticks unverified, so that the sync test can roll them back. */
  verifyLagTicks = 0;
  /** @internal Whether a load has taken the place of what setup built. */
  replaced = false;
  /** @internal The newest that are known, as `PropertyPayloads`, for snapshots. */
  readonly properties = new Map<number, Uint8Array>();

  /** The tick to re-simulate up to. `tick` is behind it only after a rollback, or a tick that threw. */
  private reachedTick = 0;
  /** The predicted tick that threw, until its inputs change or become final. */
  private stalledTick: number | undefined;
  private readonly gap = new SaveGap();
  private readonly own: {
    -readonly [Name in 'tick' | 'verifiedTick' | 'sealedTick' | 'failure']: Simulation[Name];
  } = this;

  /** @internal */
  constructor(private readonly parts: Parts) {
    this.mem = { buffer: parts.world.core.buffer };
    this.config = parts.world.config;
    this.codec = parts.codec;
  }

  /** False at the end of the prediction window, while a tick that threw waits for its real inputs, and after a failure. */
  get canAdvance(): boolean {
    const windowEnd = Math.min(this.sealedTick, this.reachedTick) + this.config.predictionWindow;
    return !this.failure && this.stalledTick === undefined && this.reachedTick < windowEnd;
  }

  /** How many more entries the log can take. */
  get inputRoom(): number {
    return this.parts.log.room;
  }

  /** Logs a sanitised copy. One that changes a simulated tick makes the next `reconcile` roll back. */
  addInput({ tick, slot, type, seq, payload }: LogEntry): void {
    this.changeInputs(tick);
    this.parts.log.add(tick, slot, type, seq, payload);
    const owner = slot === SERVER_SLOT && this.codec.schema.inputs[type]?.properties;
    if (owner) this.properties.set(owner === 'room' ? SERVER_SLOT : payload[0], Uint8Array.from(payload));
  }

  removeInput({ tick, slot, type, seq }: Omit<LogEntry, 'payload'>): void {
    this.changeInputs(tick);
    this.parts.log.remove(tick, slot, type, seq);
  }

  /** Declares the inputs up to a tick final. */
  seal(tick: number): void {
    if (tick > this.sealedTick) this.own.sealedTick = tick;
    if (this.stalledTick !== undefined && this.stalledTick <= tick) this.stalledTick = undefined;
  }

  /** Whether a player is in the match on the current tick. */
  isPresent(slot: number): boolean {
    return this.parts.log.isPresent(slot);
  }

  /** Asks the game for the local player's inputs. */
  drainInputs(tick: number, sink: InputSink): void {
    this.parts.outbox.drain(tick, sink);
  }

  /** @internal For the inputs of a further local player. */
  createOutbox(): InputOutbox {
    return new InputOutbox(this.parts.world, this.codec);
  }

  /** Rolls back and re-simulates if an input has changed the past, and verifies what is sealed. */
  reconcile(): void {
    if (this.failure) return;
    let target = this.parts.timeline.rollbackTarget();
    if (this.parts.outside.maySkipSaves)
      target = this.gap.plan(Math.min(target, this.tick), this.tick, this.sealedTick, this.reachedTick);
    if (target < this.tick) this.restore(target);
    if (this.failure as SystemFailure | undefined) return;
    this.verifySealed();
    while (this.tick < this.reachedTick && this.stalledTick === undefined && this.simulate(true, false))
      this.verifySealed();
  }

  /** Reconciles, and then simulates one new tick if it can. `late` marks that tick's signals as catch-up. */
  advance(late = false): boolean {
    this.reconcile();
    if (!this.canAdvance) return false;
    this.reachedTick = this.tick + 1;
    if (!this.simulate(false, late)) return false;
    this.verifySealed();
    return true;
  }

  /** Goes back to a tick from the verified one on. The next `reconcile` re-simulates from there. */
  rollBackTo(tick: number): void {
    const saved = this.gap.wholeUntil(tick);
    this.restore(saved);
    this.gap.close();
    while (this.tick < tick && !this.failure && this.simulate(true, false));
  }

  /** @internal A replica's prediction, which had reached `from`, is about to run again. */
  noteCorrection(from: number): void {
    this.parts.caches.forgetAfter(this.tick);
    this.countRollback(from);
  }

  /** @internal The names of the systems that replicas run, in order. */
  get predictedSystems(): readonly string[] {
    return this.parts.schedule.predictedNames;
  }

  /** @internal Or the one that ran last. */
  get runningSystem(): string {
    return this.parts.schedule.running;
  }

  /** @internal Runs them in a tick that the core has begun, and that will be undone. */
  runPredicted(tick: number, systemCount = Infinity): void {
    const { world, schedule, caches } = this.parts;
    const shownTick = this.tick;
    world.constants.beforeTick();
    this.moveTo(tick);
    world.inTick = true;
    try {
      schedule.runPredicted(tick, systemCount);
    } finally {
      world.inTick = false;
      schedule.leavePhase();
      // What the caches hold stays true until a correction.
      this.own.tick = caches.tick = shownTick;
    }
  }

  /** Replaces the state, or throws and leaves it. It empties the input log and cancels open predictions. */
  loadState(bytes: Uint8Array, options: LoadOptions = {}): void {
    checkOptionKeys('loadState', options, { quietUntil: true });
    const { quietUntil } = options;
    const { state, signals } = this.parts;
    state.load(bytes, false);
    if (quietUntil !== undefined) signals.ledger.muteBefore(quietUntil + 1);
    this.restart();
  }

  /** @internal Ends a tick that the core was given rather than simulated, as a replica's is. */
  acceptTick(replaced: boolean): void {
    const { timeline, schedule } = this.parts;
    const { tick } = timeline;
    timeline.endTick();
    timeline.verify(tick);
    if (replaced) return this.restart();
    this.moveTo(tick);
    this.own.verifiedTick = this.own.sealedTick = this.reachedTick = tick;
    for (let i = 0; i < schedule.observers.length; i++) schedule.observers[i].afterTick?.(tick);
    (this.onVerified as Emitter<number>).emit(tick);
  }

  /** @internal Gives the tick that setup has left, which the match goes on from. */
  endSetup(): number {
    this.saveOutside();
    this.parts.timeline.start();
    this.parts.state.keepSetupHeap();
    this.followCore();
    return this.tick;
  }

  /** @internal Carries on from a state that the core has just been given. */
  restart(): void {
    this.replaced = true;
    this.followCore();
    this.loadOutside();
    (this.onStateLoaded as Emitter<number>).emit(this.tick);
  }

  /** The canonical bytes of a tick from the verified one on, for `loadState`. */
  exportState(tick: number = this.verifiedTick): Uint8Array {
    return this.exportView(tick).slice();
  }

  /** @internal The same without a copy: valid until the next export, load or hash. */
  exportView(tick: number): Uint8Array {
    return this.historyWith(tick).export(tick);
  }

  /** @internal The same with no allocation. Gives the length, and writes nothing if `out` is shorter. */
  exportInto(tick: number, out: Uint8Array): number {
    return this.historyWith(tick).exportInto(tick, out);
  }

  /** 16 hex digits, for a tick from the verified one on. */
  hashAt(tick: number): string {
    return formatHash(this.historyWith(tick).hash(tick));
  }

  /** @internal The same as its low and then its high word. */
  copyHash(tick: number, out: Uint32Array, at: number): void {
    this.historyWith(tick).copyHash(tick, out, at);
  }

  /** The digests that a tick's hash is made of: one for each column. */
  digestsAt(tick: number): { readonly name: string; readonly digest: string }[] {
    const [state, { world }] = [this.historyWith(tick), this.parts];
    return Array.from({ length: state.planeCount }, (_, plane) => {
      const { record, field } = namePlane(world.schema, state.plane(plane));
      return { name: `${record}.${field}`, digest: formatHash(state.digest(tick, plane)) };
    });
  }

  /** Copies of the log's entries on a tick from the verified one on. */
  inputsAt(tick: number): LogEntry[] {
    const { log } = this.parts;
    return Array.from({ length: log.findOnTick(tick) }, (_, index) => {
      const type = log.typeAt(index);
      const payload = log.copyPayloadAt(index);
      return { tick, slot: log.slotAt(index), type, seq: log.seqAt(index), payload };
    });
  }

  observe(observer: TickObserver): Subscription {
    return this.parts.schedule.observe(observer);
  }

  /** @internal */
  view(): StateView {
    return new StateView(this.parts.world.core);
  }

  /** @internal Brings the bytes of outside state up to date, for a look at the state in the middle of a tick. */
  saveOutside(): void {
    this.parts.outside.save();
  }

  /** @internal The first value that has been written since the last tick ended. */
  changedSinceSave(): PlacedValue | undefined {
    return this.view().findUnsavedWrite();
  }

  private restore(tick: number): void {
    const from = this.tick;
    this.parts.timeline.rollBack(tick);
    this.moveTo(tick);
    this.loadOutside();
    this.countRollback(from);
  }

  /** The state's history, once that has the whole of a tick. */
  private historyWith(tick: number): Parts['state'] {
    if (!this.gap.lacks(tick) || tick > this.tick) return this.parts.state;
    if (this.parts.world.inTick)
      throw new RetickError('InsideTick', `Tick ${tick} is not final. Ask for it between frames.`);
    this.rollBackTo(this.tick);
    return this.parts.state;
  }

  private countRollback(from: number): void {
    const { tick } = this;
    const stats: { -readonly [Name in keyof RollbackStats]: number } = this.stats;
    stats.rollbacks++;
    stats.lastRollbackDepth = from - tick;
    stats.resimulatedTicks += from - tick;
    const rollbacks = this.onRollback as Emitter<{ from: number; to: number }>;
    if (rollbacks.hasListeners) rollbacks.emit({ from, to: tick });
  }

  private changeInputs(tick: number): void {
    if (!(tick > this.sealedTick))
      throw new RetickError('InputTooOld', `The inputs of tick ${tick} are sealed.`);
    if (tick <= this.tick) this.gap.noteLateInput(tick);
    if (this.stalledTick !== undefined && tick <= this.stalledTick) this.stalledTick = undefined;
  }

  private followCore(): void {
    this.gap.close();
    this.parts.caches.forgetAfter(-1);
    this.moveTo(this.parts.timeline.tick);
    this.own.verifiedTick = this.own.sealedTick = this.reachedTick = this.tick;
    this.own.failure = this.stalledTick = undefined;
  }

  private loadOutside(): void {
    const { outside } = this.parts;
    try {
      outside.load();
    } catch (error) {
      this.fail({ tick: this.tick, system: outside.running, error });
    }
  }

  private fail(failure: SystemFailure): void {
    this.own.failure = failure;
    (this.onError as Emitter<SystemFailure>).emit(failure);
  }

  private moveTo(tick: number): void {
    const { caches } = this.parts;
    if (tick < this.tick) caches.forgetAfter(tick);
    this.own.tick = caches.tick = tick;
    this.parts.world.expireIndices();
  }

  private simulate(resimulating: boolean, late: boolean): boolean {
    const { world, timeline, schedule, outside } = this.parts;
    const { observers } = schedule;
    const tick = this.tick + 1;
    for (let i = 0; i < observers.length; i++) observers[i].beforeTick?.(tick);
    world.constants.beforeTick();
    timeline.beginTick(late);
    this.moveTo(tick);
    world.inTick = true;
    let stage: { readonly running: string } = schedule;
    try {
      schedule.runTick(tick, resimulating);
      stage = outside;
      if (!this.gap.lacks(tick)) outside.save();
    } catch (error) {
      return this.undoTick(error, stage.running);
    }
    world.inTick = false;
    timeline.endTick();
    this.moveTo(tick);
    for (let i = 0; i < observers.length; i++) observers[i].afterTick?.(tick);
    return true;
  }

  /** Gives whether the tick is to be tried again. */
  private undoTick(error: unknown, system: string): boolean {
    const { world, timeline, schedule } = this.parts;
    const { tick } = this;
    const { phase } = schedule;
    world.inTick = false;
    schedule.leavePhase();
    timeline.abortTick();
    this.moveTo(tick - 1);
    if (this.gap.lacks(tick - 1) || this.gap.lacks(tick)) {
      // The tick before may have no bytes to go back to. The error will come again, with those saved.
      this.rollBackTo(tick - 1);
      return this.tick === tick - 1 && !this.failure;
    }
    this.loadOutside();
    if (tick > this.sealedTick) {
      this.stalledTick = tick;
      // Re-simulation skips harvest, so this error would never come up again.
      if (phase === 'harvest') this.parts.signals.defer(error);
    } else this.fail({ tick, system, error });
    return false;
  }

  private verifySealed(): void {
    const { timeline, signals } = this.parts;
    while (
      this.verifiedTick < this.gap.wholeUntil(Math.min(this.sealedTick, this.tick - this.verifyLagTicks))
    ) {
      timeline.verify(this.verifiedTick + 1);
      this.own.verifiedTick++;
      (this.onVerified as Emitter<number>).emit(this.verifiedTick);
    }
    if (signals.ledger.backlogged) signals.deliver();
  }
}
