import type { Clock, Timer } from '../../ts/protocol/index.js';

/** Covers the rounding of `originMs + tick × frameMs`, which could put a timer a hair before its tick. */
const SLACK_MS = 1e-6;

/** A room's clock. Each beat is timed from the origin, so a late one does not delay the next. */
export class Metronome {
  private originMs = 0;
  private timer: Timer | undefined;
  private lastTick = 0;

  constructor(
    private readonly clock: Clock,
    private readonly frameMs: number,
    private readonly onBeat: (dueTick: number, nowMs: number, latenessMs: number) => void,
  ) {}

  /** Undefined while stopped. */
  get roomTimeMs(): number | undefined {
    return this.timer && this.clock.now() - this.originMs;
  }

  /** Goes on from `tick`, after `delayMs`. */
  start(tick: number, delayMs: number): void {
    this.lastTick = tick;
    this.originMs = this.clock.now() + delayMs - tick * this.frameMs;
    this.arm(this.clock.now());
  }

  stop(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }

  private get nextBeatMs(): number {
    return this.originMs + (this.lastTick + 1) * this.frameMs;
  }

  private arm(nowMs: number): void {
    this.timer = this.clock.schedule(this.beat, Math.max(0, this.nextBeatMs - nowMs));
  }

  private readonly beat = (): void => {
    const nowMs = this.clock.now();
    const latenessMs = Math.max(0, nowMs - this.nextBeatMs);
    const dueTick = Math.floor((nowMs - this.originMs + SLACK_MS) / this.frameMs);
    const isDue = dueTick > this.lastTick;
    if (isDue) this.lastTick = dueTick;
    this.arm(nowMs);
    if (isDue) this.onBeat(dueTick, nowMs, latenessMs);
  };
}
