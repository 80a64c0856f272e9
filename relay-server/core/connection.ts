import {
  BulkSender,
  type Chunk,
  type ClientMessage,
  closeCodeOf,
  type CloseReason,
  closeReasonOf,
  type Datagram,
  decodeClientMessage,
  encodeRelayMessage,
  MAX_MESSAGE_BYTES,
  ProtocolError,
  ProtocolVersionError,
  type RelayMessage,
  type Socket,
  type SocketListener,
  TokenBucket,
  type Transfer,
  type TransferKind,
  TransferReceiver,
} from '../../ts/network/protocol/index.js';
import type { Identity } from '../hooks.js';
import {
  type GuestRequest,
  type Link,
  type LinkHandler,
  type RoomEnvironment,
  type TransferOptions,
  uploadLimits,
} from '../room/environment.js';
import { describeError, type LogLevel } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import type { Task } from '../support/task.js';
import { type Authenticate, identify } from './authentication.js';
import type { AddressLimits } from './address-limits.js';
import { DatagramEnd } from './datagram-end.js';

/** A link that stalls delivers all it held at once, so a burst may be this many seconds' worth. */
const BURST_SECONDS = 10;
/** An upload of a room's data that keeps this pace does not count against the handshake's time. */
const SLOWEST_UPLOAD_BYTES_PER_MS = 8;
const ROUTINE_REASONS: readonly CloseReason[] = ['Left', 'Replaced', 'Redirected', 'Matched', 'RoomClosed'];

/** What the transport knows about the other end. */
export interface Peer {
  readonly address: string;
  /** Those of the WebSocket upgrade request, with names in lower case. */
  readonly headers?: Readonly<Record<string, string | string[] | undefined>>;
}

/** One client's socket and lane: decodes what comes, and holds it to the limits whichever room it is in. */
export class Connection implements Link, SocketListener {
  handler: LinkHandler = { onMessage: () => undefined };
  closed = false;
  /** Set once a room or a queue has taken it. */
  admitted = false;
  authenticate: Authenticate | undefined;

