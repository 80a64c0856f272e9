import {
  type ClientMessage,
  type Clock,
  closeReasonOf,
  decodeRelayMessage,
  encodeClientMessage,
  ProtocolError,
  type RelayMessage,
  type Socket,
  type Timer,
  type Transport,
} from '../../protocol/index.js';
import { ConnectionError } from './connection-error.js';
import { DelayLine } from './delay-line.js';

/** Delay added to a connection on purpose, to see how a game feels on a worse network. */
export interface NetworkConditions {
  /** Added to the round trip, half in each direction. */
  readonly latencyMs: number;
  /** Each round trip takes up to this much longer again. */
  readonly jitterMs: number;
}

/** Totals over all of a connection's sockets. Bytes are payload, without WebSocket framing. */
export interface Traffic {
  messagesSent: number;
  bytesSent: number;
  messagesReceived: number;
  bytesReceived: number;
}

/** What one connection's sockets share. */
export interface SocketContext {
  readonly clock: Clock;
  readonly transport: Transport;
  readonly random: () => number;
  readonly traffic: Traffic;
  conditions: NetworkConditions;
}

export interface SocketOwner {
  onOpen(): void;
  /** May throw a `ProtocolError`, which ends the socket. */
  onMessage(message: RelayMessage): void;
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

/** One socket to one relay: encodes and decodes, pings, and notices when the other end is gone. */
export class RelaySocket {
  /** Until the relay has admitted us it may be busy with a ticket or a take-over, and gets more time. */
  admitted = false;
  /** The first message is out, and nothing has come back. */
  unanswered = false;
  fellSilent = false;
  private readonly socket: Socket;
  private readonly outgoing: DelayLine;
  private readonly incoming: DelayLine;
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
    this.timer = context.clock.schedule(() => this.giveUp('it did not open in time'), OPEN_TIMEOUT_MS);
    this.socket = context.transport.connect(url, {
      onOpen: () => this.opened(),
      onMessage: (bytes) => this.arrive(() => this.receive(bytes)),
      onClose: (code, reason) => this.arrive(() => this.closed(code, reason)),
    });
  }

  send(message: ClientMessage): void {
    if (this.ended) return;
    const bytes = encodeClientMessage(message);
    this.context.traffic.messagesSent++;
    this.context.traffic.bytesSent += bytes.length;
    this.outgoing.push(this.addedDelayMs(), () => this.socket.send(bytes));
  }

  /** Ends the socket without telling its owner. */
  close(code: number): void {
    if (this.ended) return;
    this.ended = true;
    this.timer.cancel();
    this.outgoing.clear();
    this.incoming.clear();
    this.socket.close(code, '');
  }

  private addedDelayMs(): number {
    const { latencyMs, jitterMs } = this.context.conditions;
    return (latencyMs + (jitterMs > 0 ? jitterMs * this.context.random() : 0)) / 2;
  }

  private arrive(action: () => void): void {
    if (!this.ended) this.incoming.push(this.addedDelayMs(), action);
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
    this.silentMs = 0;
    this.unanswered = false;
    try {
      const message = decodeRelayMessage(bytes);
      if (message.type === 'Pong') this.noPongMs = 0;
      if (message.type === 'Closing') return this.lose(new ConnectionError(message.reason, message.message));
      this.owner.onMessage(message);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.lose(new ConnectionError('Malformed', `${this.url} sent a bad message: ${error.message}.`));
    }
    // A hidden tab's timers may fire only once a minute, but its messages still arrive.
    if (this.context.clock.now() - this.lastPingAtMs > 2 * PING_INTERVAL_MS) this.ping();
  }

  private ping(): void {
    if (this.ended) return;
    this.lastPingAtMs = this.context.clock.now();
    this.send({ type: 'Ping', clientTimeMs: this.lastPingAtMs });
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
