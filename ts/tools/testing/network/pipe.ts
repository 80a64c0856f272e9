import type { Direction } from './direction.js';
import { type Cargo, TcpSender } from './tcp-sender.js';

interface Parcel extends Cargo {
  /** What it counts for in the backlog until it arrives. A `TcpSender` counts its own. */
  readonly bytes: number;
  readonly deliver: () => void;
}

/** What the kernel takes before a sender sees a backlog. Linux raises it to twice the window. */
const SEND_BUFFER_BYTES = 64 * 1024;

/** One direction of one socket: late at times, but never lossy or out of order until it is cut. */
export class Pipe {
  private parcels: Parcel[] = [];
  private next = 0;
  private bytes = 0;
  private waiting = false;
  private isCut = false;
  private readonly tcp: TcpSender;

  constructor(
    private readonly direction: Direction,
    back: Direction,
  ) {
    this.tcp = new TcpSender(direction, back, () => this.pump());
  }

  get bufferedBytes(): number {
    const { heldBytes, windowBytes } = this.tcp;
    return Math.max(0, this.bytes + heldBytes - Math.max(SEND_BUFFER_BYTES, Math.round(2 * windowBytes)));
  }

  get isRecovering(): boolean {
    return !this.isCut && this.tcp.isRecovering;
  }

  /** Calls `deliver` when the last byte has arrived. */
  send(bytes: number, deliver: () => void): void {
    const { direction } = this;
    if (this.isCut) {
      this.bytes += bytes;
    } else if (direction.isPerfect) {
      this.bytes += bytes;
      this.parcels.push({
        missingBytes: 0,
        dueMs: direction.departureMs + direction.delayMs(),
        bytes,
        deliver,
      });
      this.pump();
    } else {
      // Opening and closing take a packet too.
      const parcel = { missingBytes: Math.max(1, bytes), dueMs: 0, bytes: 0, deliver };
      this.parcels.push(parcel);
      this.tcp.write(parcel);
    }
  }

  /** What is on its way, and all that follows, is lost. */
  cut(): void {
    this.isCut = true;
    this.tcp.stop();
    this.parcels = [];
    this.next = 0;
  }

  private pump(): void {
    if (this.waiting || this.parcels.at(this.next)?.missingBytes !== 0) return;
    this.waiting = true;
    this.direction.clock.schedule(this.deliverDue, this.waitMs());
  }

  private waitMs(): number {
    const { clock, stalledUntilMs } = this.direction;
    return Math.max(this.parcels[this.next].dueMs, stalledUntilMs) - clock.now();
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
    this.pump();
  };
}
