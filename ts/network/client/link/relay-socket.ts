import {
  BulkSender,
  type Chunk,
  type ClientMessage,
  closeReasonOf,
  type Datagram,
  decodeRelayMessage,
  encodeClientMessage,
  type Paths,
  ProtocolError,
  type RelayMessage,
  type Socket,
  type Timer,
  type Transfer,
  type Welcome,
} from '../../protocol/index.js';
import { ConnectionError } from './connection-error.js';
import { DatagramPath } from './datagram-path.js';
import { DelayLine } from './delay-line.js';
import { addedDelayMs, isLost, type SocketContext } from './socket-context.js';

/** What reads the relay's messages. Each method may throw a `ProtocolError`, which ends the socket. */
export interface RelayReader {
  /** Every message but those that the link deals with itself. */
  onMessage(message: RelayMessage): void;
  onTransfer(transfer: Transfer): void;
  /** The last input that the relay has dealt with, from a datagram. */
  onAcknowledged(lastSeq: number): void;
  /** How much has come of the relay's stream, for the next datagram to say. */
  received(): number;
}

export interface SocketOwner extends RelayReader {
  onOpen(): void;
  /** A transfer has moved on, in either direction. */
  onProgress(): void;
  onLost(error: ConnectionError): void;
}

/** A close code that says nothing: the relay holds the seat, as after any lost connection. */
export const ABANDONED_CODE = 3000;

const PING_INTERVAL_MS = 500;
/** The first pings come faster, so that the clock has settled within a second. */
const FIRST_PINGS = 6;
const FIRST_PING_INTERVAL_MS = 100;
/** A socket is dead when it takes this long to open or first speak, falls silent, or answers no ping. */
const OPEN_TIMEOUT_MS = 5000;
const SILENCE_TIMEOUT_MS = 2500;
const PONG_TIMEOUT_MS = 8000;
/** About what TCP needs to notice a lost packet, before the round trip that brings it again. */
const RETRANSMIT_AFTER_MS = 50;

/** One socket to one relay, and the lane beside it: encodes and decodes, pings, and notices when the other end is gone. */
export class RelaySocket implements Paths {
  /** Until the relay has admitted us it may be busy with a ticket or a take-over, and gets more time. */
  admitted = false;
  /** The first message is out, and nothing has come back. */
  unanswered = false;
  fellSilent = false;
  /** Whether the last bundle or delta came in a datagram. */
  playsOnDatagrams = false;
  readonly uploads: BulkSender;
  private readonly socket: Socket;
  private readonly outgoing: DelayLine;
  private readonly incoming: DelayLine;
  private datagrams: DatagramPath | undefined;
  private timer: Timer;
  private ended = false;
  private pingsSent = 0;
  private lastPingAtMs = Infinity;
  // Counted in timer periods and not read from the clock: a page that wakes runs its timers before its messages.
  private silentMs = 0;
  private noPongMs = 0;

  constructor(
    private readonly url: string,
    private readonly context: SocketContext,
    private readonly owner: SocketOwner,
  ) {
    this.outgoing = new DelayLine(context.clock);
    this.incoming = new DelayLine(context.clock);
    this.uploads = new BulkSender(context.clock, (chunk) => this.send(chunk));
    this.timer = context.clock.schedule(() => this.giveUp('it did not open in time'), OPEN_TIMEOUT_MS);
    this.socket = context.transport.connect(url, {
      onOpen: () => this.opened(),
      onMessage: (bytes) => this.arrive(() => this.receive(bytes)),
      onClose: (code, reason) => this.arrive(() => this.closed(code, reason)),
    });
  }

  get onDatagrams(): boolean {
    return this.datagrams?.works ?? false;
  }

  get loss(): number {
    return this.datagrams?.loss ?? 0;
  }

  send(message: ClientMessage): void {
    this.sendEncoded(encodeClientMessage(message));
  }

  sendEncoded(bytes: Uint8Array): void {
    if (this.ended) return;
    this.context.traffic.messagesSent++;
    this.context.traffic.bytesSent += bytes.length;
    this.outgoing.push(this.delayMs(), () => this.socket.send(bytes));
  }

  sendDatagram(messages: readonly Uint8Array[]): boolean {
    return this.datagrams?.send({ acknowledged: this.owner.received(), messages }) ?? false;
  }

  /** Ends the socket without telling its owner. */
  close(code: number): void {
    if (this.ended) return;
    this.ended = true;
    this.timer.cancel();
    this.outgoing.clear();
    this.incoming.clear();
    this.datagrams?.close();
    this.context.downloads.progress = undefined;
    this.socket.close(code, '');
  }

  private delayMs(): number {
    const { context } = this;
    return addedDelayMs(context) + (isLost(context) ? RETRANSMIT_AFTER_MS + context.conditions.latencyMs : 0);
  }

  private arrive(action: () => void): void {
    if (!this.ended) this.incoming.push(this.delayMs(), action);
  }

  private opened(): void {
    if (this.ended) return;
    this.unanswered = true;
    this.owner.onOpen();
    this.ping();
  }

