import type { Clock, Timer } from '../../protocol/index.js';

/** Runs actions after their delays, but never out of order, as a TCP stream delivers. */
export class DelayLine {
  private queue: { readonly dueMs: number; readonly action: () => void }[] = [];
  private timer?: Timer;

  constructor(private readonly clock: Clock) {}

  /** With no delay and nothing waiting, `action` runs at once. */
  push(delayMs: number, action: () => void): void {
    if (delayMs <= 0 && this.queue.length === 0) return action();
    this.queue.push({ dueMs: this.clock.now() + delayMs, action });
    this.timer ??= this.clock.schedule(() => this.release(), delayMs);
  }

  clear(): void {
    this.timer?.cancel();
    this.timer = undefined;
    this.queue = [];
  }

  private release(): void {
    try {
      // The first action is due by definition; asking the clock could round it into another wait.
      do this.queue.shift()?.action();
      while (this.queue.length > 0 && this.queue[0].dueMs <= this.clock.now());
    } finally {
      this.timer?.cancel();
      const next = this.queue.at(0);
      this.timer = next && this.clock.schedule(() => this.release(), next.dueMs - this.clock.now());
    }
  }
}
