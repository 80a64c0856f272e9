import type { Schedule, TickObserver } from '../phases/schedule.js';
import type { StateView } from '../state/state-view.js';
import { DeterminismError } from './determinism-error.js';
import { remedyFor, UnsafeCallWatch } from './unsafe-calls.js';

/** Warns of the first NaN or Infinity in the state, and of each system's first use of each unsafe call. */
export class DevelopmentChecks implements TickObserver {
  private readonly seenCalls = new Set<string>();
  /** Kept until the system returns, so that the game's handler runs with the real globals. */
  private readonly calls: DeterminismError[] = [];
  private nonFiniteSeen = false;

  private constructor(
    private readonly schedule: Schedule,
    private readonly state: StateView,
    private readonly warn: (warning: DeterminismError) => void,
  ) {}

  static attach(schedule: Schedule, state: StateView, warn: (warning: DeterminismError) => void): void {
    const checks = new DevelopmentChecks(schedule, state, warn);
    const watch = new UnsafeCallWatch((call) => checks.onCall(call));
    schedule.wrapSimulatingSteps((update, tick) => {
      try {
        watch.run(() => update(tick));
      } finally {
        for (const warning of checks.calls.splice(0)) warn(warning);
      }
    });
    schedule.observe(checks);
  }

  beforeTick(tick: number): void {
    this.findNonFinite(tick - 1, undefined);
  }

  afterSystem(name: string, tick: number): void {
    this.findNonFinite(tick, name);
  }

  private onCall(call: string): void {
    const { running: system, tick } = this.schedule;
    const key = `${system} ${call}`;
    if (this.seenCalls.has(key)) return;
    this.seenCalls.add(key);
    // Made here, so that its stack holds the line that made the call.
    this.calls.push(
      new DeterminismError('UnsafeCall', { tick, system }, `calls ${call}. ${remedyFor(call)}`),
    );
  }

  private findNonFinite(tick: number, system: string | undefined): void {
    const place = this.nonFiniteSeen ? undefined : this.state.findNonFinite();
    if (!place) return;
    this.nonFiniteSeen = true;
    const finding = system
      ? `became ${place.value}.`
      : `is ${place.value}, from setup, the view or a loaded state.`;
    this.warn(new DeterminismError('NonFinite', { tick, system, place }, finding));
  }
}
