import type { Clock } from '../../../network/protocol/index.js';
import type { SeededRandom } from './seeded-random.js';

/** What a link is like. It may be changed at any time. What is left out is perfect. */
export interface LinkQuality {
  roundTripMs: number;
  /** A round trip takes up to this much longer. */
  jitterMs: number;
  /** The part of the round trip that is spent on the way to the relay. */
  uplinkShare: number;
  uplinkKbps?: number;
  downlinkKbps?: number;
  /** How long a packet may wait for its turn on a busy link before it is dropped. */
  queueMs?: number;
  /** The share of packets that are lost, each way. */
  loss?: number;
  /** With this, the losses come together, in outages of this mean length. */
  lossBurstMs?: number;
  /** The shares of datagrams that arrive twice, that are overtaken, and that arrive with other bytes. */
  duplication?: number;
  reordering?: number;
  damage?: number;
  /** Whether sockets offer `openLane`. */
  lanes?: boolean;
}

/** IP, with TCP, TLS and WebSocket or with UDP, DTLS and SCTP: about the same either way. */
const HEADER_BYTES = 80;
const DEFAULT_QUEUE_MS = 250;

/** One direction of a client's link, shared by all its sockets and lanes: a queue, a wire and a delay. */
export class Direction {
  /** Nothing arrives before this; then everything held up arrives at once. */
  stalledUntilMs = 0;
  /** The sender's own time, while it is ahead of the world's. Nothing leaves before it. */
  busyUntilMs = 0;
  /** No datagram passes before this. */
  blockedUntilMs = 0;
  spike = { extraMs: 0, untilMs: 0 };
  /** The payload of the datagrams that have arrived. */
  datagramBytes = 0;
  private idleAtMs = 0;
  private outage = { fromMs: 0, untilMs: 0 };

  constructor(
    readonly clock: Clock,
    readonly quality: LinkQuality,
    readonly random: SeededRandom,
    private readonly way: 'up' | 'down',
  ) {}

  /** Whether it neither queues packets nor loses them. */
  get isPerfect(): boolean {
    return this.kbps === Infinity && !this.quality.loss;
  }

  get isBlocked(): boolean {
    return this.clock.now() < this.blockedUntilMs;
  }

  get departureMs(): number {
    return Math.max(this.clock.now(), this.busyUntilMs);
  }

  /** Rolls how long something takes on the way. */
  delayMs(): number {
    const { roundTripMs, jitterMs, uplinkShare } = this.quality;
    const extraMs = this.clock.now() < this.spike.untilMs ? this.spike.extraMs : 0;
    const share = this.way === 'up' ? uplinkShare : 1 - uplinkShare;
    return (roundTripMs + jitterMs * this.random.float() + extraMs) * share;
  }

  /** Sends a packet. Returns when its last byte arrives, or undefined if it meets a full queue or is lost. */
  transmit(payloadBytes: number): number | undefined {
    const { departureMs } = this;
    if (this.idleAtMs - departureMs > (this.quality.queueMs ?? DEFAULT_QUEUE_MS)) return undefined;
    this.idleAtMs = Math.max(this.idleAtMs, departureMs) + ((payloadBytes + HEADER_BYTES) * 8) / this.kbps;
    return this.loses(this.idleAtMs) ? undefined : this.idleAtMs + this.delayMs();
  }

  private get kbps(): number {
    return (this.way === 'up' ? this.quality.uplinkKbps : this.quality.downlinkKbps) ?? Infinity;
  }

  private loses(atMs: number): boolean {
    const { loss, lossBurstMs } = this.quality;
    if (!loss) return false;
    if (!lossBurstMs || loss === 1) return this.random.chance(loss);
    while (this.outage.untilMs <= atMs) {
      const fromMs = this.outage.untilMs + this.random.exponential((lossBurstMs * (1 - loss)) / loss);
      this.outage = { fromMs, untilMs: fromMs + this.random.exponential(lossBurstMs) };
    }
    return atMs >= this.outage.fromMs;
  }
}
