import type { Simulation } from '../../../simulation/rollback/simulation.js';
import type { ECSRunner } from '../../../simulation/runner/runner.js';
import { Predictor } from '../../prediction/predictor.js';
import type { Welcome } from '../../protocol/index.js';
import type { DeltaReceiver } from '../../replication/delta-receiver.js';
import type { MatchClient } from '../match-client.js';
import { InputDelayController } from '../timing/input-delay-controller.js';
import { Playhead } from '../timing/playhead.js';
import type { DeltaSource } from './delta-source.js';
import { InputGuesses } from './input-guesses.js';

/** A replica that hears nothing stops this far past the tick that it shows. It bounds the cost of a correction too. */
const MAX_DEPTH_MS = 1000;
/** Ticks missed for longer than this are history. Fewer are a slow frame's, and the player plays them. */
const CATCH_UP_AFTER_MS = 500;

/** Decides which ticks a replica's frame predicts, and gives them the player's inputs. */
export class PredictionPlayer {
  readonly predictor: Predictor;
  readonly guesses: InputGuesses;
  private readonly simulation: Simulation;
  private readonly playhead = new Playhead();
  /** A delay would spare nobody a rollback, since no other client sees these inputs. */
  private readonly lead = new InputDelayController(0);
  /** Ticks up to here have had their chance at input. Undefined until the first frame after a snapshot. */
  private askedTick: number | undefined;

  constructor(
    runner: ECSRunner,
    receiver: DeltaReceiver,
    private readonly client: MatchClient,
    private readonly source: DeltaSource,
    checksReads: boolean,
  ) {
    this.simulation = runner.Simulation;
    this.guesses = new InputGuesses(client.inputs, (type) => !!client.inputSchemas[type].held);
    this.predictor = new Predictor(runner, receiver, this.guesses.on, checksReads);
    this.simulation.prediction = this.predictor;
  }

  private get welcome(): Welcome {
    return this.client.welcome as Welcome;
  }

  /** A delta has just been applied. */
  onDelta(isSnapshot: boolean, released: boolean): void {
    this.predictor.compare(this.welcome.slot, isSnapshot);
    if (isSnapshot) {
      this.playhead.reset();
      this.askedTick = undefined;
      // The gap may have hidden a release.
      this.client.inputs.onReleased();
    } else if (released) {
      this.predictor.doubt();
    }
    if (isSnapshot || released) this.guesses.release();
  }

  /** Follows the frame's deltas. It goes no further while `isPlaying` is false. */
  runFrame(elapsedMs: number, maxTicks: number, isPlaying: boolean): void {
    const { predictor, simulation, client } = this;
    const isOver = simulation.tick >= client.finalTick;
    if (isOver) predictor.retreat();
    else this.guess();
    predictor.reconcile();
    if (isPlaying && !isOver && client.session.roomClock.running) this.advance(elapsedMs, maxTicks);
    predictor.signals.endFrame(isOver ? Infinity : simulation.tick);
  }

  private advance(elapsedMs: number, maxTicks: number): void {
    const { predictor, playhead, lead, simulation } = this;
    const { roomClock } = this.client.session;
    const { frameLength } = simulation.config;
    const deepestTick = simulation.tick + Math.ceil(MAX_DEPTH_MS / frameLength);
    lead.update(roomClock.sync, simulation.config, elapsedMs);
    playhead.follow(roomClock.now() / frameLength + lead.leadTicks, elapsedMs / frameLength);
    playhead.holdAt(deepestTick + 1);
    const dueTick = Math.min(Math.floor(playhead.position), deepestTick);
    const isBehind = dueTick - (this.askedTick ?? -Infinity) > CATCH_UP_AFTER_MS / frameLength;
    if (isBehind) this.askedTick = dueTick - 1;

    const lastTick = Math.min(dueTick, predictor.tick + maxTicks);
    while (predictor.tick < lastTick) {
      if (predictor.tick >= (this.askedTick as number)) this.readInputs(predictor.tick + 1);
      predictor.advance();
    }
    predictor.interpolationFactor = Math.min(Math.max(playhead.position - predictor.tick, 0), 1);
  }

  private readInputs(tick: number): void {
    const { roomClock } = this.client.session;
    const sealedTick = this.source.newestTick;
    const arrivalTick = (roomClock.now() + roomClock.roundTripMs / 2) / this.simulation.config.frameLength;
    // An input that asks too early is only moved, but one that a bad estimate puts too far ahead is refused.
    const reachableTick = Math.floor(Math.min(arrivalTick + 1, sealedTick + this.welcome.inputLeadTicks / 2));
    this.askedTick = tick;
    this.client.inputs.read(this.simulation, tick, { wantedTick: Math.max(tick, reachableTick), sealedTick });
    this.guess();
    this.predictor.reconcile();
  }

  private guess(): void {
    const { guesses, predictor } = this;
    if (guesses.update(this.source.newestTick, this.welcome.inputsPerTick, predictor.tick)) predictor.doubt();
  }
}
