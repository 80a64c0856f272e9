import type { ECSRunner } from '../../../simulation/runner/runner.js';
import type { Simulation } from '../../../simulation/rollback/simulation.js';
import { NO_SLOT, type Welcome } from '../../protocol/index.js';
import { ConnectionError } from '../link/connection-error.js';
import type { MatchClient } from '../match-client.js';
import type { InputDelayController } from '../timing/input-delay-controller.js';
import type { PaceKeeper } from '../timing/pace-keeper.js';
import { Playhead } from '../timing/playhead.js';
import type { RoomClock } from '../timing/room-clock.js';
import type { CatchUp } from './catch-up.js';
import type { LogSource, Restart } from './log-source.js';
import { Prediction } from './prediction.js';
import type { StateReporter } from './state-reporter.js';

/** Ticks missed for longer than this are history. Fewer are a slow frame's, and the player plays them. */
const CATCH_UP_AFTER_MS = 500;

export interface PlayerParts {
  readonly client: MatchClient;
  readonly reporter: StateReporter;
  readonly delay: InputDelayController;
  readonly catchUp: CatchUp;
  readonly pace: PaceKeeper;
}

/** Decides which ticks a frame runs, and feeds them the log and the local player's inputs. */
export class LogPlayer {
  catchingUp = false;
  behindTicks = 0;
  /** How far ahead of the relay's clock it aims to run. */
  leadTicks = 0;
  reloads = 0;
  reruns = 0;
  repairs = 0;

  private readonly simulation: Simulation;
  private readonly source: LogSource;
  private readonly roomClock: RoomClock;
  private readonly prediction: Prediction;
  private readonly playhead = new Playhead();
  /** What a room with no checkpoint restarts from. */
  private readonly initialState: Uint8Array;
  /** The welcome and the sync that the simulation's inputs go by. */
  private synced?: { readonly welcome: Welcome | undefined; readonly id: number };
  /** Ticks up to here have had their chance at input, even if a repair makes them run again. */
  private newestTick = 0;
  /** Ticks up to here have delivered their Verified signals, which must not come twice. */
  private deliveredTick = 0;
  /** How much of the lead that the link calls for the machine cannot afford. */
  private shortfallTicks = 0;
  private lastElapsedMs = 0;

  constructor(
    runner: ECSRunner,
    private readonly parts: PlayerParts,
  ) {
    this.simulation = runner.Simulation;
    this.source = parts.reporter.source;
    this.roomClock = parts.client.session.roomClock;
    this.prediction = new Prediction(this.simulation);
    this.initialState = this.simulation.exportState();
    this.absorbMessages();
    this.reloads = 0;
  }

  /** Runs the ticks that are due, but at most `maxTicks`. */
  runFrame(elapsedMs: number, maxTicks: number): void {
    const { simulation, source } = this;
    const { pace, reporter } = this.parts;
    const { frameLength } = simulation.config;
    pace.beginFrame(elapsedMs);
    // A system that threw has stopped us, until the relay sends a state to go on from.
    if (source.restart || !simulation.failure) this.absorbMessages();
    if (simulation.failure) return;
    const dueTick = this.dueTick(elapsedMs);
    const lagging = dueTick - simulation.tick > CATCH_UP_AFTER_MS / frameLength;
    this.runTo(Math.min(dueTick, simulation.tick + maxTicks), dueTick, lagging, elapsedMs);

    this.stopAtFinalTick();
    this.behindTicks = Math.max(0, dueTick - simulation.tick);
    simulation.interpolationFactor = Math.min(Math.max(this.playhead.position - simulation.tick, 0), 1);
    if (lagging || this.catchingUp) this.considerReload();
    if (!simulation.failure) reporter.endFrame(simulation);
    pace.endFrame(elapsedMs, frameLength, { limited: this.shortfallTicks > 0, lagging });
  }

  private runTo(lastTick: number, dueTick: number, lagging: boolean, elapsedMs: number): void {
    const { simulation } = this;
    const { pace, catchUp } = this.parts;
    const firstTick = simulation.tick;
    const hasTime = (): boolean => simulation.tick === firstTick || pace.hasTimeForTick;
    // One long gap is an absence. Two in a row are this machine's pace, which catch-up has to beat.
    const paceTicks = Math.min(elapsedMs, this.lastElapsedMs) / simulation.config.frameLength;
    this.lastElapsedMs = elapsedMs;

    // A machine that will never catch up had better let its player play, late as that is.
    this.catchingUp = (this.catchingUp || lagging) && pace.pace !== 'behind';
    const lastMissedTick = Math.min(dueTick - 1, lastTick);
    if (this.catchingUp)
      catchUp.run(paceTicks, () => simulation.tick < lastMissedTick && this.runTick(true), hasTime);
    if (simulation.tick >= dueTick - 1) this.catchingUp = false;
    while (!this.catchingUp && simulation.tick < lastTick && hasTime() && this.runTick(false));
    this.prediction.feed(this.source.log, simulation.tick);
    this.reconcile();
  }

  /** Brings the simulation's inputs in line with what has arrived since the last frame. */
  private absorbMessages(): void {
    const { source, prediction, synced } = this;
    const { welcome } = this.parts.client;
    const { restart, syncId: id } = source;
    if (synced?.id !== id || synced.welcome !== welcome) {
      this.synced = { welcome, id };
      prediction.withdraw();
    }
    source.restart = undefined;
    if (restart) this.restartFrom(restart, synced === undefined);
    prediction.correct();
    this.guessUpTo(this.simulation.tick);
  }

