import { ProtocolError } from './bytes.js';
import type { Chunk } from './client-messages.js';
import { MAX_CHUNK_BYTES, MIN_CHUNK_BYTES } from './constants.js';
import type { Clock } from './environment.js';
import { chunkOf, type Transfer, type TransferProgress } from './transfer.js';

/** How long bulk may make play wait in the link's queue. */
const TARGET_DELAY_MS = 60;
const FIRST_WINDOW_BYTES = 8 * 1024;
const MIN_WINDOW_BYTES = 2 * MIN_CHUNK_BYTES;
const MAX_WINDOW_BYTES = 4 * 2 ** 20;
/** The most that the window changes in one round trip, as a share of itself. */
const MAX_GAIN = 0.5;
/** The least of this many round trips counts, so that jitter or one lost packet is not taken for a queue. */
const SAMPLES_KEPT = 3;

interface Job {
  readonly transfer: Transfer;
  sentBytes: number;
  readonly onDelivered?: () => void;
}

interface Flight {
  readonly job: Job;
  readonly chunk: Chunk;
  readonly sentAtMs: number;
}

/**
 * Sends transfers in turn on a socket that play shares. Nothing tells how much the kernel and the network hold, so the
 * receiver acknowledges each chunk, and no more is in flight than the link takes with little added delay.
 */
export class BulkSender {
  bytesInFlight = 0;
  private jobs: Job[] = [];
  private readonly flights: Flight[] = [];
  private windowBytes = FIRST_WINDOW_BYTES;
  private quickestMs = Infinity;
  private recentMs: number[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly send: (chunk: Chunk) => void,
  ) {}

  get busy(): boolean {
    return this.flights.length > 0;
  }

  get progress(): TransferProgress | undefined {
    const chunk = this.flights.at(0)?.chunk;
    return chunk && { doneBytes: chunk.offset, totalBytes: chunk.packedBytes };
  }

  /** With `offset`, the receiver already has that many bytes from an earlier socket. */
  queue(transfer: Transfer, offset = 0, onDelivered?: () => void): void {
    this.jobs.push({ transfer, sentBytes: Math.min(offset, transfer.packed.length), onDelivered });
    this.pump();
  }

  /** Drops what is unsent of the transfers of these kinds. */
  cancel(...kinds: Transfer['kind'][]): void {
    this.jobs = this.jobs.filter(({ transfer }) => !kinds.includes(transfer.kind));
  }

  /** With `declined`, the receiver does not want the rest of that transfer. */
  onAcknowledged(declined: boolean): void {
    const flight = this.flights.shift();
    if (!flight) throw new ProtocolError('No chunk was waiting for that acknowledgement');
    const { job, chunk, sentAtMs } = flight;
    this.adapt(chunk.data.length, this.clock.now() - sentAtMs);
    this.bytesInFlight -= chunk.data.length;
    if (declined) this.jobs = this.jobs.filter((other) => other !== job);
    else if (chunk.offset + chunk.data.length === chunk.packedBytes) job.onDelivered?.();
    this.pump();
  }

  private adapt(bytes: number, roundTripMs: number): void {
    this.quickestMs = Math.min(this.quickestMs, roundTripMs);
    this.recentMs = [...this.recentMs.slice(1 - SAMPLES_KEPT), roundTripMs];
    const queuedMs = Math.min(...this.recentMs) - this.quickestMs;
    const gain = Math.max(-1, 1 - queuedMs / TARGET_DELAY_MS) * MAX_GAIN;
    // A window that was not filled has not been tried.
    if (gain > 0 && this.jobs.length === 0) return;
    this.windowBytes = Math.min(
      Math.max(this.windowBytes + gain * bytes, MIN_WINDOW_BYTES),
      MAX_WINDOW_BYTES,
    );
  }

  private pump(): void {
    const size = Math.min(Math.max(Math.floor(this.windowBytes / 8), MIN_CHUNK_BYTES), MAX_CHUNK_BYTES);
    while (this.jobs.length > 0 && this.bytesInFlight < this.windowBytes) {
      const [job] = this.jobs;
      const chunk = chunkOf(job.transfer, job.sentBytes, size);
      job.sentBytes += chunk.data.length;
      if (job.sentBytes === chunk.packedBytes) this.jobs.shift();
      this.bytesInFlight += chunk.data.length;
      this.flights.push({ job, chunk, sentAtMs: this.clock.now() });
      this.send(chunk);
    }
  }
}
