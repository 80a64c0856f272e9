import type { Clock, Pong } from '../../protocol/index.js';
import { ClockSync } from './clock-sync.js';

/** The room's time as this client estimates it. Tick t is sealed when it reaches t × frameLength. */
export class RoomClock {
  readonly sync = new ClockSync();
  /** The last round trip. Unlike the estimate in `sync`, it is known in a queue or a lobby too. */
  private lastRoundTripMs = Infinity;

  constructor(private readonly clock: Clock) {}

  /** False until the match has a start. */
  get running(): boolean {
    return this.sync.sampleCount > 0;
  }

  get roundTripMs(): number {
    if (this.running) return this.sync.roundTripMs;
    return Number.isFinite(this.lastRoundTripMs) ? this.lastRoundTripMs : 0;
  }

  now(): number {
    return this.sync.relayTimeAt(this.clock.now());
  }

  onPong({ clientTimeMs, roomTimeMs }: Pong): void {
    const nowMs = this.clock.now();
    this.lastRoundTripMs = Math.max(0, nowMs - clientTimeMs);
    if (roomTimeMs !== undefined) this.sync.addSample(clientTimeMs, roomTimeMs, nowMs);
  }

  /** Starts from a time that came in answer to no ping, but to something sent at `askedAtMs` or later. */
  start(roomTimeMs: number, askedAtMs: number): void {
    const nowMs = this.clock.now();
    this.sync.reset();
    this.sync.addSample(Math.max(askedAtMs, nowMs - this.lastRoundTripMs), roomTimeMs, nowMs);
  }
}
