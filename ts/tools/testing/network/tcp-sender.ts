import type { Timer } from '../../../network/protocol/index.js';
import type { Direction } from './direction.js';

/** A message, as far as its sender is concerned. */
export interface Cargo {
  /** Bytes that no packet has yet got through with. */
  missingBytes: number;
  /** When the last of the others arrives. */
  dueMs: number;
}

interface Segment {
  readonly parts: readonly { readonly cargo: Cargo; readonly bytes: number }[];
  readonly bytes: number;
  /** The place of its last try among all packets sent. */
  order: number;
  timeouts: number;
}

const SEGMENT_BYTES = 1400;
const FIRST_WINDOW_BYTES = 10 * SEGMENT_BYTES;
/** Linux's figures: what CUBIC keeps of its window after a loss, and the least wait beyond a round trip. */
const KEPT_AFTER_LOSS = 0.7;
const TIMEOUT_MARGIN_MS = 200;
const LONGEST_TIMEOUT_MS = 120_000;

/**
 * The sending half of TCP. It widens its window until packets are lost, so a bulk transfer fills the link's queue.
 * It sends a packet again when a later one is acknowledged, or after a timeout that doubles.
 */
export class TcpSender {
  windowBytes = FIRST_WINDOW_BYTES;
  /** Written, and not acknowledged yet. */
  heldBytes = 0;
  private slowStartBytes = Infinity;
  private flightBytes = 0;
  private sent = 0;
  /** Losses among the packets up to this one have had their effect on the window. */
  private recoveryOrder = 0;
  private roundTripMs: number;
  private readonly unsent: { readonly cargo: Cargo; bytes: number }[] = [];
  /** Lost, but not known to be. */
  private readonly unnoticed = new Map<Segment, Timer>();
  private readonly toRepeat: Segment[] = [];
  private stopped = false;

  constructor(
    private readonly out: Direction,
    private readonly back: Direction,
    private readonly onProgress: () => void,
  ) {
    this.roundTripMs = out.quality.roundTripMs;
  }

  /** Whether a lost packet has yet to be sent again. */
  get isRecovering(): boolean {
    return this.unnoticed.size > 0 || this.toRepeat.length > 0;
  }

  write(cargo: Cargo): void {
    this.heldBytes += cargo.missingBytes;
    this.unsent.push({ cargo, bytes: cargo.missingBytes });
    this.fillWindow();
  }

  stop(): void {
    this.stopped = true;
  }

  private fillWindow(): void {
    while (!this.stopped && this.flightBytes < this.windowBytes) {
      const segment = this.toRepeat.shift() ?? this.cutSegment();
      if (!segment) break;
      this.transmit(segment);
    }
    this.onProgress();
  }

  private cutSegment(): Segment | undefined {
    const parts = [];
    let bytes = 0;
    while (this.unsent.length > 0 && bytes < SEGMENT_BYTES) {
      const rest = this.unsent[0];
      const part = { cargo: rest.cargo, bytes: Math.min(rest.bytes, SEGMENT_BYTES - bytes) };
      parts.push(part);
      bytes += part.bytes;
      rest.bytes -= part.bytes;
      if (rest.bytes === 0) this.unsent.shift();
    }
    return bytes > 0 ? { parts, bytes, order: 0, timeouts: 0 } : undefined;
  }

  private transmit(segment: Segment): void {
    const { clock } = this.out;
    const nowMs = clock.now();
    segment.order = ++this.sent;
    this.flightBytes += segment.bytes;
    const arrivalMs = this.out.transmit(segment.bytes);
    if (arrivalMs === undefined) {
      const timeoutMs = (this.roundTripMs + TIMEOUT_MARGIN_MS) * 2 ** segment.timeouts;
      const timer = clock.schedule(() => this.onTimeout(segment), Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
      this.unnoticed.set(segment, timer);
      return;
    }
    for (const { cargo, bytes } of segment.parts) {
      cargo.missingBytes -= bytes;
      cargo.dueMs = Math.max(cargo.dueMs, arrivalMs);
    }
    // Acknowledgements are cumulative, so the loss of one costs next to nothing and is left out.
    const roundTripMs = Math.max(arrivalMs, this.out.stalledUntilMs) + this.back.delayMs() - nowMs;
    clock.schedule(() => this.onAcknowledged(segment, roundTripMs), roundTripMs);
  }

  private onAcknowledged({ bytes, order }: Segment, roundTripMs: number): void {
    this.roundTripMs += (roundTripMs - this.roundTripMs) / 8;
    // A window that is not used does not grow.
    if (2 * this.flightBytes >= this.windowBytes && order > this.recoveryOrder)
      this.windowBytes +=
        this.windowBytes < this.slowStartBytes ? bytes : (SEGMENT_BYTES * bytes) / this.windowBytes;
    this.flightBytes -= bytes;
    this.heldBytes -= bytes;
    for (const [segment, timeout] of this.unnoticed) {
      if (segment.order > order) break;
      timeout.cancel();
      this.unnoticed.delete(segment);
      // RACK (RFC 8985) allows a quarter of a round trip for a packet that was only overtaken.
      this.out.clock.schedule(() => this.repeat(segment), this.out.quality.roundTripMs / 4);
    }
    this.fillWindow();
  }

  private onTimeout(segment: Segment): void {
    this.unnoticed.delete(segment);
    segment.timeouts++;
    this.repeat(segment);
  }

  private repeat(segment: Segment): void {
    if (segment.order > this.recoveryOrder) {
      this.recoveryOrder = this.sent;
      this.windowBytes = this.slowStartBytes = Math.max(
        this.windowBytes * KEPT_AFTER_LOSS,
        2 * SEGMENT_BYTES,
      );
    }
    this.flightBytes -= segment.bytes;
    this.toRepeat.push(segment);
    this.fillWindow();
  }
}
