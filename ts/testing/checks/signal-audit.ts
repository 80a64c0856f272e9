import { DivergenceSignal, type ECSRunner, type SignalEvent } from '../../core/index.js';

interface Prediction {
  readonly tick: number;
  /** The signal's name and payload. */
  readonly text: string;
}

/** Holds one runner to the signal contract: every Predicted ends in exactly one Verified or one Cancelled. */
export class SignalAudit {
  readonly breaches: string[] = [];
  predicted = 0;
  cancelled = 0;
  private readonly verified = new Map<number, string[]>();
  private readonly open = new Map<number, Prediction>();
  private readonly usedIds = new Set<number>();

  constructor(private readonly runner: ECSRunner) {
    for (const signal of runner.signals) {
      if (signal instanceof DivergenceSignal) continue;
      const describe = (event: SignalEvent<unknown>): string =>
        `${signal.constructor.name} ${JSON.stringify(event.data)}`;
      signal.Predicted.subscribe((event) => this.onPredicted(event, describe(event)));
      signal.Verified.subscribe((event) => this.onVerified(event, describe(event)));
      signal.Cancelled.subscribe((event) => this.onCancelled(event, describe(event)));
    }
  }

  /** The Verified events of a tick, in a form that compares equal between runners. */
  verifiedAt(tick: number): string {
    return this.verified.get(tick)?.sort().join(', ') ?? '';
  }

  /** Call between frames, when nothing is waiting to be delivered. */
  checkOpen(): void {
    for (const { tick, text } of this.open.values()) {
      if (tick <= this.runner.Simulation.verifiedTick)
        this.breaches.push(`${text} of tick ${tick} was never settled`);
    }
  }

  private onPredicted({ id, tick }: SignalEvent<unknown>, text: string): void {
    if (this.usedIds.has(id)) this.breaches.push(`${text} of tick ${tick} was Predicted under a used id`);
    this.usedIds.add(id);
    this.open.set(id, { tick, text });
    this.predicted++;
  }

  private onVerified(event: SignalEvent<unknown>, text: string): void {
    const { tick } = event;
    this.settle(event, text, 'Verified');
    this.verified.set(tick, [...(this.verified.get(tick) ?? []), text]);
  }

  private onCancelled(event: SignalEvent<unknown>, text: string): void {
    this.settle(event, text, 'Cancelled');
    this.cancelled++;
  }

  private settle({ id, tick }: SignalEvent<unknown>, text: string, outcome: string): void {
    const prediction = this.open.get(id);
    this.open.delete(id);
    if (prediction?.tick !== tick || prediction.text !== text) {
      this.breaches.push(`${text} of tick ${tick} was ${outcome} with no open Predicted to match`);
    }
  }
}