  private readonly openedAtMs: number;
  private heardAtMs: number;
  private nudged = false;
  private readonly messageRate: TokenBucket;
  private readonly byteRate: TokenBucket;
  private readonly bulk: BulkSender;
  private readonly uploads = new Map<TransferKind, TransferReceiver>();
  private uploadAllowanceBytes = 0;
  private uploadedMs = 0;
  private datagrams: DatagramEnd | undefined;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly socket: Socket,
    readonly peer: Peer,
    private readonly addresses: AddressLimits,
    private readonly onGone: (connection: Connection) => void,
  ) {
    const { messagesPerSecond, bytesPerSecond } = env.limits;
    const nowMs = (this.openedAtMs = this.heardAtMs = env.clock.now());
    this.messageRate = new TokenBucket(messagesPerSecond, messagesPerSecond * BURST_SECONDS, nowMs);
    this.byteRate = new TokenBucket(bytesPerSecond, bytesPerSecond * BURST_SECONDS, nowMs);
    this.bulk = new BulkSender(env.clock, (chunk) => this.send(chunk));
  }

  get address(): string {
    return this.peer.address;
  }

  get congested(): boolean {
    return this.bulk.busy || !this.addresses.mayDownload(this.address, this.env.clock.now());
  }

  get offersLane(): boolean {
    return this.socket.openLane !== undefined;
  }

  /** What follows a transfer counts on it, and so must not overtake it. */
  get onDatagrams(): boolean {
    return this.datagrams !== undefined && this.datagrams.wanted && !this.bulk.busy;
  }

  *identify(request: GuestRequest): Task<Identity | undefined> {
    this.addresses.join(this.address, this.env.clock.now());
    return yield* identify(this.authenticate, { ...this.peer, ...request, role: 'player' }, this.env.log);
  }

  send(message: RelayMessage): void {
    this.sendEncoded(encodeRelayMessage(message));
  }

  sendEncoded(bytes: Uint8Array): void {
    if (this.closed) return;
    this.env.counters.messagesSent++;
    this.env.counters.bytesSent += bytes.length;
    this.socket.send(bytes);
  }

  sendDatagram(messages: readonly Uint8Array[]): boolean {
    return this.datagrams?.send({ acknowledged: this.handler.lastSeq?.() ?? 0, messages }) ?? false;
  }

  sendTransfer(
    transfer: Transfer,
    { heldBytes = 0, workBytes = 0, onDelivered }: TransferOptions = {},
  ): void {
    const bytes = Math.max(0, transfer.packed.length - heldBytes) + workBytes;
    this.addresses.download(this.address, bytes, this.env.clock.now());
    this.bulk.queue(transfer, heldBytes, onDelivered);
  }

  cancelTransfers(...kinds: TransferKind[]): void {
    this.bulk.cancel(...kinds);
  }

  expectTransfer(kind: TransferKind, receiver?: TransferReceiver): void {
    const limits = uploadLimits(this.env.limits, kind);
    this.uploadAllowanceBytes = limits.packedBytes;
    this.uploads.set(kind, receiver ?? this.uploads.get(kind) ?? new TransferReceiver(limits));
  }

  declineTransfer(kind: TransferKind): void {
    this.uploads.delete(kind);
  }

  close(reason: CloseReason, message: string): void {
    if (this.closed) return;
    const { counters, log } = this.env;
    this.send({ type: 'Closing', reason, message });
    this.socket.close(closeCodeOf(reason), reason);
    counters.closes.set(reason, (counters.closes.get(reason) ?? 0) + 1);
    const level: LogLevel = ROUTINE_REASONS.includes(reason) ? 'debug' : 'info';
    log(level, 'connection closed', { address: this.address, reason, message });
    this.end(reason);
  }

  /** Closes with the reason that an error stands for. */
  fail(error: unknown): void {
    if (error instanceof Refusal) return this.close(error.reason, error.message);
    if (error instanceof ProtocolVersionError) return this.close('ProtocolMismatch', `${error.message}.`);
    if (error instanceof ProtocolError) return this.close('Malformed', `${error.message}.`);
    this.env.log('error', 'connection failed', { address: this.address, error: describeError(error) });
    this.close('Unavailable', 'The relay met an error.');
  }

  onMessage(bytes: Uint8Array): void {
    if (this.closed) return;
    const { clock, counters } = this.env;
    this.heardAtMs = clock.now();
    this.nudged = false;
    counters.messagesReceived++;
    counters.bytesReceived += bytes.length;
    try {
      if (bytes.length > MAX_MESSAGE_BYTES)
        throw new ProtocolError(`A message is over ${MAX_MESSAGE_BYTES} bytes`);
      const message = decodeClientMessage(bytes);
      // What the relay has asked for is limited by its asking.
      if (message.type === 'ChunkReceipt') return this.bulk.onAcknowledged(message.declined);
      const invited = message.type === 'Chunk' && (this.uploadAllowanceBytes -= bytes.length) >= 0;
      if (!invited)
        this.charge(message.type === 'Inputs' ? Math.max(1, message.inputs.length) : 1, bytes.length);
      this.route(message);
    } catch (error) {
      this.fail(error);
    }
  }

  onClose(code: number): void {
    if (!this.closed) this.end(closeReasonOf(code) === 'Left' ? 'Left' : undefined);
  }

  /** Run a few times a second. Checking here keeps `send` cheap, and keeps closes out of a room's loops. */
  sweep(nowMs: number): void {
    const { sendBufferBytes, handshakeMs, idleMs } = this.env.limits;
    if (this.socket.bufferedBytes > sendBufferBytes + this.bulk.bytesInFlight) {
      this.close('TooSlow', `Over ${sendBufferBytes} bytes are waiting for the client to read them.`);
    } else if (!this.admitted && nowMs - this.openedAtMs >= handshakeMs + this.uploadedMs) {
      this.close('Idle', `The handshake took over ${handshakeMs} ms.`);
    } else if (nowMs - this.heardAtMs >= idleMs) {
      this.close('Idle', `The client sent nothing for ${idleMs} ms.`);
    } else if (nowMs - this.heardAtMs >= idleMs / 3 && !this.nudged) {
      this.nudged = true;
      this.send({ type: 'Nudge' });
    }
  }

  /** Batching inputs saves a client messages, but not the relay the work of judging each, so each counts as one. */
  private charge(messages: number, bytes: number): void {
    const { limits, clock } = this.env;
    if (!this.messageRate.take(messages, clock.now()))
      throw new Refusal('Flooding', `The limit is ${limits.messagesPerSecond} messages and inputs a second.`);
    if (!this.byteRate.take(bytes, clock.now()))
      throw new Refusal('Flooding', `The limit is ${limits.bytesPerSecond} bytes a second.`);
  }

  private route(message: Exclude<ClientMessage, { type: 'ChunkReceipt' }>): void {
    if (message.type === 'Chunk') return this.onChunk(message);
    if (message.type === 'LaneSignal') return this.laneEnd()?.onSignal(message);
    if (message.type === 'Heartbeat' && this.datagrams) this.datagrams.wanted = false;
    this.handler.onMessage(message, this.answerOnSocket);
  }

  /** Only a member of a room gets a lane, so whatever guards the room guards this too. */
  private laneEnd(): DatagramEnd | undefined {
    if (!this.handler.lastSeq || !this.offersLane) return undefined;
    return (this.datagrams ??= new DatagramEnd(this.env, this.socket, {
      signal: (message) => this.send(message),
      onDatagram: (datagram) => this.onDatagram(datagram),
      fail: (error) => this.fail(error),
    }));
  }

  private onDatagram({ acknowledged, messages }: Datagram): void {
    if (messages.length !== 1) throw new ProtocolError("A client's datagram holds one message");
    const message = decodeClientMessage(messages[0]);
    this.handler.onAcknowledged?.(acknowledged);
    if (message.type === 'Ping') return this.handler.onMessage(message, this.answerOnLane);
    if (message.type !== 'Inputs' && message.type !== 'Heartbeat')
      throw new ProtocolError(`${message.type} may not come in a datagram`);
    if (message.type === 'Inputs') {
      // Only what the room will judge counts: the client cannot know which are repeats, or have overtaken others.
      let nextSeq = (this.handler.lastSeq?.() ?? 0) + 1;
      for (const { seq, payload } of message.inputs) {
        if (seq !== nextSeq) continue;
        this.charge(1, payload.length);
        nextSeq++;
      }
    }
    (this.datagrams as DatagramEnd).wanted = true;
    this.handler.onMessage(message, this.answerOnLane);
  }

  private readonly answerOnSocket = (message: RelayMessage): void => this.send(message);

  private readonly answerOnLane = (message: RelayMessage): void =>
    void this.sendDatagram([encodeRelayMessage(message)]);

  private onChunk(chunk: Chunk): void {
    const { limits, log } = this.env;
    const { kind, packedBytes, unpackedBytes } = chunk;
    // The rest of an upload that was declined may still be on its way when the next is asked for.
    const isStale = chunk.offset > 0 && this.uploads.get(kind)?.heldBytes === 0;
    const receiver = isStale ? undefined : this.uploads.get(kind);
    const most = uploadLimits(limits, kind);
    const tooLarge = packedBytes > most.packedBytes || unpackedBytes > most.unpackedBytes;
    this.send({ type: 'ChunkReceipt', declined: !receiver || tooLarge });
    if (!receiver) return;
    if (tooLarge) {
      // A game whose state has outgrown the limit is not the player's fault, so the match goes on.
      this.uploads.delete(kind);
      log('warn', 'upload too large', { address: this.address, kind, packedBytes, unpackedBytes });
      return this.handler.onTooLarge?.(chunk);
    }
    const transfer = receiver.push(chunk);
    if (kind === 'data') this.uploadedMs = receiver.heldBytes / SLOWEST_UPLOAD_BYTES_PER_MS;
    if (!transfer) return;
    this.uploads.delete(kind);
    receiver.clear();
    this.handler.onTransfer?.(transfer);
  }

  private end(reason: CloseReason | undefined): void {
    this.closed = true;
    this.uploads.clear();
    this.datagrams?.close();
    this.onGone(this);
    this.handler.onClose?.(reason);
  }
}
