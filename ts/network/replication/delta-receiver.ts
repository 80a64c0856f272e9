import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { FieldPlane } from '../../../bindings/replication/replicator.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import { CoreTable } from '../../../bindings/world/table.js';
import { RecordCodec } from '../../simulation/payloads/record-codec.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { SignalChannel } from '../../simulation/world/signal.js';
import type { SchemaClass } from '../../simulation/world/world.js';
import { OpaqueFields, type OpaqueCodecs, type OpaqueValue } from './opaque.js';
import { Replication } from './replication.js';

/** @internal An event of a delta. `type` is its signal's place in the schema. */
export interface HeardEvent {
  readonly type: number;
  readonly tick: number;
  readonly payload: Uint8Array;
  readonly data: unknown;
}

/** Makes a runner follow a `ChangeTracker`'s deltas instead of running systems. */
export class DeltaReceiver {
  private readonly replication: Replication;
  private readonly timeline: Timeline;
  private readonly opaque: OpaqueFields;
  private readonly payloads: readonly RecordCodec[];

  constructor(
    private readonly runner: ECSRunner,
    options: { readonly codecs?: OpaqueCodecs } = {},
  ) {
    checkOptionKeys('DeltaReceiver', options, { codecs: true });
    this.replication = runner.get(Replication);
    this.timeline = new Timeline(this.replication.world.core);
    this.opaque = new OpaqueFields(this.replication.replicator, options.codecs);
    this.payloads = runner.schema.signals.map(
      (signal) => new RecordCodec(signal, this.replication.world.store),
    );
  }

  /** Moves to the delta's tick, or throws and changes nothing. Its signals fire at the end of the next `update` or `step`. */
  apply(bytes: Uint8Array): void {
    for (const event of this.prepare(bytes)()) this.announce(event, false);
  }

  /** @internal Throws, or gives the function that applies it and returns its events. Call that at once. */
  prepare(bytes: Uint8Array): () => HeardEvent[] {
    const { replicator } = this.replication;
    const items = replicator.checkDelta(bytes);
    const values = items.map((item) => item.field && this.opaque.decode(item.field, item.bytes));
    return () => {
      const replaced = replicator.applyDelta();
      const events: HeardEvent[] = [];
      items.forEach(({ field, row, tick, bytes: lent }, index) => {
        if (field) return this.write(field, row, values[index] as OpaqueValue);
        const payload = lent.slice();
        events.push({ type: row, tick, payload, data: this.decode(row, new DataView(payload.buffer)) });
      });
      this.runner.Simulation.acceptTick(replaced);
      return events;
    };
  }

  /** @internal */
  announce({ type, tick, data }: HeardEvent, late: boolean, predictedId?: number): void {
    this.channelOf(type)?.announce(tick, data, late || tick < this.timeline.tick, predictedId);
  }

  /** @internal Undefined for a signal that the game has not asked for. */
  channelOf(type: number): SignalChannel | undefined {
    const { name } = this.runner.schema.signals[type];
    return this.runner.signals.find(
      ({ constructor }) => (constructor as Partial<SchemaClass>).schemaName === name,
    )?.channel;
  }

  /** @internal */
  decode(type: number, payload: DataView): unknown {
    const codec = this.payloads[type];
    return codec.read(payload, 0, codec.blank());
  }

  private write({ record, field, schema }: FieldPlane, row: number, { elements, count }: OpaqueValue): void {
    const { core, store } = this.replication.world;
    if (record < core.schema.components.length && !store.hasComponent(row, record)) return;
    if ('reserve' in core.records[record] && row >= new CoreTable(core, record).length) return;
    core.column(record, field).set(elements, row * elements.length);
    core.declareWrites(record, field, true);
    if (!schema.variable) return;
    core.column(record, field + 1)[row] = count;
    core.declareWrites(record, field + 1, true);
  }
}
