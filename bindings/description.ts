// Writes the structs of `retick/description.h`.
import { identityMask } from '../schema/identity-mask.js';
import {
  countedFields,
  fieldBytes,
  poolsOf,
  recordBytes,
  reservesOf,
  stateRecords,
  type ComponentSchema,
  type FieldSchema,
  type GridSchema,
  type InputSchema,
  type PoolSchema,
  type RecordSchema,
  type Schema,
  type SignalSchema,
  type TableSchema,
} from '../schema/model.js';
import {
  type Pointer,
  rt_field_desc,
  rt_grid_desc,
  rt_list_desc,
  rt_prng,
  rt_record_desc,
  RT_RECORD_HELD,
  RT_RECORD_TRACKED,
  rt_signal_desc,
  rt_type,
  rt_world_desc,
} from '../wasm/abi.generated.js';
import { setWords } from './memory.js';

/** What a world needs to know besides its schema. */
export interface WorldSettings {
  readonly seed: Uint8Array;
  readonly shards: readonly number[];
  readonly maxPlayers: number;
  readonly predictionWindow: number;
  readonly inputCapacity: number;
  readonly signalBytesPerTick: number;
  readonly stateBytes: number;
  readonly scratchBytes: number;
}

function recordsBytes(records: readonly RecordSchema[]): number {
  const fields = records.flatMap((record) => record.fields);
  const defaults = fields.reduce(
    (count, field) => count + (field.default === undefined ? 0 : (field.length ?? 1)),
    0,
  );
  const padding = 8;
  return (
    records.length * rt_record_desc.sizeof + padding + fields.length * rt_field_desc.sizeof + defaults * 8
  );
}

function signalsBytes(signals: readonly SignalSchema[]): number {
  const padding = 8;
  return signals.reduce((bytes, signal) => bytes + rt_signal_desc.sizeof + recordBytes(signal) + padding, 0);
}

/** The world has to fit in 2 GiB as well. */
const MAX_BULK_SCRATCH_BYTES = 2 ** 29;
/** What a delta may add to a value. */
const CELL_OVERHEAD_BYTES = 32;
/** A buffer, those that it has outgrown, and a baseline. */
const COPIES = 6;

/** What a delta may add to a grid's cell, and its place in the lists of changes. */
const GRID_CELL_OVERHEAD_BYTES = 5;

function gridBytes({ fields, width, height }: GridSchema): number {
  const cellBytes = (field: FieldSchema): number =>
    fieldBytes(field) + (field.replicate ? GRID_CELL_OVERHEAD_BYTES : 0);
  return fields.reduce((bytes, field) => bytes + cellBytes(field), 0) * width * height;
}

/** Room for a snapshot or a delta of grids, and of full tables and lists. Unused, it is never touched. */
function bulkScratchBytes(schema: Schema): number {
  const tables = [...(schema.tables ?? []), ...poolsOf(schema)];
  const grids = schema.grids ?? [];
  const bytesOf = (table: TableSchema): number =>
    table.fields.reduce(
      (bytes, { length = 1, replicate }) => bytes + (replicate ? CELL_OVERHEAD_BYTES + 4 * length : 0),
      recordBytes(table),
    ) * table.reserve;
  return Math.min(
    COPIES * [...tables.map(bytesOf), ...grids.map(gridBytes)].reduce((sum, bytes) => sum + bytes, 0),
    MAX_BULK_SCRATCH_BYTES,
  );
}

/** Enough room for `writeWorld`, and so for `writeRecords` of the inputs. */
export function descriptionBytes(schema: Schema, shardCount: number): number {
  const bytes =
    rt_world_desc.sizeof +
    recordsBytes(stateRecords(schema)) +
    recordsBytes(schema.inputs) +
    signalsBytes(schema.signals) +
    (schema.grids?.length ?? 0) * rt_grid_desc.sizeof +
    poolsOf(schema).length * rt_list_desc.sizeof +
    (shardCount + reservesOf(schema).length + 2) * 4;
  return Math.ceil(bytes / 64) * 64;
}

export class DescriptionWriter {
  private readonly view: DataView;

  constructor(
    private readonly buffer: ArrayBuffer,
    private next: number,
  ) {
    this.view = new DataView(buffer);
  }

