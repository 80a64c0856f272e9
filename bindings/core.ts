import {
  declaredName,
  isGrid,
  isPool,
  stateRecords,
  type RecordSchema,
  type Schema,
  type TableSchema,
} from '../schema/model.js';
import {
  type ErrorCode,
  type Pointer,
  rt_error,
  rt_overflow,
  RT_POOL_SPREAD,
} from '../wasm/abi.generated.js';
import { viewArray, type NumberArray, type NumberType } from './columns.js';
import { descriptionBytes, DescriptionWriter, type WorldSettings } from './description.js';
import { RetickError } from './errors.js';
import { Extension } from './extension.js';
import { textAt } from './memory.js';
import { instantiate, MAX_HEAP_BYTES, type Instance } from './module.js';

/** Room for the arguments of one call, such as a payload or a filter's terms. */
export const STAGING_BYTES = 16_384;

const cores = new WeakMap<ArrayBufferLike, Core>();
/** A small instance of each module, kept to ask it how large a world's memory must be. */
const surveyors = new WeakMap<WebAssembly.Module, Instance>();

/** Gives the scratch memory that something will take besides what the settings allow for. */
export type ScratchMeasure = (surveyor: Instance, desc: Pointer<'rt_world_desc'>) => number;

async function surveyorFor(module: WebAssembly.Module, bytes: number): Promise<Instance> {
  let surveyor = surveyors.get(module);
  if (!surveyor || surveyor.heapStart + bytes > surveyor.buffer.byteLength) {
    surveyor = await instantiate(module, bytes);
    surveyors.set(module, surveyor);
  }
  await Extension.linkAll(surveyor.memory);
  return surveyor;
}

/** An `rt_error` as an exception, with or without a world. */
export function coreError(
  { exports, buffer }: Pick<Instance, 'exports' | 'buffer'>,
  code: ErrorCode,
  attempt?: string,
): RetickError {
  const cause = textAt(buffer, exports.rt_error_message(code));
  const message = attempt ? `${attempt}: ${cause}.` : `${cause[0].toUpperCase()}${cause.slice(1)}.`;
  return new RetickError(textAt(buffer, exports.rt_error_name(code)), message);
}

/** One world in a linear memory of its own. */
export class Core {
  readonly exports: Instance['exports'];
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  readonly world: Pointer<'rt_world'>;
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly view: DataView;
  readonly staging: number;
  readonly rowCount: number;
  readonly records: readonly RecordSchema[];
  private readonly stackTop: number;

  private constructor(
    readonly module: WebAssembly.Module,
    { exports, memory, buffer, heapStart }: Instance,
    headerBytes: number,
    readonly schema: Schema,
    readonly settings: WorldSettings,
  ) {
    this.exports = exports;
    this.memory = memory;
    this.buffer = buffer;
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.view = new DataView(buffer);
    this.staging = heapStart;
    this.stackTop = exports.__stack_pointer.value as number;
    this.rowCount = settings.shards.reduce((sum, rows) => sum + rows);
    this.records = stateRecords(schema);
    const desc = new DescriptionWriter(buffer, heapStart + STAGING_BYTES).writeWorld(schema, settings);
    this.world = exports.rt_world_create(desc, heapStart + headerBytes);
    cores.set(buffer, this);
  }

  static async create(
    module: WebAssembly.Module,
    schema: Schema,
    given: WorldSettings,
    moreScratch?: ScratchMeasure,
  ): Promise<Core> {
    const surveyor = await surveyorFor(module, descriptionBytes(schema, given.shards.length));
    const describe = (described: WorldSettings): Pointer<'rt_world_desc'> =>
      new DescriptionWriter(surveyor.buffer, surveyor.heapStart).writeWorld(schema, described);
    const more = (moreScratch?.(surveyor, describe(given)) ?? 0) + Extension.scratchOfAll(schema);
    const settings = { ...given, scratchBytes: Math.min(given.scratchBytes + more, MAX_HEAP_BYTES) };
    const worldBytes = surveyor.exports.rt_world_bytes(describe(settings));
    if (worldBytes === 0) {
      throw new RetickError(
        'BadDescription',
        "The schema or the configuration is outside the engine's limits.",
      );
    }
    const headerBytes = STAGING_BYTES + descriptionBytes(schema, settings.shards.length);
    if (headerBytes + worldBytes > MAX_HEAP_BYTES) {
      const size = `${Math.ceil(worldBytes / 2 ** 20)} MiB`;
      throw new RetickError(
        'WorldTooLarge',
        `This world and its history need ${size}, and the limit is 2 GiB. Lower config.maxEntities, config.predictionWindow, a reserve or a grid's size.`,
      );
    }
    const instance = await instantiate(module, headerBytes + worldBytes);
    await Extension.linkAll(instance.memory);
    return new Core(module, instance, headerBytes, schema, settings);
  }

