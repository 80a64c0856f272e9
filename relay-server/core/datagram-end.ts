import {
  type Datagram,
  DatagramChannel,
  type Lane,
  type LaneSignal,
  MAX_SIGNALS_PER_LANE,
  MIN_LANE_GAP_MS,
  type Socket,
  TokenBucket,
} from '../../ts/network/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';

/** A client on datagrams sends one at least every 50 ms. After this long without, its bundles go by the socket. */
const PATIENCE_MS = 200;
/** One lane may be started at once, and another as each gap passes. */
const LANES_PER_SECOND = 1000 / MIN_LANE_GAP_MS;

export interface DatagramListener {
  signal(message: LaneSignal): void;
  onDatagram(datagram: Datagram): void;
  /** A datagram was whole, but not to be understood. */
  fail(error: unknown): void;
}

/** The relay's end of a connection's lane. It answers by datagram for as long as the client plays that way. */
export class DatagramEnd {
  private lane: Lane | undefined;
  private laneNumber = 0;
  private signalCount = 0;
  private channel = new DatagramChannel();
  private wantedUntilMs = -Infinity;
  private readonly laneRate: TokenBucket;
  private readonly datagramRate: TokenBucket;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly socket: Socket,
    private readonly listener: DatagramListener,
  ) {
    const { messagesPerSecond } = env.limits;
    this.laneRate = new TokenBucket(LANES_PER_SECOND, 2, env.clock.now());
    this.datagramRate = new TokenBucket(messagesPerSecond, messagesPerSecond, env.clock.now());
  }

  get wanted(): boolean {
    return this.lane !== undefined && this.env.clock.now() < this.wantedUntilMs;
  }

  set wanted(wanted: boolean) {
    this.wantedUntilMs = wanted ? this.env.clock.now() + PATIENCE_MS : -Infinity;
  }

  /** Signals past the limits are dropped, which leaves the client on its socket. */
  onSignal({ lane, text }: LaneSignal): void {
    if (lane > this.laneNumber && this.laneRate.take(1, this.env.clock.now())) this.open(lane);
    if (lane === this.laneNumber && ++this.signalCount <= MAX_SIGNALS_PER_LANE) this.lane?.onSignal(text);
  }

  send(datagram: Datagram): boolean {
    const bytes = this.lane && this.channel.seal(datagram);
    if (!bytes) return false;
    this.env.counters.datagramsSent++;
    this.env.counters.bytesSent += bytes.length;
    this.lane?.send(bytes);
    return true;
  }

  close(): void {
    this.lane?.close();
    this.lane = undefined;
  }

  private open(lane: number): void {
    this.close();
    this.laneNumber = lane;
    this.signalCount = 0;
    this.channel = new DatagramChannel();
    this.lane = this.socket.openLane?.({
      signal: (text) => this.listener.signal({ type: 'LaneSignal', lane, text }),
      onDatagram: (bytes) => this.receive(bytes),
      onClose: () => this.close(),
    });
  }

  /** The network may repeat datagrams, so those past the rate are dropped and not held against the client. */
  private receive(bytes: Uint8Array): void {
    const { counters, clock } = this.env;
    const { channel } = this;
    counters.datagramsReceived++;
    counters.bytesReceived += bytes.length;
    if (!this.datagramRate.take(1, clock.now())) return;
    try {
      const { lostCount } = channel;
      const datagram = channel.open(bytes);
      counters.datagramsLost += channel.lostCount - lostCount;
      if (datagram) this.listener.onDatagram(datagram);
    } catch (error) {
      this.listener.fail(error);
    }
  }
}
