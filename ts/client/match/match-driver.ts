import type { ECSRunner, Simulation } from '../../core/index.js';
import { NO_SLOT } from '../../protocol/index.js';
import type { InputDelayController } from '../timing/input-delay-controller.js';
import { Playhead } from '../timing/playhead.js';
import type { RoomClock } from '../timing/room-clock.js';
import type { CatchUp } from './catch-up.js';
import type { LogFollower, Restart } from './log-follower.js';
import type { MatchClient } from './match-client.js';

/** Ticks missed for longer than this are history. Fewer are a slow frame's, and the player plays them. */
const CATCH_UP_AFTER_MS = 500;

export interface DriverParts {
  readonly client: MatchClient;
  readonly roomClock: RoomClock;
  readonly delay: InputDelayController;
  readonly catchUp: CatchUp;
}

/** Decides which ticks a frame runs, and feeds them the log and the local player's inputs. */
export class MatchDriver {
  catchingUp = false;
  behindTicks = 0;
  reloads = 0;
  reruns = 0;
  repairs = 0;

  private readonly simulation: Simulation;
  private readonly follower: LogFollower;
  private readonly playhead = new Playhead();
  /** What a room with no checkpoint restarts from. */
  private readonly initialState: Uint8Array;
  /** Ticks up to here have had their chance at input, even if a repair makes them run again. */
  private newestTick = 0;
  /** Ticks up to here have delivered their Verified signals, which must not come twice. */
  private deliveredTick = 0;
  private inputTick = 0;
  private lastElapsedMs = 0;

  constructor(
    private readonly runner: ECSRunner,
    private readonly parts: DriverParts,
  ) {
    this.simulation = runner.Simulation;
    this.follower = parts.client.follower;
    this.initialState = this.simulation.exportState();
    this.absorbMessages();
    this.reloads = 0;
  }

  /** Runs the ticks that are due, but at most `maxTicks`. */
  runFrame(elapsedMs: number, maxTicks: number): void {
    const { simulation, follower, parts } = this;
    const { frameLength } = this.runner.config;
    // A system that threw has stopped us, until the relay sends a state to go on from.
    if (follower.restart || !simulation.failure) this.absorbMessages();
    if (simulation.failure) return;
    const dueTick = this.dueTick(elapsedMs);
    const lastTick = Math.min(dueTick, simulation.tick + maxTicks);

    // One long gap is an absence. Two in a row are this machine's pace, which catch-up has to beat.
    const paceTicks = Math.min(elapsedMs, this.lastElapsedMs) / frameLength;
    this.lastElapsedMs = elapsedMs;
    if (dueTick - simulation.tick > CATCH_UP_AFTER_MS / frameLength) this.catchingUp = true;
    if (this.catchingUp) this.catchUpTo(Math.min(dueTick - 1, lastTick), paceTicks);
    if (simulation.tick >= dueTick - 1) this.catchingUp = false;
    while (!this.catchingUp && simulation.tick < lastTick && this.runTick(false));

    follower.log.feed(simulation, simulation.tick);
    simulation.reconcile();
    this.stopAtFinalTick();
    this.behindTicks = Math.max(0, dueTick - simulation.tick);
    simulation.interpolationFactor = Math.min(Math.max(this.playhead.position - simulation.tick, 0), 1);
    // With no heartbeat, the relay lets go of what the player held.
    if (!simulation.failure) parts.client.endFrame(simulation);
  }

  /** Brings the simulation's inputs in line with what has arrived since the last frame. */
  private absorbMessages(): void {
    const { simulation, follower } = this;
    const { log, own, restart } = follower;
    follower.restart = undefined;
    if (restart) this.restartFrom(restart);
    log.withdraw(simulation);
    own.withdrawWrongGuesses(simulation);
    own.predict(simulation, log.sealedTick, simulation.tick);
  }

