import type { Clock, Timer } from '../../ts/network/protocol/index.js';

/** Covers the rounding of `startMs + ticks × frameMs`, which could put a timer a hair before its tick. */
const SLACK_MS = 1e-6;

/** A room's clock. Each beat is timed from the start, so a late one does not delay the next. */
export class Metronome {
  // Counted from tick 0 instead, a late first tick would leave too few digits to tell when a beat is due.
  private startMs = 0;
  private startTick = 0;
  private timer: Timer | undefined;
  private lastTick = 0;

  constructor(
    private readonly clock: Clock,
    private readonly frameMs: number,
    private readonly onBeat: (dueTick: number, nowMs: number, latenessMs: number) => void,
  ) {}

  /** Undefined while stopped. */
  get roomTimeMs(): number | undefined {
    return this.timer && this.clock.now() - this.startMs + this.startTick * this.frameMs;
  }

  /** Goes on from `tick`, after `delayMs`. */
  start(tick: number, delayMs: number): void {
    this.startTick = this.lastTick = tick;
    this.startMs = this.clock.now() + delayMs;
    this.arm(this.clock.now());
  }

  stop(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }

  private get nextBeatMs(): number {
    return this.startMs + (this.lastTick + 1 - this.startTick) * this.frameMs;
  }

  private arm(nowMs: number): void {
    this.timer = this.clock.schedule(this.beat, Math.max(0, this.nextBeatMs - nowMs));
  }

  private readonly beat = (): void => {
    const nowMs = this.clock.now();
    const latenessMs = Math.max(0, nowMs - this.nextBeatMs);
    const dueTick = this.startTick + Math.floor((nowMs - this.startMs + SLACK_MS) / this.frameMs);
    const isDue = dueTick > this.lastTick;
    if (isDue) this.lastTick = dueTick;
    this.arm(nowMs);
    if (isDue) this.onBeat(dueTick, nowMs, latenessMs);
  };
}
