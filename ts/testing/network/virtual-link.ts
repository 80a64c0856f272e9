import type { Clock, Socket, SocketListener, Transport } from '../../protocol/index.js';
import { type Direction, Pipe } from './pipe.js';
import type { SeededRandom } from './seeded-random.js';

/** A server's side of a new socket, or undefined if nothing listens at `url`. */
export type Acceptor = (url: string, socket: Socket) => SocketListener | undefined;

export interface LinkQuality {
  roundTripMs: number;
  /** A round trip takes up to this much longer. */
  jitterMs: number;
  /** The part of the round trip that is spent on the way to the relay. */
  uplinkShare: number;
}

const GOING_AWAY = 1001;
const ABNORMAL_CLOSE = 1006;

/** One end of a socket. Its listener hears nothing after `onClose`. */
class End implements Socket {
  listener?: SocketListener;
  peer!: End;
  private closing = false;
  private closed = false;

  constructor(readonly pipe: Pipe) {}

  get bufferedBytes(): number {
    return this.pipe.bufferedBytes;
  }

  get open(): boolean {
    return !this.closing;
  }

  send(bytes: Uint8Array): void {
    if (!this.closing) this.pipe.send(bytes.length, () => this.peer.receive(bytes));
  }

  close(code: number, reason: string): void {
    if (this.closing) return;
    this.closing = true;
    this.pipe.send(0, () => {
      this.peer.close(code, reason);
      this.peer.end(code, reason);
    });
  }

  end(code: number, reason: string): void {
    if (this.closed) return;
    this.closing = this.closed = true;
    this.listener?.onClose(code, reason);
  }

  private receive(bytes: Uint8Array): void {
    if (!this.closed) this.listener?.onMessage(bytes);
  }
}

/** One machine's connection to the internet, with the faults that TCP lets through. */
export class VirtualLink implements Transport {
  readonly uplink: Direction;
  readonly downlink: Direction;
  /** New sockets fail before this. */
  offlineUntilMs = 0;
  private spike = { extraMs: 0, untilMs: 0 };
  private ends: End[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly accept: Acceptor,
    readonly quality: LinkQuality,
    random: SeededRandom,
  ) {
    const roundTripMs = (): number =>
      quality.roundTripMs +
      quality.jitterMs * random.float() +
      (clock.now() < this.spike.untilMs ? this.spike.extraMs : 0);
    this.uplink = { stalledUntilMs: 0, delayMs: () => roundTripMs() * quality.uplinkShare };
    this.downlink = { stalledUntilMs: 0, delayMs: () => roundTripMs() * (1 - quality.uplinkShare) };
  }

  connect(url: string, listener: SocketListener & { onOpen(): void }): Socket {
    const client = new End(new Pipe(this.clock, this.uplink));
    const server = new End(new Pipe(this.clock, this.downlink));
    [client.peer, server.peer, client.listener] = [server, client, listener];
    this.ends = [...this.ends.filter((end) => end.open || end.peer.open), client];
    client.pipe.send(0, () => {
      server.listener = this.clock.now() < this.offlineUntilMs ? undefined : this.accept(url, server);
      if (server.listener) server.pipe.send(0, () => listener.onOpen());
      else server.close(ABNORMAL_CLOSE, '');
    });
    return client;
  }

  stall(direction: 'up' | 'down' | 'both', durationMs: number): void {
    const untilMs = this.clock.now() + durationMs;
    if (direction !== 'down') this.uplink.stalledUntilMs = Math.max(this.uplink.stalledUntilMs, untilMs);
    if (direction !== 'up') this.downlink.stalledUntilMs = Math.max(this.downlink.stalledUntilMs, untilMs);
  }

  addLatency(extraMs: number, durationMs: number): void {
    this.spike = { extraMs, untilMs: this.clock.now() + durationMs };
  }

  /** Cuts every socket. If `silent`, neither end is told, as when a phone changes networks. */
  drop(offlineMs: number, silent: boolean): void {
    this.offlineUntilMs = this.clock.now() + offlineMs;
    for (const client of this.ends.splice(0)) {
      client.pipe.cut();
      client.peer.pipe.cut();
      if (silent) continue;
      new Pipe(this.clock, this.downlink).send(0, () => client.end(ABNORMAL_CLOSE, ''));
      new Pipe(this.clock, this.uplink).send(0, () => client.peer.end(ABNORMAL_CLOSE, ''));
    }
  }

  /** Closes every socket as a browser does when its page goes. */
  closePage(): void {
    for (const client of this.ends) {
      client.listener = undefined;
      client.close(GOING_AWAY, '');
    }
  }
}
