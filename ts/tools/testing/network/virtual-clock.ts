import type { Clock, Timer } from '../../../network/protocol/index.js';

class VirtualTimer implements Timer {
  constructor(
    readonly dueMs: number,
    readonly order: number,
    public callback: (() => void) | undefined,
  ) {}

  cancel(): void {
    this.callback = undefined;
  }

  precedes(other: VirtualTimer): boolean {
    return this.dueMs < other.dueMs || (this.dueMs === other.dueMs && this.order < other.order);
  }
}

/** Time that passes only when told to. Timers that are due together run in the order they were set. */
export class VirtualClock implements Clock {
  private nowMs = 0;
  private scheduled = 0;
  private readonly heap: VirtualTimer[] = [];

  now(): number {
    return this.nowMs;
  }

  schedule(callback: () => void, delayMs: number): Timer {
    const { heap } = this;
    const timer = new VirtualTimer(this.nowMs + Math.max(0, delayMs), this.scheduled++, callback);
    let index = heap.length;
    for (; index > 0 && timer.precedes(heap[(index - 1) >> 1]); index = (index - 1) >> 1) {
      heap[index] = heap[(index - 1) >> 1];
    }
    heap[index] = timer;
    return timer;
  }

  /** Runs the next timer if it is due by `untilMs`. If none is, moves to `untilMs` and returns false. */
  runNext(untilMs: number): boolean {
    if (this.heap.length === 0 || this.heap[0].dueMs > untilMs) {
      this.nowMs = Math.max(this.nowMs, untilMs);
      return false;
    }
    const timer = this.takeFirst();
    this.nowMs = timer.dueMs;
    timer.callback?.();
    return true;
  }

  advance(durationMs: number): void {
    const untilMs = this.nowMs + durationMs;
    while (this.runNext(untilMs));
  }

  private takeFirst(): VirtualTimer {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop() as VirtualTimer;
    if (last === first) return first;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && heap[child + 1].precedes(heap[child])) child++;
      if (last.precedes(heap[child])) break;
      heap[index] = heap[child];
      index = child;
    }
    heap[index] = last;
    return first;
  }
}
