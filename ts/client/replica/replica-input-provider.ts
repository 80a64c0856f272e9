import { RetickError } from '../../../bindings/errors.js';
import { checkOptionKeys } from '../../core/check-options.js';
import { Emitter, type Stream } from '../../core/events/emitter.js';
import {
  AbstractInputProvider,
  type ECSConfig,
  type ECSRunner,
  type MatchStart,
  type Schema,
  type Simulation,
} from '../../core/index.js';
import { TickClock } from '../../core/inputs/tick-clock.js';
import { DeltaReceiver } from '../../replication/delta-receiver.js';
import type { OpaqueCodecs } from '../../replication/opaque.js';
import { noticeToFrame } from '../frame-notice.js';
import { ConnectionError } from '../link/connection-error.js';
import type { RefusedInput } from '../match/match-client.js';
import type { RelayConnection } from '../relay-connection.js';
import { Playhead } from '../timing/playhead.js';
import type { QueuedDelta } from './delta-queue.js';
import { ReplicaClient } from './replica-client.js';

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

/** Plays in a refereed room without simulating: sends inputs, and shows what the referee lets this slot see. */
export class ReplicaInputProvider extends AbstractInputProvider {
  readonly onInputRefused: Stream<RefusedInput> = new Emitter();

  private readonly playhead = new Playhead();
  private readonly inputClock = new TickClock();
  private client?: ReplicaClient;
  private receiver!: DeltaReceiver;
  private snapshots = 0;
  private refusedDeltas = 0;
  private lastFrameMs = Infinity;

  constructor(
    readonly connection: RelayConnection,
    private readonly options: ReplicaInputProviderOptions = {},
  ) {
    super();
    checkOptionKeys('A ReplicaInputProvider', options, { bufferTicks: true, codecs: true });
    const { bufferTicks = 0 } = options;
    if (!(bufferTicks >= 0 && bufferTicks <= MAX_BUFFER_TICKS))
      throw new RetickError(
        'BadValue',
        `bufferTicks must be from 0 to ${MAX_BUFFER_TICKS}; got ${bufferTicks}.`,
      );
    if (connection.session.options.spectator)
      throw new RetickError('BadValue', 'A replica holds a slot, so it cannot be a spectator.');
  }

  get playerSlot(): number {
    return this.connection.playerSlot;
  }

  get stats(): ReplicaStats {
    const { snapshots, refusedDeltas } = this;
    return { bufferTicks: this.client?.buffer?.delayTicks ?? 0, snapshots, refusedDeltas };
  }

  override async open({ schema, config }: { schema: Schema; config: ECSConfig }): Promise<MatchStart> {
    const { gameVersion, maxEntities, shards } = config;
    const { session } = this.connection;
    const refusals = this.onInputRefused as Emitter<RefusedInput>;
    this.client = new ReplicaClient(session, schema.inputs, this.options.bufferTicks, refusals);
    session.open({ schemaHash: schema.hash, gameVersion, maxEntities, shards }, this.client, {
      role: 'replica',
    });
    const { fps, maxPlayers } = await this.client.joined;
    return { config: { fps, maxPlayers } };
  }

  override attach(simulation: Simulation, runner: ECSRunner): void {
    super.attach(simulation, runner);
    this.receiver = new DeltaReceiver(runner, this.options);
    const { next } = (this.client as ReplicaClient).queue;
    if (next && !this.apply(next, false)) throw this.connection.error as ConnectionError;
    noticeToFrame(runner);
  }

  update(elapsedMs: number): void {
    this.runFrame(elapsedMs, Infinity);
  }

  /** Shows up to `ticks` of the ticks that are due. */
  step(ticks: number): void {
    this.runFrame(Math.max(0, this.connection.session.context.clock.now() - this.lastFrameMs), ticks);
  }

  override close(): void {
    // A provider that was refused a connection in use must not end it for the runner that has it.
    if (this.client && this.connection.session.isReadBy(this.client)) this.connection.close();
    super.close();
  }

  private runFrame(elapsedMs: number, maxTicks: number): void {
    const { client } = this;
    const { session } = this.connection;
    if (!client) return;
    if (this.lastFrameMs === Infinity && session.options.autoReady !== false) session.setReady(true);
    this.lastFrameMs = session.context.clock.now();
    this.playDue(client, elapsedMs, maxTicks);
    this.readInputs(client, elapsedMs);
    client.endFrame();
  }

  private playDue({ queue, buffer }: ReplicaClient, elapsedMs: number, maxTicks: number): void {
    const { simulation, playhead } = this;
    const { frameLength } = simulation.config;
    // What came before a gap is played at once, for the sake of its signals.
    while (queue.hasSnapshot && this.apply(queue.next as QueuedDelta, !queue.next?.isSnapshot));
    if (!buffer || this.snapshots === 0) return;

    playhead.follow(buffer.targetTick(this.lastFrameMs), elapsedMs / frameLength);
    playhead.holdAt(Math.max(queue.heardTick, simulation.tick) + 1);
    const lastTick = Math.min(playhead.position, simulation.tick + maxTicks);
    const lateTick = playhead.position - LATE_AFTER_MS / frameLength;
    for (let next; (next = queue.next) && next.tick <= lastTick;) this.apply(next, next.tick < lateTick);
    simulation.interpolationFactor = Math.min(Math.max(playhead.position - simulation.tick, 0), 1);
  }

  /** Takes the next delta off the queue. False if it was refused, and the world is as it was. */
  private apply({ bytes, isSnapshot }: QueuedDelta, late: boolean): boolean {
    const client = this.client as ReplicaClient;
    let commit;
    try {
      commit = this.receiver.prepare(bytes, late);
    } catch (error) {
      if (!(error instanceof RetickError)) throw error;
      this.refusedDeltas++;
      client.loseThread();
      // Another snapshot would fare no better.
      if (isSnapshot) this.connection.session.close(new ConnectionError('Malformed', error.message));
      return false;
    }
    client.queue.shift();
    if (isSnapshot) {
      this.snapshots++;
      this.playhead.reset();
    }
    commit();
    return true;
  }

  private readInputs({ inputs, live }: ReplicaClient, elapsedMs: number): void {
    const { simulation } = this;
    if (!live || this.snapshots === 0 || this.connection.state !== 'connected') return;
    const dueTicks = this.inputClock.ticksDue(elapsedMs, simulation.config.frameLength);
    for (let done = 0; done < dueTicks && !inputs.full; done++)
      inputs.read(simulation.tick + 1, (tick, sink) => simulation.drainInputs(tick, sink));
  }
}
