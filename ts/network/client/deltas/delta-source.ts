import {
  newItems,
  ProtocolError,
  type RelayMessage,
  type Transfer,
  unpack,
  type Welcome,
} from '../../protocol/index.js';
import { type ReplicaUpdate, replicaUpdates, snapshotRequest } from '../../protocol/replica-messages.js';
import type { MatchClient, Source } from '../match-client.js';
import { DeltaQueue } from './delta-queue.js';
import { JitterBuffer } from './jitter-buffer.js';

/** Keeps a replica's queue of deltas in step with the referee, across paths and sockets. */
export class DeltaSource implements Source {
  readonly queue = new DeltaQueue();
  /** It holds none of the log, but must not be let into another match under the same code. */
  readonly heldTick = 0;
  received = 0;
  buffer: JitterBuffer | undefined;
  /** The tick of the newest delta that has come. */
  newestTick = 0;

  private requestId = 0;
  /** The deltas cannot be followed, and the next frame asks for a snapshot. */
  private lost = false;

  constructor(
    private readonly client: MatchClient,
    private readonly delayTicks: number | undefined,
  ) {}

  onMessage(message: RelayMessage): void {
    if (message.type === 'Welcome') this.onWelcome(message);
    if (message.type !== 'Extension' || message.channel !== 'replica') return;
    const { start, updates } = replicaUpdates.decode(message.data);
    for (const update of newItems(this.received, start, updates) ?? []) {
      this.received++;
      this.onUpdate(update);
    }
  }

  onTransfer(transfer: Transfer): void {
    const { awaitedTick } = this.queue;
    this.client.session.context.downloads.forgetState();
    if (awaitedTick === undefined) return;
    if (transfer.kind !== 'state' || transfer.tick !== awaitedTick)
      throw new ProtocolError(`A ${transfer.kind} transfer for tick ${transfer.tick} came unannounced`);
    this.queue.supplySnapshot(unpack(transfer));
    this.client.finishJoining();
  }

  /** Drops what is queued, and starts again from a snapshot. */
  loseThread(): void {
    this.queue.clear();
    this.lost = true;
  }

  endFrame(): void {
    if (this.lost && this.client.live) this.requestSnapshot();
  }

  private onWelcome(welcome: Welcome): void {
    const { resumed, joinTick, lobby, firstTick, roomTimeMs = -1, fps } = welcome;
    this.received = 0;
    this.buffer ??= new JitterBuffer(1000 / fps, this.delayTicks);
    this.client.takeSeat(welcome);
    if (!resumed) this.queue.clear(joinTick - 1);
    this.requestSnapshot();
    // A match that has yet to begin has no snapshot to wait for.
    if (lobby || (firstTick !== undefined && roomTimeMs < (firstTick * 1000) / fps))
      this.client.finishJoining();
  }

  private requestSnapshot(): void {
    this.lost = false;
    this.queue.giveUpSnapshot();
    this.client.send(snapshotRequest.encode({ id: ++this.requestId, heardTick: this.queue.heardTick }));
  }

  private onUpdate({ requestId, lastSeq, includedSeq, released, tick, delta }: ReplicaUpdate): void {
    const { client, buffer, queue } = this;
    if (!client.welcome || !buffer) throw new ProtocolError('A delta came before the welcome');
    client.inputs.onAcknowledged(lastSeq);
    for (const { seq, type, fate } of client.inputs.inputs)
      if (fate === 'open' && seq <= includedSeq) client.inputs.onLanded({ seq, type, tick });
    if (released) client.inputs.onReleased();
    this.newestTick = tick;
    if (this.lost || requestId !== this.requestId) return;
    const isSnapshot = delta.length === 0;
    buffer.noteArrival(tick, client.session.context.clock.now(), isSnapshot);
    if (isSnapshot) queue.awaitSnapshot(tick);
    else queue.push({ tick, bytes: delta, isSnapshot, released });
    if (queue.isOverfull(client.welcome.fps)) this.loseThread();
  }
}
