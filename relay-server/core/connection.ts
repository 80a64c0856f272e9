import {
  type Chunk,
  chunksOf,
  type ClientMessage,
  closeCodeOf,
  type CloseReason,
  closeReasonOf,
  decodeClientMessage,
  encodeRelayMessage,
  MAX_MESSAGE_BYTES,
  ProtocolError,
  ProtocolVersionError,
  type RelayMessage,
  type Socket,
  type SocketListener,
  type Transfer,
  type TransferKind,
  TransferReceiver,
} from '../../ts/protocol/index.js';
import type { Link, LinkHandler, RoomEnvironment } from '../room/environment.js';
import { describeError, type LogLevel } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { TokenBucket } from '../support/token-bucket.js';
import type { AddressLimits } from './address-limits.js';

/** A link that stalls delivers all it held at once, so a burst may be this many seconds' worth. */
const BURST_SECONDS = 10;
const ROUTINE_REASONS: readonly CloseReason[] = ['Left', 'Replaced', 'Redirected', 'Matched', 'RoomClosed'];

/** What the transport knows about the other end. */
export interface Peer {
  readonly address: string;
  /** Those of the WebSocket upgrade request, with names in lower case. */
  readonly headers?: Readonly<Record<string, string | string[] | undefined>>;
}

/** One client's socket: decodes what comes, and holds it to the limits whichever room it is in. */
export class Connection implements Link, SocketListener {
  handler: LinkHandler = { onMessage: () => undefined };
  closed = false;
  /** Set once a room or a queue has taken it. */
  admitted = false;

  private readonly openedAtMs: number;
  private heardAtMs: number;
  private nudged = false;
  private readonly messageRate: TokenBucket;
  private readonly byteRate: TokenBucket;
  /** The size of a transfer that may still be in the send buffer. */
  private transferAllowanceBytes = 0;
  private readonly uploads = new Map<TransferKind, TransferReceiver>();
  private uploadAllowanceBytes = 0;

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
  }

  get address(): string {
    return this.peer.address;
  }

  get congested(): boolean {
    const { limits, clock } = this.env;
    const unread = this.transferAllowanceBytes > 0 && this.socket.bufferedBytes > limits.sendBufferBytes / 2;
    return unread || !this.addresses.mayDownload(this.address, clock.now());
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

  sendTransfers(transfers: readonly Transfer[], workBytes = 0): void {
    const bytes = transfers.reduce((sum, transfer) => sum + transfer.packed.length, 0);
    this.addresses.download(this.address, bytes + workBytes, this.env.clock.now());
    this.transferAllowanceBytes = Math.max(this.transferAllowanceBytes, bytes);
    for (const chunk of transfers.flatMap(chunksOf)) this.send(chunk);
  }

  expectTransfer(kind: TransferKind): void {
    const { checkpointBytes, unpackedCheckpointBytes } = this.env.limits;
    this.uploadAllowanceBytes = checkpointBytes;
    if (this.uploads.has(kind)) return;
    this.uploads.set(
      kind,
      new TransferReceiver({ packedBytes: checkpointBytes, unpackedBytes: unpackedCheckpointBytes }),
    );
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
    const { clock, counters, limits } = this.env;
    const nowMs = (this.heardAtMs = clock.now());
    this.nudged = false;
    counters.messagesReceived++;
    counters.bytesReceived += bytes.length;
    try {
      if (bytes.length > MAX_MESSAGE_BYTES)
        throw new ProtocolError(`A message is over ${MAX_MESSAGE_BYTES} bytes`);
      const message = decodeClientMessage(bytes);
      const invited = message.type === 'Chunk' && (this.uploadAllowanceBytes -= message.data.length) >= 0;
      if (!this.messageRate.take(weightOf(message), nowMs)) {
        throw new Refusal(
          'Flooding',
          `The limit is ${limits.messagesPerSecond} messages and inputs a second.`,
        );
      }
      if (!invited && !this.byteRate.take(bytes.length, nowMs)) {
        throw new Refusal('Flooding', `The limit is ${limits.bytesPerSecond} bytes a second.`);
      }
      if (message.type === 'Chunk') this.onChunk(message);
      else this.handler.onMessage(message);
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
    const { bufferedBytes } = this.socket;
    if (bufferedBytes === 0) this.transferAllowanceBytes = 0;
    if (bufferedBytes > sendBufferBytes + this.transferAllowanceBytes) {
      this.close('TooSlow', `Over ${sendBufferBytes} bytes are waiting for the client to read them.`);
    } else if (!this.admitted && nowMs - this.openedAtMs >= handshakeMs) {
      this.close('Idle', `The handshake took over ${handshakeMs} ms.`);
    } else if (nowMs - this.heardAtMs >= idleMs) {
      this.close('Idle', `The client sent nothing for ${idleMs} ms.`);
    } else if (nowMs - this.heardAtMs >= idleMs / 3 && !this.nudged) {
      this.nudged = true;
      this.send({ type: 'Nudge' });
    }
  }

  private onChunk(chunk: Chunk): void {
    const { limits, log } = this.env;
    const { kind, packedBytes, unpackedBytes } = chunk;
    const receiver = this.uploads.get(kind);
    if (!receiver) return;
    if (packedBytes > limits.checkpointBytes || unpackedBytes > limits.unpackedCheckpointBytes) {
      // A game whose state has outgrown the limit is not the player's fault, so the match goes on.
      this.uploads.delete(kind);
      log('warn', 'upload too large', { address: this.address, kind, packedBytes, unpackedBytes });
      return;
    }
    const transfer = receiver.push(chunk);
    if (!transfer) return;
    this.uploads.delete(kind);
    this.handler.onTransfer?.(transfer);
  }

  private end(reason: CloseReason | undefined): void {
    this.closed = true;
    this.uploads.clear();
    this.onGone(this);
    this.handler.onClose?.(reason);
  }
}

/** Batching inputs saves a client messages, but not the relay the work of judging each. */
function weightOf(message: ClientMessage): number {
  return message.type === 'Inputs' ? Math.max(1, message.inputs.length) : 1;
}
