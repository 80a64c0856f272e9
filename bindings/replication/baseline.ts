import { type Pointer, rt_delta_counts, rt_delta_item } from '../../wasm/abi.generated.js';
import { viewArray, type NumberArray, type NumberType } from '../columns.js';
import type { CoreReplicator, FieldPlane } from './replicator.js';

/** `rt_delta_counts`. */
export interface DeltaCounts {
  readonly spawns: number;
  readonly despawns: number;
  /** Components, those of new entities included. */
  readonly additions: number;
  readonly removals: number;
  /** Field values. */
  readonly changes: number;
  readonly events: number;
}

export type EncodeOpaque = (field: FieldPlane, value: NumberArray) => Uint8Array;

/** `rt_baseline`. */
export class CoreBaseline {
  private readonly address: Pointer<'rt_baseline'>;
  private mostBytes = 0;

  constructor(
    private readonly replicator: CoreReplicator,
    privateHandles: boolean,
    firstVersion: number,
  ) {
    const { core, exports, address, spareBaselines } = replicator;
    this.address = spareBaselines.pop() ?? core.allocated(exports.rt_baseline_create(address));
    exports.rt_baseline_forget_names(this.address, Number(privateHandles), firstVersion);
  }

  /** A `heardTick` of -1 repeats no event. */
  reset(slot: number, heardTick: number): void {
    this.replicator.exports.rt_baseline_reset(this.address, slot, heardTick);
  }

  observe(relevant: Uint32Array | undefined, reach: Uint8Array, reliableOnly: boolean): void {
    const { replicator } = this;
    replicator.stageReach(reach);
    const rows = replicator.stageRows(relevant);
    this.mostBytes = replicator.exports.rt_baseline_observe(this.address, rows, Number(reliableOnly));
  }

  write(
    encodeOpaque: EncodeOpaque,
  ): DeltaCounts & { readonly bytes: Uint8Array; readonly handles: BigUint64Array } {
    const { replicator, address } = this;
    const { core, exports } = replicator;
    const out = replicator.reserve(this.mostBytes);
    const counts = exports.rt_delta_begin(address, out, this.mostBytes) / 4;
    for (let item; (item = exports.rt_delta_next_opaque(address)) !== 0;) {
      const field = replicator.fieldAt(item) as FieldPlane;
      const data = core.words[(item + rt_delta_item.data_ptr) >> 2];
      const length = core.words[(item + rt_delta_item.size_u32) >> 2];
      const encoded = encodeOpaque(
        field,
        viewArray(field.schema.type as NumberType, core.buffer, data, length),
      );
      core.bytes.set(encoded, exports.rt_delta_put_opaque(address, encoded.length));
    }
    const bytes = core.bytes.slice(out, out + exports.rt_delta_end(address));
    const spawns = core.words[counts + rt_delta_counts.spawns_u32 / 4];
    return {
      bytes,
      handles: this.listSpawns(spawns),
      spawns,
      despawns: core.words[counts + rt_delta_counts.despawns_u32 / 4],
      additions: core.words[counts + rt_delta_counts.additions_u32 / 4],
      removals: core.words[counts + rt_delta_counts.removals_u32 / 4],
      changes: core.words[counts + rt_delta_counts.changes_u32 / 4],
      events: core.words[counts + rt_delta_counts.events_u32 / 4],
    };
  }

  release(): void {
    this.replicator.spareBaselines.push(this.address);
  }

  private listSpawns(count: number): BigUint64Array {
    const { core, exports } = this.replicator;
    const out = this.replicator.reserve(2 * count * BigUint64Array.BYTES_PER_ELEMENT);
    if (count > 0) exports.rt_delta_list_spawns(this.address, out);
    return new BigUint64Array(core.buffer, out, 2 * count).slice();
  }
}