  private restartFrom({ tick, state, purpose }: Restart): void {
    const { simulation, follower } = this;
    if (purpose === 'reload' && tick <= simulation.verifiedTick) {
      return follower.log.discardThrough(simulation.sealedTick);
    }
    follower.own.dropGuesses();
    this.parts.client.onStateReplaced();
    if (purpose === 'repair') this.repairs++;
    else if (purpose === 'rerun') this.reruns++;
    else this.reloads++;
    if (purpose === 'forked') {
      this.newestTick = tick;
      this.playhead.reset();
    }
    this.deliveredTick = Math.max(this.deliveredTick, simulation.verifiedTick);
    try {
      simulation.loadState(state ?? this.initialState, { quietUntil: this.deliveredTick });
    } finally {
      // The log has moved on, and cannot be applied to the state that we still have.
      if (state && (simulation.tick !== tick || simulation.sealedTick !== tick))
        this.parts.client.abandon(simulation.sealedTick);
    }
  }

  /** The tick that the clock asks for, as far as the log allows a prediction. */
  private dueTick(elapsedMs: number): number {
    const { roomClock, delay, client } = this.parts;
    const { config } = this.runner;
    const { sealedTick } = this.follower.log;
    if (client.finalTick < Infinity || !roomClock.running) return Math.min(client.finalTick, sealedTick);

    delay.update(roomClock.sync, config, elapsedMs);
    const leadTicks =
      client.slot === NO_SLOT ? spectatorLeadTicks(roomClock, config.frameLength) : delay.leadTicks;
    this.playhead.follow(roomClock.now() / config.frameLength + leadTicks, elapsedMs / config.frameLength);
    const windowEnd = sealedTick + config.predictionWindow;
    this.playhead.holdAt(windowEnd + 1);
    return Math.min(Math.floor(this.playhead.position), windowEnd);
  }

  private catchUpTo(lastTick: number, paceTicks: number): void {
    const { simulation } = this;
    const { catchUp, client, roomClock } = this.parts;
    catchUp.run(paceTicks, () => simulation.tick < lastTick && this.runTick(true));
    const skippedTicks = client.checkpointTick - simulation.tick;
    if (catchUp.callsForReload(skippedTicks, roomClock.roundTripMs, client.unvouched)) client.requestReload();
  }

  private runTick(missed: boolean): boolean {
    const { simulation } = this;
    const { log, own } = this.follower;
    log.feed(simulation, simulation.tick + 1);
    simulation.reconcile();
    if (!simulation.canAdvance) return false;

    const tick = simulation.tick + 1;
    const late = missed || tick <= this.newestTick;
    this.newestTick = Math.max(this.newestTick, tick);
    if (!late) this.readInputs(tick);
    own.predict(simulation, log.sealedTick, tick);
    return simulation.advance(late);
  }

  private readInputs(tick: number): void {
    const { client, delay } = this.parts;
    if (client.slot === NO_SLOT || client.finalTick < Infinity) return;
    this.inputTick = Math.max(tick + delay.delayTicks, this.firstReachableTick());

    this.simulation.drainInputs(tick, this.takeInput);
    this.follower.held.takeDue(this.inputTick, this.addInput);
  }

  /** The first tick that will still be open when an input sent now arrives. */
  private firstReachableTick(): number {
    const { live, welcome, log } = this.follower;
    if (!live || !welcome) return 0;
    const { roomClock } = this.parts;
    const arrivalTick = (roomClock.now() + roomClock.roundTripMs / 2) / this.runner.config.frameLength;
    // An input that asks too early is only moved, but one that a bad estimate puts too far ahead is refused.
    return Math.floor(Math.min(arrivalTick + 1, log.sealedTick + welcome.inputLeadTicks / 2));
  }

  private readonly takeInput = (type: number, payload: Uint8Array): void => {
    if (this.runner.schema.inputs[type].held) this.follower.held.set(type, payload);
    else this.addInput(type, payload.slice());
  };

  private readonly addInput = (type: number, payload: Uint8Array): void => {
    this.follower.own.add(this.inputTick, type, payload);
  };

  /** Predictions past the end can never be verified: return to the last real state, which cancels them. */
  private stopAtFinalTick(): void {
    const { simulation } = this;
    const { finalTick } = this.parts.client;
    if (simulation.tick > finalTick && simulation.verifiedTick === finalTick) {
      simulation.loadState(simulation.exportState());
    }
  }
}

/** A spectator has nothing to send, so it stays just behind the seals and sees no rollback. */
function spectatorLeadTicks({ sync }: RoomClock, frameLength: number): number {
  return -(sync.roundTripMs / 2 + sync.jitterMs) / frameLength - 1;
}