  writeWorld(schema: Schema, settings: WorldSettings): Pointer<'rt_world_desc'> {
    const address = this.reserve(rt_world_desc.sizeof);
    this.view.setBigUint64(address + rt_world_desc.schema_hash_u64, BigInt(`0x${schema.hash}`), true);
    new Uint8Array(this.buffer, address + rt_world_desc.seed_u8, rt_prng.sizeof).set(settings.seed);
    const reserves = reservesOf(schema);
    const pools = poolsOf(schema);
    setWords(this.buffer, address, {
      [rt_world_desc.records_ptr]: this.writeRecords(stateRecords(schema)),
      [rt_world_desc.component_count_u32]: schema.components.length,
      [rt_world_desc.singleton_count_u32]: schema.singletons.length,
      [rt_world_desc.player_resource_count_u32]: schema.playerResources.length,
      [rt_world_desc.inputs_ptr]: this.writeRecords(schema.inputs),
      [rt_world_desc.input_count_u32]: schema.inputs.length,
      [rt_world_desc.shard_rows_ptr]: this.writeCounts(settings.shards),
      [rt_world_desc.shard_count_u32]: settings.shards.length,
      [rt_world_desc.max_players_u32]: settings.maxPlayers,
      [rt_world_desc.window_ticks_u32]: settings.predictionWindow,
      [rt_world_desc.input_capacity_u32]: settings.inputCapacity,
      [rt_world_desc.signal_bytes_per_tick_u32]: settings.signalBytesPerTick,
      [rt_world_desc.state_bytes_u32]: settings.stateBytes,
      [rt_world_desc.scratch_bytes_u32]: settings.scratchBytes + bulkScratchBytes(schema),
      [rt_world_desc.signals_ptr]: this.writeSignals(schema.signals),
      [rt_world_desc.signal_count_u32]: schema.signals.length,
      [rt_world_desc.table_rows_ptr]: this.writeCounts(reserves),
      [rt_world_desc.table_count_u32]: reserves.length,
      [rt_world_desc.lists_ptr]: this.writeLists(pools),
      [rt_world_desc.list_count_u32]: pools.length,
      [rt_world_desc.grids_ptr]: this.writeGrids(schema.grids ?? []),
      [rt_world_desc.grid_count_u32]: schema.grids?.length ?? 0,
    });
    return address;
  }

  writeRecords(records: readonly (ComponentSchema & Partial<InputSchema>)[]): Pointer<'rt_record_desc'> {
    return this.writeEach(records, rt_record_desc.sizeof, (address, record) => {
      const { fields, tracked, held } = record;
      setWords(this.buffer, address, {
        [rt_record_desc.fields_ptr]: this.writeFields(fields, countedFields(record)),
        [rt_record_desc.field_count_u32]: fields.length,
        [rt_record_desc.flags_u32]: (tracked ? RT_RECORD_TRACKED : 0) | (held ? RT_RECORD_HELD : 0),
      });
    });
  }

  private writeCounts(counts: readonly number[]): number {
    return this.writeEach(counts, 4, (address, count) => this.view.setUint32(address, count, true));
  }

  private writeLists(pools: readonly PoolSchema[]): number {
    return this.writeEach(pools, rt_list_desc.sizeof, (address, { owner }) =>
      setWords(this.buffer, address, {
        [rt_list_desc.record_u32]: owner.record,
        [rt_list_desc.field_u32]: owner.field,
      }),
    );
  }

  private writeGrids(grids: readonly GridSchema[]): number {
    return this.writeEach(grids, rt_grid_desc.sizeof, (address, { width, height }) =>
      setWords(this.buffer, address, { [rt_grid_desc.width_u32]: width, [rt_grid_desc.height_u32]: height }),
    );
  }

  private writeSignals(signals: readonly SignalSchema[]): number {
    return this.writeEach(signals, rt_signal_desc.sizeof, (address, signal) =>
      setWords(this.buffer, address, {
        [rt_signal_desc.identity_ptr]: this.writeMask(identityMask(signal)),
        [rt_signal_desc.payload_bytes_u32]: recordBytes(signal),
      }),
    );
  }

  private writeMask(mask: readonly number[] | undefined): number {
    if (!mask) return 0;
    const address = this.reserve(mask.length);
    new Uint8Array(this.buffer, address).set(mask);
    return address;
  }

  private writeFields(fields: readonly FieldSchema[], counted: readonly FieldSchema[]): number {
    return this.writeEach(fields, rt_field_desc.sizeof, (address, field) => {
      this.view.setFloat64(address + rt_field_desc.min_f64, field.min ?? -Infinity, true);
      this.view.setFloat64(address + rt_field_desc.max_f64, field.max ?? Infinity, true);
      setWords(this.buffer, address, {
        [rt_field_desc.bounded_u32]: Number(field.min !== undefined || field.max !== undefined),
        [rt_field_desc.type_u32]: rt_type[field.type],
        [rt_field_desc.length_u32]: field.length ?? 1,
        [rt_field_desc.defaults_ptr]: this.writeDefaults(field),
        [rt_field_desc.counted_u32]: Number(counted.includes(field)),
      });
    });
  }

  private writeDefaults({ default: values, length = 1 }: FieldSchema): number {
    if (values === undefined) return 0;
    const defaults = new Float64Array(this.buffer, this.reserve(length * 8), length);
    if (typeof values === 'number') defaults.fill(values);
    else defaults.set(values);
    return defaults.byteOffset;
  }

  private writeEach<T>(
    items: readonly T[],
    bytes: number,
    write: (address: number, item: T) => void,
  ): number {
    const first = this.reserve(items.length * bytes);
    items.forEach((item, index) => write(first + index * bytes, item));
    return first;
  }

  private reserve(bytes: number): number {
    const address = this.next;
    this.next += Math.ceil(bytes / 8) * 8;
    return address;
  }
}
