import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { DeltaItem, FieldPlane } from '../../../bindings/replication/replicator.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import { CoreTable } from '../../../bindings/world/table.js';
import { RecordCodec } from '../../simulation/payloads/record-codec.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { SchemaClass } from '../../simulation/world/world.js';
import { OpaqueFields, type OpaqueCodecs, type OpaqueValue } from './opaque.js';
import { Replication } from './replication.js';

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
    this.prepare(bytes, false)();
  }

  /** @internal Throws, or gives the function that applies it, which must be called at once. */
  prepare(bytes: Uint8Array, late: boolean): () => void {
    const { replicator } = this.replication;
    const items = replicator.checkDelta(bytes);
    const values = items.map((item) => item.field && this.opaque.decode(item.field, item.bytes));
    return () => {
      const replaced = replicator.applyDelta();
      const { tick } = this.timeline;
      items.forEach((item, index) => {
        if (item.field) this.write(item.field, item.row, values[index] as OpaqueValue);
        else this.announce(item, late || item.tick < tick);
      });
      this.runner.Simulation.acceptTick(replaced);
    };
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

  private announce(item: DeltaItem, late: boolean): void {
    const { name } = this.runner.schema.signals[item.row];
    const signal = this.runner.signals.find(
      ({ constructor }) => (constructor as Partial<SchemaClass>).schemaName === name,
    );
    const codec = this.payloads[item.row];
    signal?.channel?.announce(
      item.tick,
      this.replication.replicator.readEvent(item, codec, codec.blank()),
      late,
    );
  }
}
