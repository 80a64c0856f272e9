import type { Clock, Timer } from '../../../network/protocol/index.js';

/** Browsers run a hidden tab's timers once a second. */
const HIDDEN_GRAIN_MS = 1000;
/** After five hidden minutes, Chrome runs a timer only once a minute if it is the fifth or later of a chain. */
const DEEP_SLEEP = { afterMs: 300_000, chainLength: 5, grainMs: 60_000 };

/** One browser's view of time: its own origin and rate, timers that are throttled when hidden and stop when frozen. */
export class PageClock implements Clock {
  frozenUntilMs = 0;
  /** Time that the clock has missed, as it may while a machine sleeps. */
  lostMs = 0;
  /** A closed page runs nothing. */
  closed = false;
  /** Code that takes time runs ahead of the world, up to here, and nothing else runs until the world has caught up. */
  private busyUntilMs = 0;
  private hiddenSinceMs = 0;
  private hiddenUntilMs = 0;
  /** How many timers in a row, each set by the one before, led to the code that is running. */
  private chainLength = 0;

  constructor(
    private readonly world: Clock,
    private readonly originMs: number,
    private readonly rate: number,
  ) {}

  get runsFrames(): boolean {
    return this.world.now() >= Math.max(this.hiddenUntilMs, this.frozenUntilMs);
  }

  get busyMs(): number {
    return Math.max(0, this.busyUntilMs - this.world.now());
  }

  /** Makes the code that is running take this much longer. Returns the world's time at its end. */
  spend(durationMs: number): number {
    return (this.busyUntilMs = Math.max(this.busyUntilMs, this.world.now()) + durationMs);
  }

  hideUntil(untilMs: number): void {
    if (this.world.now() >= this.hiddenUntilMs) this.hiddenSinceMs = this.world.now();
    this.hiddenUntilMs = Math.max(this.hiddenUntilMs, untilMs);
  }

  now(): number {
    return this.originMs + (Math.max(this.world.now(), this.busyUntilMs) - this.lostMs) * this.rate;
  }

  schedule(callback: () => void, delayMs: number): Timer {
    const chainLength = this.chainLength + 1;
    const fire = (): void => {
      const frozenMs = Math.max(this.frozenUntilMs, this.busyUntilMs) - this.world.now();
      if (frozenMs > 0) timer = this.world.schedule(fire, frozenMs);
      if (frozenMs > 0 || this.closed) return;
      this.chainLength = chainLength;
      callback();
      this.chainLength = 0;
    };
    let timer = this.world.schedule(fire, this.busyMs + this.throttle(delayMs / this.rate, chainLength));
    return { cancel: () => timer.cancel() };
  }

  private throttle(delayMs: number, chainLength: number): number {
    const nowMs = this.world.now();
    if (nowMs >= this.hiddenUntilMs) return delayMs;
    const asleep = nowMs - this.hiddenSinceMs >= DEEP_SLEEP.afterMs && chainLength >= DEEP_SLEEP.chainLength;
    const grainMs = asleep ? DEEP_SLEEP.grainMs : HIDDEN_GRAIN_MS;
    // A tab that is shown again runs what is overdue.
    return Math.max(delayMs, Math.min(Math.ceil(delayMs / grainMs) * grainMs, this.hiddenUntilMs - nowMs));
  }
}