  /** The first state is always loaded: a saved match may be on the tick that `setup` left, or an earlier one. */
  private restartFrom({ tick, state, purpose }: Restart, isFirst: boolean): void {
    const { simulation } = this;
    const { client, reporter } = this.parts;
    if (!isFirst && purpose === 'reload' && tick <= simulation.verifiedTick)
      return this.source.log.skipThrough(simulation.sealedTick);
    reporter.onStateReplaced(tick);
    if (purpose === 'repair') this.repairs++;
    else if (purpose === 'rerun') this.reruns++;
    else this.reloads++;
    if (purpose === 'forked') {
      this.newestTick = tick;
      this.playhead.reset();
    }
    if (!isFirst) this.deliveredTick = Math.max(this.deliveredTick, simulation.verifiedTick);
    try {
      simulation.loadState(state ?? this.initialState, { quietUntil: this.deliveredTick });
    } finally {
      // The log has moved on, and cannot be applied to the state that we still have.
      if (state && (simulation.tick !== tick || simulation.sealedTick !== tick)) {
        client.finalTick = simulation.sealedTick;
        client.session.close(new ConnectionError('Malformed', "The room's checkpoint could not be loaded."));
      }
    }
  }

  /** The tick that the clock asks for, as far as the log and this machine allow a prediction. */
  private dueTick(elapsedMs: number): number {
    const { roomClock } = this;
    const { delay, client, pace } = this.parts;
    const { config } = this.simulation;
    const { frameLength, predictionWindow } = config;
    const { sealedTick } = this.source.log;
    if (client.finalTick < Infinity || !roomClock.running) return Math.min(client.finalTick, sealedTick);

    delay.update(roomClock.sync, config, elapsedMs);
    const depth = Math.min(pace.affordableDepth(frameLength), predictionWindow);
    // Just behind the seals nothing is predicted. That is where a spectator stays, having nothing to send.
    const safeLead = -(roomClock.sync.roundTripMs / 2 + roomClock.sync.jitterMs) / frameLength - 1;
    const wantedLead = client.welcome?.slot === NO_SLOT ? safeLead : delay.leadTicks;
    this.leadTicks = depth < predictionWindow ? Math.min(wantedLead, safeLead + depth) : wantedLead;
    this.shortfallTicks = wantedLead - this.leadTicks;
    this.playhead.follow(roomClock.now() / frameLength + this.leadTicks, elapsedMs / frameLength);
    this.playhead.holdAt(sealedTick + depth + 1);
    return Math.min(Math.floor(this.playhead.position), sealedTick + depth);
  }

  private considerReload(): void {
    const { catchUp, client, reporter } = this.parts;
    const skippedTicks = reporter.checkpointTick - this.simulation.tick;
    const fetchMs = this.roomClock.roundTripMs + client.session.context.downloads.stateMs;
    if (catchUp.callsForReload(skippedTicks, fetchMs, reporter.unvouched, this.parts.pace.tickMs))
      reporter.requestReload();
  }

  private runTick(missed: boolean): boolean {
    const { simulation } = this;
    this.prediction.feed(this.source.log, simulation.tick + 1);
    this.reconcile();
    if (!simulation.canAdvance) return false;

    const tick = simulation.tick + 1;
    const late = missed || tick <= this.newestTick;
    this.newestTick = Math.max(this.newestTick, tick);
    if (!late) this.readInputs(tick);
    this.guessUpTo(tick);
    return this.measured(() => simulation.advance(late));
  }

  private reconcile(): void {
    this.measured(() => this.simulation.reconcile());
  }

  private measured<T>(work: () => T): T {
    const { simulation } = this;
    const ticksRun = (): number => simulation.tick + simulation.stats.resimulatedTicks;
    const [ticksBefore, sinceMs] = [ticksRun(), this.parts.client.session.context.clock.now()];
    const result = work();
    this.parts.pace.measure(ticksRun() - ticksBefore, sinceMs, simulation.config.frameLength);
    return result;
  }

  private guessUpTo(lastTick: number): void {
    const { inputs, welcome } = this.parts.client;
    if (welcome) this.prediction.guess(inputs.inputs, welcome, this.source.log.sealedTick, lastTick);
  }

  private readInputs(tick: number): void {
    const { client, delay } = this.parts;
    if (client.welcome?.slot === NO_SLOT || client.finalTick < Infinity) return;
    // In the lobby of a saved match, the ticks that run are the save's.
    if (!this.roomClock.running) return;
    const delayTicks = delay.delayTicks + Math.ceil(this.shortfallTicks);
    const wantedTick = Math.max(tick + delayTicks, this.firstReachableTick());
    client.inputs.read(this.simulation, tick, { wantedTick, sealedTick: this.source.log.sealedTick });
  }

  /** The first tick that will still be open when an input sent now arrives. */
  private firstReachableTick(): number {
    const { live, welcome } = this.parts.client;
    if (!live || !welcome) return 0;
    const { roomClock } = this;
    const arrivalTick = (roomClock.now() + roomClock.roundTripMs / 2) / this.simulation.config.frameLength;
    // An input that asks too early is only moved, but one that a bad estimate puts too far ahead is refused.
    return Math.floor(Math.min(arrivalTick + 1, this.source.log.sealedTick + welcome.inputLeadTicks / 2));
  }

  /** Predictions past the end can never be verified: return to the last real state, which cancels them. */
  private stopAtFinalTick(): void {
    const { simulation } = this;
    const { finalTick } = this.parts.client;
    if (simulation.tick <= finalTick || simulation.verifiedTick !== finalTick) return;
    this.prediction.withdraw();
    simulation.loadState(simulation.exportState());
  }
}
