import { RT_EVENT_REACH_TICKS } from '../../../../bindings/limits.js';
import { valueAt } from '../../../../schema/members.js';
import type { Schema } from '../../../../schema/model.js';
import { DivergenceSignal, type ECSRunner, type Signal, type SignalEvent } from '../../../index.js';
import { identityOf } from '../../../simulation/rollback/signal-bus.js';
import type { SchemaClass } from '../../../simulation/world/world.js';

interface Prediction {
  readonly tick: number;
  /** The signal's name, and the part of the payload that identifies the event. */
  readonly identity: string;
  /** The latest tick that the rollbacks so far can have moved it to. */
  latestTick: number;
}

/** Gives a signal's name with an event's payload, or with some of its fields. */
function describer(
  schema: Schema,
  signal: Signal<unknown>,
  fields?: readonly string[],
): (event: SignalEvent<unknown>) => string {
  const { name, schemaName } = signal.constructor as Partial<SchemaClass> & { name: string };
  const declared = schema.signals.find((candidate) => candidate.name === schemaName)?.fields ?? [];
  // An entity is looked up on delivery, so it depends on how far the client has run by then.
  const entities = declared.filter(({ type }) => type === 'entity').map((field) => field.name);
  const all = entities.length > 0 ? declared.map((field) => field.name) : undefined;
  const shown = (fields ?? all)?.filter((field) => !entities.includes(field));
  return ({ data }) => `${name} ${JSON.stringify(shown?.map((field) => valueAt(data, field)) ?? data)}`;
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
      const identify = describer(runner.schema, signal, identityOf(runner.schema, signal));
      const describe = describer(runner.schema, signal);
      signal.Predicted.subscribe((event) => this.onPredicted(event, identify(event)));
      signal.Verified.subscribe((event) => {
        this.settle(event, identify(event), 'Verified');
        this.verified.set(event.tick, [...(this.verified.get(event.tick) ?? []), describe(event)]);
      });
      signal.Cancelled.subscribe((event) => {
        this.settle(event, identify(event), 'Cancelled');
        this.cancelled++;
      });
    }
    runner.Simulation.onRollback.subscribe(({ from, to }) => this.onRollback(from, to));
  }

  /** Holds the Verified events of a tick against those that the offline replay gives. */
  compareAt(tick: number, replay: SignalAudit, onBreach: (breach: string) => void): void {
    const [events, expected] = [this.verifiedAt(tick), replay.verifiedAt(tick)];
    if (events !== expected)
      onBreach(`tick ${tick} verified [${events}], but the offline replay gives [${expected}]`);
  }

  /** Call between frames, when nothing is waiting to be delivered, and on a replica once it has stopped predicting. */
  checkOpen(): void {
    const { prediction, verifiedTick } = this.runner.Simulation;
    for (const { tick, identity, latestTick } of this.open.values()) {
      if (prediction || latestTick <= verifiedTick)
        this.breaches.push(`${identity} of tick ${tick} was never settled`);
    }
  }

  private verifiedAt(tick: number): string {
    return this.verified.get(tick)?.sort().join(', ') ?? '';
  }

  private onPredicted({ id, tick }: SignalEvent<unknown>, identity: string): void {
    if (this.usedIds.has(id)) this.breaches.push(`${identity} of tick ${tick} was Predicted under a used id`);
    this.usedIds.add(id);
    // The referee's tick is one more run of it.
    const reachTicks = this.runner.Simulation.prediction ? RT_EVENT_REACH_TICKS : 0;
    this.open.set(id, { tick, identity, latestTick: tick + reachTicks });
    this.predicted++;
  }

  private onRollback(from: number, to: number): void {
    for (const prediction of this.open.values()) {
      const { latestTick } = prediction;
      if (latestTick <= to) continue;
      const movedFrom = this.runner.Simulation.prediction ? latestTick : Math.min(latestTick, from);
      prediction.latestTick = Math.max(latestTick, movedFrom + RT_EVENT_REACH_TICKS);
    }
  }

  private settle({ id, tick }: SignalEvent<unknown>, identity: string, outcome: string): void {
    const prediction = this.open.get(id);
    this.open.delete(id);
    if (prediction?.identity !== identity || tick > prediction.latestTick) {
      this.breaches.push(`${identity} of tick ${tick} was ${outcome} with no open Predicted to match`);
    }
  }
}
