import type { Clock } from '../../protocol/index.js';

/** One direction of a client's link, shared by all its sockets. */
export interface Direction {
  delayMs(): number;
  /** Nothing arrives before this; then everything held up arrives at once, as after a TCP retransmission. */
  stalledUntilMs: number;
}

interface Parcel {
  readonly dueMs: number;
  readonly bytes: number;
  readonly deliver: () => void;
}

/** What the kernels and the network hold before a sender sees a backlog. */
const IN_FLIGHT_BYTES = 64 * 1024;

/** One direction of one socket: late at times, but never lossy or out of order until it is cut. */
export class Pipe {
  private parcels: Parcel[] = [];
  private next = 0;
  private bytes = 0;
  private waiting = false;
  private isCut = false;

  constructor(
    private readonly clock: Clock,
    private readonly direction: Direction,
  ) {}

  get bufferedBytes(): number {
    return Math.max(0, this.bytes - IN_FLIGHT_BYTES);
  }

  send(bytes: number, deliver: () => void): void {
    this.bytes += bytes;
    if (this.isCut) return;
    this.parcels.push({ dueMs: this.clock.now() + this.direction.delayMs(), bytes, deliver });
    if (!this.waiting) this.pump();
  }

  /** What is on its way, and all that follows, is lost. */
  cut(): void {
    this.isCut = true;
    this.parcels = [];
    this.next = 0;
  }

  private pump(): void {
    this.waiting = true;
    this.clock.schedule(this.deliverDue, this.waitMs());
  }

  private waitMs(): number {
    return Math.max(this.parcels[this.next].dueMs, this.direction.stalledUntilMs) - this.clock.now();
  }

  private readonly deliverDue = (): void => {
    // The tolerance absorbs rounding between a due time and a delay.
    if (this.next < this.parcels.length && this.waitMs() < 1e-6) {
      const parcel = this.parcels[this.next++];
      this.bytes -= parcel.bytes;
      parcel.deliver();
    }
    if (this.next * 2 >= this.parcels.length) {
      this.parcels.splice(0, this.next);
      this.next = 0;
    }
    this.waiting = false;
    if (this.parcels.length > 0) this.pump();
  };
}
