import type { Lane, LaneListener } from '../../../network/protocol/index.js';
import type { Direction } from './direction.js';
import type { SeededRandom } from './seeded-random.js';

const MAX_DATAGRAM_BYTES = 1200;
/** ICE, DTLS and SCTP, once the descriptions have crossed. */
const HANDSHAKE_ROUND_TRIPS = 4;
const HANDSHAKE_RETRY_MS = 500;
/** A lane fails when nothing can pass for this long (RFC 7675). */
export const LANE_PATIENCE_MS = 30_000;
/** A datagram that is overtaken, or a copy of one, is late by up to this: mostly a little, at times a lot. */
const LATEST_MS = 3000;

/** One end of a lane. The client's end offers its number, and the relay's end finds it by that. */
export class VirtualLane implements Lane {
  private peer?: VirtualLane;
  private state: 'opening' | 'open' | 'cut' | 'closed' = 'opening';
  private lastArrivalMs = 0;
  private readonly id: string;

  /** `siblings` has every end that was opened on the two ends of one socket. */
  constructor(
    private readonly side: 'client' | 'relay',
    private readonly out: Direction,
    private readonly listener: LaneListener,
    private readonly siblings: VirtualLane[],
  ) {
    this.id = `lane ${siblings.push(this)}`;
    if (side === 'client') this.signalSoon(this.id);
    out.clock.schedule(() => this.state === 'opening' && this.fail(), LANE_PATIENCE_MS);
  }

  onSignal(text: string): void {
    if (this.peer) return;
    if (this.side === 'relay') {
      this.peer = this.siblings.find(({ id }) => id === text);
      this.signalSoon(this.id);
    } else {
      // An answer to an earlier offer is not for this end.
      this.peer = this.siblings.find(({ id, peer }) => id === text && peer === this);
      if (this.peer) this.shakeHands(this.peer);
    }
  }

  send(bytes: Uint8Array): void {
    if (bytes.length > MAX_DATAGRAM_BYTES)
      throw new RangeError(`A datagram has at most ${MAX_DATAGRAM_BYTES} bytes; got ${bytes.length}.`);
    const { out } = this;
    if (this.state !== 'open' || out.isBlocked) return;
    const arrivalMs = out.transmit(bytes.length);
    if (arrivalMs === undefined) return;
    const { random, quality } = out;
    const { duplication = 0, reordering = 0, damage = 0 } = quality;
    // Jitter comes from queues, which keep the order.
    const dueMs = (this.lastArrivalMs = Math.max(this.lastArrivalMs, arrivalMs));
    const late = (): number => dueMs + LATEST_MS ** random.float();
    this.deliver(
      random.chance(damage) ? damaged(bytes, random) : bytes,
      random.chance(reordering) ? late() : dueMs,
    );
    if (random.chance(duplication)) this.deliver(bytes, late());
  }

  close(): void {
    const { peer, out } = this;
    if (this.state === 'open' && !out.isBlocked) out.clock.schedule(() => peer?.fail(), out.delayMs());
    this.state = 'closed';
  }

  /** Nothing passes any more, which this end takes a long time to notice. */
  cut(): void {
    if (this.state !== 'open') return;
    this.state = 'cut';
    this.out.clock.schedule(() => this.fail(), LANE_PATIENCE_MS);
  }

  fail(): void {
    if (this.state === 'closed') return;
    this.state = 'closed';
    this.listener.onClose();
  }

  private signalSoon(text: string): void {
    this.out.clock.schedule(() => this.state === 'opening' && this.listener.signal(text), 0);
  }

  private shakeHands(peer: VirtualLane): void {
    const { clock, quality } = this.out;
    const finish = (): void => {
      if (this.state !== 'opening' || peer.state !== 'opening') return;
      if (this.out.isBlocked || peer.out.isBlocked) clock.schedule(finish, HANDSHAKE_RETRY_MS);
      else this.state = peer.state = 'open';
    };
    clock.schedule(finish, HANDSHAKE_ROUND_TRIPS * quality.roundTripMs);
  }

  private deliver(bytes: Uint8Array, dueMs: number): void {
    const { out, peer } = this;
    const arrive = (): void => {
      const stalledMs = out.stalledUntilMs - out.clock.now();
      if (stalledMs > 1e-6) {
        out.clock.schedule(arrive, stalledMs);
      } else if (peer?.state === 'open') {
        out.datagramBytes += bytes.length;
        peer.listener.onDatagram(bytes);
      }
    };
    out.clock.schedule(arrive, dueMs - out.clock.now());
  }
}

/** A copy that is cut short, is too long, or has a bit flipped. */
function damaged(bytes: Uint8Array, random: SeededRandom): Uint8Array {
  const at = random.integer(0, bytes.length - 1);
  if (random.chance(0.2)) return bytes.slice(0, at);
  if (random.chance(0.2)) return Uint8Array.of(...bytes, ...random.bytes(random.integer(1, 8)));
  const bit = 1 << random.integer(0, 7);
  return Uint8Array.from(bytes, (byte, index) => (index === at ? byte ^ bit : byte));
}
