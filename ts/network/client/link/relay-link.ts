import {
  type ClientMessage,
  closeCodeOf,
  isRetryable,
  MAX_TICKET_BYTES,
  ProtocolError,
  type Timer,
} from '../../protocol/index.js';
import { ConnectionError } from './connection-error.js';
import { backOffMs, type RelayAddresses, toSocketUrl } from './relay-addresses.js';
import { ABANDONED_CODE, type RelayReader, RelaySocket } from './relay-socket.js';
import type { SocketContext } from './socket-context.js';

/** A join ticket, or a function that fetches a fresh one for each attempt to connect. */
export type TicketSource = string | (() => string | Promise<string>);

export interface LinkOptions {
  readonly addresses: RelayAddresses;
  readonly ticket?: TicketSource;
  readonly connectTimeoutMs: number;
  readonly reconnectTimeoutMs: number;
}

export interface LinkOwner extends RelayReader {
  /** The first message of a new socket. */
  opening(ticket: string | undefined): ClientMessage;
  onProgress(): void;
  /** The socket is gone, and another will be tried. */
  onInterrupted(): void;
  /** No other will be tried, unless the owner calls `dial`. */
  onFailed(error: ConnectionError): void;
}

/** Relays that disagree about a room's owner must not bounce a client between them at full speed. */
const MAX_PROMPT_REDIRECTS = 3;
const MAX_STRAY_OPENINGS = 8;
const STRAY_OPENING_MS = 60_000;
export const TICKET_TIMEOUT_MS = 30_000;
/** A seat that is still held needs no fresh ticket, so a reconnect soon makes do with the last one. */
const TICKET_RENEWAL_MS = 2000;

/** Keeps one socket to the right relay open: follows redirects, and retries with back-off. */
export class RelayLink {
  socket?: RelaySocket;
  private retry?: Timer;
  private deadline?: Timer;
  private lastError?: ConnectionError;
  private outageStartMs?: number;
  private failures = 0;
  private redirects = 0;
  private everAdmitted = false;
  private strayOpeningsMs: number[] = [];
  /** Rises when a socket is given up, so that a ticket which arrives too late is dropped. */
  private attempt = 0;
  private lastTicket?: string;
  private ticketIsStale = false;

  constructor(
    private readonly context: SocketContext,
    private readonly options: LinkOptions,
    private readonly owner: LinkOwner,
  ) {}

  /** Opens a new socket in place of any other. */
  dial(): void {
    this.hangUp(ABANDONED_CODE);
    this.beginOutage();
    const { ticket } = this.options;
    if (typeof ticket === 'function') this.fetchTicket(ticket);
    else this.connect(ticket);
  }

  /** The relay has let us into a room or a queue. */
  markAdmitted(): void {
    if (this.socket) this.socket.admitted = true;
    this.options.addresses.settleOn();
    this.everAdmitted = true;
    this.endOutage();
  }

  send(message: ClientMessage): void {
    this.socket?.send(message);
  }

  /** Drops the socket as a broken network would, and stays away for `durationMs`. */
  interrupt(durationMs: number): void {
    this.hangUp(ABANDONED_CODE);
    this.retry = this.context.clock.schedule(() => this.dial(), durationMs);
    this.owner.onInterrupted();
  }

  /** Gives up on this relay, and tries the next after a pause. */
  lost(error: ConnectionError): void {
    // A relay that has fallen silent may be a dead machine, which would take seconds to fail again.
    const worthAnotherTry = this.socket?.admitted && !this.socket.fellSilent;
    const staleTicket = error.reason === 'Unauthorized' && this.ticketIsStale;
    const byOurselves = staleTicket || (error.reason === 'Replaced' && this.takeStrayOpening());
    if (staleTicket) this.lastTicket = undefined;
    this.hangUp(ABANDONED_CODE);
    if (error.reason !== 'Unreachable' && !isRetryable(error.reason) && !byOurselves) return this.fail(error);

    this.lastError = error;
    if (!worthAnotherTry) this.options.addresses.moveOn();
    const { clock, random } = this.context;
    const pauseMs = backOffMs(this.failures++, clock.now() - this.beginOutage(), random());
    this.retry = clock.schedule(() => this.dial(), pauseMs);
    this.owner.onInterrupted();
  }

