import type { Clock, Socket, SocketListener, Transport } from '../../../network/protocol/index.js';
import { Direction, type LinkQuality } from './direction.js';
import { Pipe } from './pipe.js';
import type { SeededRandom } from './seeded-random.js';
import { LANE_PATIENCE_MS, VirtualLane } from './virtual-lane.js';

/** A server's side of a new socket, or undefined if nothing listens at `url`. */
export type Acceptor = (url: string, socket: Socket) => SocketListener | undefined;

export type Way = 'up' | 'down' | 'both';

const GOING_AWAY = 1001;
const ABNORMAL_CLOSE = 1006;

/** One end of a socket. Its listener hears nothing after `onClose`. */
class End implements Socket {
  listener?: SocketListener;
  openLane?: Socket['openLane'];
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

/** One machine's connection to the internet, which its sockets and their lanes share. */
export class VirtualLink implements Transport {
  readonly uplink: Direction;
  readonly downlink: Direction;
  /** New sockets fail before this. */
  offlineUntilMs = 0;
  private ends: End[] = [];
  /** The ends of each socket's lanes. */
  private lanes: VirtualLane[][] = [];

  constructor(
    private readonly clock: Clock,
    private readonly accept: Acceptor,
    readonly quality: LinkQuality,
    random: SeededRandom,
  ) {
    this.uplink = new Direction(clock, quality, random, 'up');
    this.downlink = new Direction(clock, quality, random, 'down');
  }

  /** Whether a socket is waiting to send a lost packet again. */
  get isRecovering(): boolean {
    return this.ends.some((end) => end.pipe.isRecovering || end.peer.pipe.isRecovering);
  }

  connect(url: string, listener: SocketListener & { onOpen(): void }): Socket {
    const client = new End(new Pipe(this.uplink, this.downlink));
    const server = new End(new Pipe(this.downlink, this.uplink));
    if (this.quality.lanes) this.offerLanes(client, server);
    [client.peer, server.peer, client.listener] = [server, client, listener];
    this.ends = [...this.ends.filter((end) => end.open || end.peer.open), client];
    client.pipe.send(0, () => {
      server.listener = this.clock.now() < this.offlineUntilMs ? undefined : this.accept(url, server);
      if (server.listener) server.pipe.send(0, () => listener.onOpen());
      else server.close(ABNORMAL_CLOSE, '');
    });
    return client;
  }

  stall(way: Way, durationMs: number): void {
    for (const direction of this.directions(way))
      direction.stalledUntilMs = Math.max(direction.stalledUntilMs, this.clock.now() + durationMs);
  }

  /** The machine is at work: it reads nothing meanwhile, and what it sends next leaves only then. */
  occupyUntil(untilMs: number): void {
    this.uplink.busyUntilMs = untilMs;
    this.downlink.stalledUntilMs = Math.max(this.downlink.stalledUntilMs, untilMs);
  }

  addLatency(extraMs: number, durationMs: number): void {
    this.uplink.spike = this.downlink.spike = { extraMs, untilMs: this.clock.now() + durationMs };
  }

  /** Drops every datagram, as a firewall does, and tells nobody. `Infinity` is for good. */
  blockLanes(way: Way, durationMs: number): void {
    for (const direction of this.directions(way))
      direction.blockedUntilMs = Math.max(direction.blockedUntilMs, this.clock.now() + durationMs);
    if (durationMs >= LANE_PATIENCE_MS) for (const lane of this.lanes.flat()) lane.cut();
  }

  /** Fails every lane, and both ends are told. New ones can open. */
  breakLanes(): void {
    for (const lane of this.lanes.flat()) this.clock.schedule(() => lane.fail(), 0);
  }

  /** Cuts every socket and lane. If `silent`, neither end is told, as when a phone changes networks. */
  drop(offlineMs: number, silent: boolean): void {
    this.offlineUntilMs = this.clock.now() + offlineMs;
    for (const lane of this.lanes.splice(0).flat()) lane.cut();
    for (const client of this.ends.splice(0)) {
      client.pipe.cut();
      client.peer.pipe.cut();
      if (silent) continue;
      new Pipe(this.downlink, this.uplink).send(0, () => client.end(ABNORMAL_CLOSE, ''));
      new Pipe(this.uplink, this.downlink).send(0, () => client.peer.end(ABNORMAL_CLOSE, ''));
    }
  }

  /** Closes every socket as a browser does when its page goes. */
  closePage(): void {
    for (const client of this.ends) {
      client.listener = undefined;
      client.close(GOING_AWAY, '');
    }
  }

  private directions(way: Way): Direction[] {
    return { up: [this.uplink], down: [this.downlink], both: [this.uplink, this.downlink] }[way];
  }

  private offerLanes(client: End, server: End): void {
    const ends: VirtualLane[] = [];
    this.lanes.push(ends);
    client.openLane = (listener) => new VirtualLane('client', this.uplink, listener, ends);
    server.openLane = (listener) => new VirtualLane('relay', this.downlink, listener, ends);
  }
}