  /** The world that lives in a buffer, if one does. */
  static of(buffer: ArrayBufferLike): Core | undefined {
    return cores.get(buffer);
  }

  check(code: ErrorCode): void {
    if (code !== 0) throw this.error(code);
  }

  /** `attempt` says what failed, as in "Cannot add Body to entity 4". */
  error(code: ErrorCode, attempt?: string): RetickError {
    if (code !== rt_error.errorTableFull && code !== rt_error.errorListFull)
      return coreError(this, code, attempt);
    const at = this.exports.rt_table_overflow(this.world);
    const table = this.records[this.view.getUint32(at + rt_overflow.table_u32, true)] as TableSchema;
    const rows = this.view.getUint32(at + rt_overflow.rows_u32, true);
    const [name, cause] = isPool(table)
      ? ['ListFull', `${declaredName(table.name)} would need ${rows} elements in all, and its reserve`]
      : ['TableFull', `${table.name} would need ${rows} rows, and its $reserve`];
    return new RetickError(name, `${attempt ? `${attempt}: ` : ''}${cause} is ${table.reserve}.`);
  }

  /** Passes on what a C function allocated from scratch, or throws if there was no room. */
  allocated<Address extends Pointer>(address: Address): Address {
    if (address !== 0) return address;
    throw new RetickError(
      'ScratchFull',
      'The memory for queries and caches is used up. Make each query, index and cursor once, or raise config.scratchBytes.',
    );
  }

  allocScratch(bytes: number): number {
    return this.allocated(bytes > MAX_HEAP_BYTES ? 0 : this.exports.rt_scratch_alloc(this.world, bytes));
  }

  allocState(bytes: number): number {
    const address = bytes > MAX_HEAP_BYTES ? 0 : this.exports.rt_state_alloc(this.world, bytes);
    if (address !== 0) return address;
    if (this.started) {
      throw new RetickError(
        'StateFixed',
        "State can be reserved only in a system's constructor or in setup.",
      );
    }
    throw new RetickError(
      'StateFull',
      'The memory for state outside the schema is used up. Raise config.stateBytes.',
    );
  }

  /** Whether setup is over. */
  get started(): boolean {
    return this.exports.rt_history_holds(this.world, this.exports.rt_verified_tick(this.world)) !== 0;
  }

  /** A record is a component's place in the schema; singletons, the other state records count on. */
  columnAddress(record: number, field: number): number {
    return this.exports.rt_column(this.world, record, field);
  }

  /** The values of a field that is not a reference. */
  column(record: number, field: number): NumberArray {
    const { type, length = 1 } = this.records[record].fields[field];
    return viewArray(
      type as NumberType,
      this.buffer,
      this.columnAddress(record, field),
      this.rowsOf(record) * length,
    );
  }

  declareWrites(record: number, field: number, written: boolean): void {
    this.exports.rt_column_declare(this.world, record, field, Number(written));
  }

  /** How many rows a record's columns have. */
  rowsOf(record: number): number {
    const { components, singletons } = this.schema;
    const about = this.records[record];
    if (record < components.length) return this.rowCount;
    if (record < components.length + singletons.length) return 1;
    if (isGrid(about)) return about.width * about.height;
    if (isPool(about)) return about.reserve * RT_POOL_SPREAD;
    return (about as Partial<TableSchema>).reserve ?? this.settings.maxPlayers;
  }

  /** An exception or a trap that passes through C leaves its frames on the stack. */
  resetStack(): void {
    this.exports.__stack_pointer.value = this.stackTop;
  }
}