  /** Leaves for good. */
  close(): void {
    this.hangUp(closeCodeOf('Left'));
    this.endOutage();
  }

  private fetchTicket(source: () => string | Promise<string>): void {
    const { attempt, lastTicket } = this;
    const proceed = (ticket: string | undefined, failure?: string): void => {
      if (attempt !== this.attempt) return;
      this.hangUp(ABANDONED_CODE);
      this.lastTicket = ticket;
      this.ticketIsStale = failure !== undefined;
      if (failure === undefined || ticket !== undefined) this.connect(ticket);
      else this.lost(new ConnectionError('Unreachable', `Could not get a join ticket: ${failure}`));
    };
    const timeoutMs = lastTicket === undefined ? TICKET_TIMEOUT_MS : TICKET_RENEWAL_MS;
    this.retry = this.context.clock.schedule(
      () => proceed(lastTicket, `none came in ${timeoutMs} ms.`),
      timeoutMs,
    );
    new Promise<string>((resolve) => resolve(source())).then(proceed, (error: unknown) =>
      proceed(lastTicket, String(error)),
    );
  }

  private connect(ticket: string | undefined): void {
    if (ticket !== undefined && new TextEncoder().encode(ticket).length > MAX_TICKET_BYTES) {
      return this.fail(new ConnectionError('Unauthorized', `The ticket is over ${MAX_TICKET_BYTES} bytes.`));
    }
    this.socket = new RelaySocket(this.options.addresses.current, this.context, {
      ...this.owner,
      onOpen: () => this.send(this.owner.opening(ticket)),
      onMessage: (message) =>
        message.type === 'Redirect' ? this.redirect(message.url) : this.owner.onMessage(message),
      onLost: (error) => this.lost(error),
    });
  }

  private redirect(address: string): void {
    const url = toSocketUrl(address);
    if (!url) throw new ProtocolError('A redirect names no WebSocket address');
    if (++this.redirects > MAX_PROMPT_REDIRECTS) {
      this.redirects = 0;
      return this.lost(new ConnectionError('Unavailable', 'The relays keep redirecting to each other.'));
    }
    this.options.addresses.settleOn(url);
    this.dial();
    this.owner.onInterrupted();
  }

  private fail(error: ConnectionError): void {
    this.hangUp(ABANDONED_CODE);
    this.endOutage();
    this.owner.onFailed(error);
  }

  private hangUp(code: number): void {
    this.attempt++;
    this.retry?.cancel();
    if (this.socket?.unanswered)
      this.strayOpeningsMs = [
        ...this.strayOpeningsMs.slice(1 - MAX_STRAY_OPENINGS),
        this.context.clock.now(),
      ];
    this.socket?.close(code);
    this.socket = undefined;
  }

  /** The `Hello` of a socket that we gave up on may still arrive, and replace the socket that came after it. */
  private takeStrayOpening(): boolean {
    const sentAtMs = this.strayOpeningsMs.pop() ?? -Infinity;
    return this.context.clock.now() - sentAtMs < STRAY_OPENING_MS;
  }

  /** Returns when the outage began. */
  private beginOutage(): number {
    if (this.outageStartMs !== undefined) return this.outageStartMs;
    const timeoutMs = this.everAdmitted ? this.options.reconnectTimeoutMs : this.options.connectTimeoutMs;
    if (Number.isFinite(timeoutMs)) {
      const message = `The relay at ${this.options.addresses.current} did not let us in within ${timeoutMs} ms.`;
      const expire = (): void => this.fail(this.lastError ?? new ConnectionError('Unreachable', message));
      this.deadline = this.context.clock.schedule(expire, timeoutMs);
    }
    return (this.outageStartMs = this.context.clock.now());
  }

  private endOutage(): void {
    this.deadline?.cancel();
    this.outageStartMs = this.lastError = undefined;
    this.failures = this.redirects = 0;
  }
}