  private receive(bytes: Uint8Array): void {
    this.context.traffic.messagesReceived++;
    this.context.traffic.bytesReceived += bytes.length;
    this.unanswered = false;
    this.hear(() => this.route(decodeRelayMessage(bytes)));
  }

  private route(message: RelayMessage): void {
    switch (message.type) {
      case 'Closing':
        return this.lose(new ConnectionError(message.reason, message.message));
      case 'Chunk':
        return this.onChunk(message);
      case 'ChunkReceipt':
        this.uploads.onAcknowledged(message.declined);
        return this.owner.onProgress();
      case 'LaneSignal':
        return this.datagrams?.onSignal(message);
      case 'Pong':
        this.noPongMs = 0;
        // The clock and the input delay go by the path that the inputs take.
        if (this.playsOnDatagrams && this.onDatagrams) return;
    }
    if (isPlay(message) && this.playsOnDatagrams) {
      this.playsOnDatagrams = false;
      this.datagrams?.distrust();
    }
    this.owner.onMessage(message);
    if (message.type === 'Welcome') this.openLane(message);
  }

  private onChunk(chunk: Chunk): void {
    const transfer = this.context.downloads.push(chunk);
    // A receipt may wait behind no work of ours, or the sender would take that for a queue.
    this.send({ type: 'ChunkReceipt', declined: false });
    if (transfer) this.owner.onTransfer(transfer);
    if (chunk.data.length < chunk.packedBytes) this.owner.onProgress();
  }

  private openLane({ offersLane, fps }: Welcome): void {
    if (this.ended || this.datagrams || !offersLane || !this.socket.openLane || !this.context.wantsDatagrams)
      return;
    const owner = {
      signal: (message: ClientMessage) => this.send(message),
      onDatagram: (open: () => Datagram | undefined) => this.hear(() => this.onDatagram(open())),
    };
    this.datagrams = new DatagramPath(this.context, this.socket, owner, fps);
  }

  private onDatagram(datagram: Datagram | undefined): void {
    if (!datagram) return;
    this.owner.onAcknowledged(datagram.acknowledged);
    for (const message of datagram.messages.map(decodeRelayMessage)) {
      if (!isPlay(message) && message.type !== 'Pong' && message.type !== 'VoteCall')
        throw new ProtocolError(`${message.type} may not come in a datagram`);
      const answerMs = message.type === 'Pong' ? this.context.clock.now() - message.clientTimeMs : 0;
      this.datagrams?.trust(this.playsOnDatagrams ? 0 : answerMs);
      if (isPlay(message)) this.playsOnDatagrams = true;
      this.owner.onMessage(message);
    }
  }

  private hear(read: () => void): void {
    this.silentMs = 0;
    try {
      read();
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.lose(new ConnectionError('Malformed', `${this.url} sent a bad message: ${error.message}.`));
    }
    // A hidden tab's timers may fire only once a minute, but its messages still arrive.
    if (this.context.clock.now() - this.lastPingAtMs > 2 * PING_INTERVAL_MS) this.ping();
  }

  /** An answer on the lane is how we learn that it works. The socket beside it need only show that it is alive. */
  private ping(): void {
    if (this.ended) return;
    this.lastPingAtMs = this.context.clock.now();
    const ping = encodeClientMessage({ type: 'Ping', clientTimeMs: this.lastPingAtMs });
    if (!this.playsOnDatagrams || !this.onDatagrams || this.pingsSent % 2 === 0) this.sendEncoded(ping);
    this.sendDatagram([ping]);
    const periodMs = ++this.pingsSent < FIRST_PINGS ? FIRST_PING_INTERVAL_MS : PING_INTERVAL_MS;
    this.timer.cancel();
    this.timer = this.context.clock.schedule(() => this.checkLiveness(periodMs), periodMs);
  }

  private checkLiveness(periodMs: number): void {
    this.silentMs += periodMs;
    this.noPongMs += periodMs;
    const patienceMs =
      (this.admitted ? SILENCE_TIMEOUT_MS : OPEN_TIMEOUT_MS) + this.context.conditions.latencyMs;
    this.fellSilent = this.silentMs > patienceMs;
    if (this.fellSilent) this.giveUp('it fell silent');
    else if (this.admitted && this.noPongMs > PONG_TIMEOUT_MS) this.giveUp('it answers no pings');
    else this.ping();
  }

  private closed(code: number, detail: string): void {
    const reason = closeReasonOf(code);
    if (reason)
      this.lose(new ConnectionError(reason, detail || `The relay closed the connection: ${reason}.`));
    else this.giveUp(detail || `it closed with code ${code}`);
  }

  private giveUp(cause: string): void {
    this.lose(new ConnectionError('Unreachable', `No connection to the relay at ${this.url}: ${cause}.`));
  }

  private lose(error: ConnectionError): void {
    if (this.ended) return;
    this.close(ABANDONED_CODE);
    this.owner.onLost(error);
  }
}

function isPlay(message: RelayMessage): boolean {
  return message.type === 'Bundle' || (message.type === 'Extension' && message.channel === 'replica');
}
