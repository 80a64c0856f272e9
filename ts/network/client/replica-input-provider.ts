import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { GameBuild, MatchStart } from '../../simulation/runner/input-provider.js';
import { TickClock } from '../../simulation/runner/tick-clock.js';
import { DeltaReceiver } from '../replication/delta-receiver.js';
import type { OpaqueCodecs } from '../replication/opaque.js';
import type { QueuedDelta } from './deltas/delta-queue.js';
import { DeltaSource } from './deltas/delta-source.js';
import { PredictionPlayer } from './deltas/prediction-player.js';
import { ConnectionError } from './link/connection-error.js';
import { OnlineProvider } from './online-provider.js';
import type { RelayConnection } from './relay-connection.js';
import { Playhead } from './timing/playhead.js';

export interface ReplicaInputProviderOptions {
  /** Fixes how long a tick is held back before it is shown, from 0 to 60. By default it adapts to the link. */
  readonly bufferTicks?: number;
  /** The same as the referee's, for the schema's opaque fields. */
  readonly codecs?: OpaqueCodecs;
}

export interface ReplicaStats {
  readonly bufferTicks: number;
  /** Worlds received whole: one on joining, and one for each gap since. */
  readonly snapshots: number;
  readonly refusedDeltas: number;
}

const MAX_BUFFER_TICKS = 60;
/** Signals that are older than this when they are delivered are `late`. */
const LATE_AFTER_MS = 500;

/** Plays in a refereed room: sends inputs, shows what the referee lets this slot see, and runs only predicted systems. */
export class ReplicaInputProvider extends OnlineProvider {
  /** @internal Looks for hidden reads outside development too. */
  checksReads = false;
  private readonly source: DeltaSource;
  private readonly playhead = new Playhead();
  private readonly inputClock = new TickClock();
  private receiver!: DeltaReceiver;
  private player: PredictionPlayer | undefined;
  private snapshots = 0;
  private refusedDeltas = 0;
  /** The tick that the game was last asked about. */
  private inputTick = 0;

  constructor(
    connection: RelayConnection,
    private readonly options: ReplicaInputProviderOptions = {},
  ) {
    super(connection);
    checkOptionKeys('A ReplicaInputProvider', options, { bufferTicks: true, codecs: true });
    const { bufferTicks = 0 } = options;
    if (!(bufferTicks >= 0 && bufferTicks <= MAX_BUFFER_TICKS))
      throw new RetickError(
        'BadValue',
        `bufferTicks must be from 0 to ${MAX_BUFFER_TICKS}; got ${bufferTicks}.`,
      );
    if (connection.session.options.spectator)
      throw new RetickError('BadValue', 'A replica holds a slot, so it cannot be a spectator.');
    this.client.source = this.source = new DeltaSource(this.client, options.bufferTicks);
  }

  get stats(): ReplicaStats {
    const { snapshots, refusedDeltas } = this;
    return { bufferTicks: this.source.buffer?.delayTicks ?? 0, snapshots, refusedDeltas };
  }

  override async open({ schema, config, dataHashes }: GameBuild): Promise<MatchStart> {
    const { fps, maxPlayers } = await this.join({ schema, config, dataHashes }, 'replica');
    return { config: { fps, maxPlayers }, roomData: this.client.roomData };
  }

  /** @internal */
  protected prepare(runner: ECSRunner): void {
    this.receiver = new DeltaReceiver(runner, { codecs: this.options.codecs });
    const checksReads = this.checksReads || runner.development;
    if (runner.Simulation.predictedSystems.length > 0)
      this.player = new PredictionPlayer(runner, this.receiver, this.client, this.source, checksReads);
    const { next } = this.source.queue;
    if (next && !this.apply(next, false)) throw this.connection.error as ConnectionError;
    this.player?.predictor.reconcile();
  }

  /** @internal */
  protected play(elapsedMs: number, maxTicks: number): void {
    this.playDue(elapsedMs, maxTicks);
    const isPlaying = this.client.live && this.snapshots > 0 && this.connection.state === 'connected';
    if (this.player) this.player.runFrame(elapsedMs, maxTicks, isPlaying);
    else if (isPlaying) this.readInputs(elapsedMs);
    this.source.endFrame();
  }

  private playDue(elapsedMs: number, maxTicks: number): void {
    const { queue, buffer } = this.source;
    const { simulation, playhead } = this;
    const { frameLength } = simulation.config;
    // What came before a gap is played at once, for the sake of its signals.
    while (queue.hasSnapshot && this.apply(queue.next as QueuedDelta, !queue.next?.isSnapshot));
    if (!buffer || this.snapshots === 0) return;

    playhead.follow(buffer.targetTick(this.connection.session.context.clock.now()), elapsedMs / frameLength);
    playhead.holdAt(Math.max(queue.heardTick, simulation.tick) + 1);
    const lastTick = Math.min(playhead.position, simulation.tick + maxTicks);
    const lateTick = playhead.position - LATE_AFTER_MS / frameLength;
    for (let next; (next = queue.next) && next.tick <= lastTick;) this.apply(next, next.tick < lateTick);
    simulation.interpolationFactor = Math.min(Math.max(playhead.position - simulation.tick, 0), 1);
  }

  /** Takes the next delta off the queue. False if it was refused, and the world is as it was. */
  private apply({ tick, bytes, isSnapshot, released = false }: QueuedDelta, late: boolean): boolean {
    const { player, receiver } = this;
    player?.predictor.lift();
    let commit;
    try {
      commit = receiver.prepare(bytes);
    } catch (error) {
      if (!(error instanceof RetickError)) throw error;
      this.refusedDeltas++;
      this.source.loseThread();
      // Another snapshot would fare no better.
      if (isSnapshot) this.connection.session.close(new ConnectionError('Malformed', error.message));
      return false;
    }
    this.source.queue.shift();
    if (isSnapshot) {
      this.snapshots++;
      this.playhead.reset();
    }
    const events = commit();
    this.client.inputs.forget((input) => {
      const isIncluded = input.fate === 'landed' && input.tick <= tick;
      if (isIncluded) player?.guesses.settle(input);
      return isIncluded;
    });
    player?.onDelta(isSnapshot, released);
    for (const event of events) receiver.announce(event, late, player?.predictor.signals.claim(event));
    return true;
  }

  /** With nothing to predict, each input takes the first tick that is open when it arrives. */
  private readInputs(elapsedMs: number): void {
    const { simulation, client } = this;
    const dueTicks = this.inputClock.ticksDue(elapsedMs, simulation.config.frameLength);
    for (let done = 0; done < dueTicks; done++) {
      this.inputTick = Math.max(this.inputTick, simulation.tick) + 1;
      client.inputs.read(simulation, this.inputTick, { wantedTick: 0, sealedTick: this.source.newestTick });
    }
  }
}
