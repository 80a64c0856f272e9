import type { InputSchema } from '../../../schema/model.js';
import type { Emitter } from '../../core/events/emitter.js';
import {
  type Chunk,
  type LogPosition,
  ProtocolError,
  type RelayMessage,
  TransferReceiver,
  unpack,
  type Welcome,
} from '../../protocol/index.js';
import { type ReplicaUpdate, replicaUpdate, snapshotRequest } from '../../protocol/replica-messages.js';
import type { ConnectionError } from '../link/connection-error.js';
import { InputSender } from '../match/input-sender.js';
import type { RefusedInput } from '../match/match-client.js';
import { DOWNLOAD_LIMITS } from '../match/sync-receiver.js';
import type { RoomSession, SessionReader } from '../room-session.js';
import { DeltaQueue, type QueuedDelta } from './delta-queue.js';
import { JitterBuffer } from './jitter-buffer.js';
import { ReplicaInputs } from './replica-inputs.js';

/** A replica's side of the conversation. It works whether or not frames are running. */
export class ReplicaClient implements SessionReader {
  readonly queue = new DeltaQueue();
  readonly inputs: ReplicaInputs;
  /** Resolves with the first snapshot, or with the welcome to a match that has yet to begin. */
  readonly joined: Promise<Welcome>;
  welcome: Welcome | undefined;
  buffer: JitterBuffer | undefined;
  /** Whether there is a socket in the room. */
  live = false;

  private readonly sender: InputSender;
  private readonly transfers = new TransferReceiver(DOWNLOAD_LIMITS);
  private settleJoin!: { resolve(welcome: Welcome): void; reject(error: ConnectionError): void };
  private requestId = 0;
  /** The deltas cannot be followed, and the next frame asks for a snapshot. */
  private lost = false;
  private announcedTick: number | undefined;

  constructor(
    private readonly session: RoomSession,
    inputs: readonly InputSchema[],
    private readonly delayTicks: number | undefined,
    private readonly onRefused: Emitter<RefusedInput>,
  ) {
    this.inputs = new ReplicaInputs(inputs);
    this.sender = new InputSender(session.context.clock, (message) => session.link.send(message));
    this.joined = new Promise((resolve, reject) => (this.settleJoin = { resolve, reject }));
  }

  /** It holds none of the log, but must not be let into another match under the same code. */
  position(): LogPosition | undefined {
    const { welcome } = this;
    return welcome && { matchId: welcome.matchId, epoch: welcome.epoch, sealedTick: 0 };
  }

  onInterrupted(): void {
    this.live = false;
  }

  onClosed(error: ConnectionError): void {
    this.live = false;
    this.settleJoin.reject(error);
  }

  onMessage(message: RelayMessage): void {
    if (message.type === 'Welcome') this.onWelcome(message);
    if (message.type === 'Chunk') this.onChunk(message);
    if (message.type === 'Extension' && message.channel === 'replica')
      this.onUpdate(replicaUpdate.decode(message.data));
    if (message.type !== 'InputRefused') return;
    const { seq, reason } = message;
    const input = this.inputs.refuse(seq);
    if (input) this.onRefused.emit({ type: input.type, seq, reason });
  }

  /** Drops what is queued, and starts again from a snapshot. */
  loseThread(): void {
    this.queue.clear();
    this.lost = true;
  }

  endFrame(): void {
    if (!this.live) return;
    if (this.lost) this.requestSnapshot();
    this.sender.endFrame(this.inputs.takeUnsent());
  }

  private onWelcome(welcome: Welcome): void {
    this.welcome = welcome;
    this.live = true;
    this.buffer ??= new JitterBuffer(1000 / welcome.fps, this.delayTicks);
    this.inputs.takeSeat(welcome);
    if (!welcome.resumed) this.queue.clear(welcome.joinTick - 1);
    this.requestSnapshot();
    const { lobby, firstTick, roomTimeMs = -1, fps } = welcome;
    if (lobby || (firstTick !== undefined && roomTimeMs < (firstTick * 1000) / fps))
      this.settleJoin.resolve(welcome);
  }

  private requestSnapshot(): void {
    this.lost = false;
    this.announcedTick = undefined;
    this.session.link.send(snapshotRequest.encode({ id: ++this.requestId, heardTick: this.queue.heardTick }));
  }

  private onUpdate({ requestId, lastSeq, released, tick, delta }: ReplicaUpdate): void {
    this.inputs.acknowledge(lastSeq, released);
    if (this.lost || requestId !== this.requestId) return;
    if (delta.length === 0) this.announcedTick = tick;
    else this.enqueue({ tick, bytes: delta, isSnapshot: false });
  }

  private onChunk(chunk: Chunk): void {
    const transfer = this.transfers.push(chunk);
    if (!transfer || this.lost || this.announcedTick === undefined) return;
    if (transfer.kind !== 'state' || transfer.tick !== this.announcedTick)
      throw new ProtocolError(`A ${transfer.kind} transfer for tick ${transfer.tick} came unannounced`);
    this.announcedTick = undefined;
    this.enqueue({ tick: transfer.tick, bytes: unpack(transfer), isSnapshot: true });
    this.settleJoin.resolve(this.welcome as Welcome);
  }

  private enqueue(delta: QueuedDelta): void {
    const { welcome, buffer, queue } = this;
    if (!welcome || !buffer) throw new ProtocolError('A delta came before the welcome');
    buffer.noteArrival(delta.tick, this.session.context.clock.now(), delta.isSnapshot);
    queue.push(delta);
    if (queue.isOverfull(welcome.fps)) this.loseThread();
  }
}
