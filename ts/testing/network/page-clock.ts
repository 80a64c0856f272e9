import type { Clock, Timer } from '../../protocol/index.js';

/** Browsers run a hidden tab's timers once a second. */
const HIDDEN_TIMER_GRAIN_MS = 1000;

/** One browser's view of time: its own origin and rate, timers that are throttled when hidden and stop when frozen. */
export class PageClock implements Clock {
  hiddenUntilMs = 0;
  frozenUntilMs = 0;
  /** Time that the clock has missed, as it may while a machine sleeps. */
  lostMs = 0;
  /** A closed page runs nothing. */
  closed = false;

  constructor(
    private readonly world: Clock,
    private readonly originMs: number,
    private readonly rate: number,
  ) {}

  now(): number {
    return this.originMs + (this.world.now() - this.lostMs) * this.rate;
  }

  schedule(callback: () => void, delayMs: number): Timer {
    const fire = (): void => {
      const frozenMs = this.frozenUntilMs - this.world.now();
      if (frozenMs > 0) timer = this.world.schedule(fire, frozenMs);
      else if (!this.closed) callback();
    };
    const hidden = this.world.now() < this.hiddenUntilMs;
    const throttledMs = hidden ? Math.ceil(delayMs / HIDDEN_TIMER_GRAIN_MS) * HIDDEN_TIMER_GRAIN_MS : delayMs;
    let timer = this.world.schedule(fire, throttledMs / this.rate);
    return { cancel: () => timer.cancel() };
  }
}
