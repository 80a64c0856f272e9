import { declaredName, type EventSchema, type FieldSchema } from '../../schema/model.js';
import {
  type CoreExports,
  type Pointer,
  rt_delta_item,
  RT_NO_VIEWER,
  rt_route,
  rt_type,
} from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import { type Core, STAGING_BYTES } from '../core.js';
import { varint } from '../memory.js';
import { CoreState, type Plane } from '../rollback/state.js';
import { planeNames, writeRules } from './rules.js';

const FIRST_BUFFER_BYTES = 16_384;
const ROUTES = {
  multicast: rt_route.others,
  serverToClient: rt_route.client,
  clientToServer: rt_route.server,
};

/** `rt_delta_item`. `field` is absent for an event, whose `row` is its signal. */
export interface DeltaItem {
  readonly field?: FieldPlane;
  readonly row: number;
  readonly tick: number;
  readonly bytes: Uint8Array;
}

export interface FieldPlane {
  readonly plane: number;
  readonly record: number;
  readonly field: number;
  /** `Record.field`. */
  readonly name: string;
  readonly schema: FieldSchema;
}

const replicators = new WeakMap<Core, CoreReplicator>();

/** `rt_replicator`, and the memory that deltas and snapshots pass through. */
export class CoreReplicator {
  readonly exports: CoreExports;
  readonly address: Pointer<'rt_replicator'>;
  /** Where a payload is written before `route`. */
  readonly outgoing: DataView;
  readonly planes: readonly Plane[];
  /** Every field of the state, in the schema's order. */
  readonly fields: readonly FieldPlane[];
  /** Scratch is never freed, so a tracker that ends leaves its baseline for the next. */
  readonly spareBaselines: number[] = [];
  private readonly byPlane: ReadonlyMap<number, FieldPlane>;
  private readonly reach: number;
  private readonly relevant: number;
  private buffer = 0;
  private bufferBytes = 0;

  private constructor(readonly core: Core) {
    const state = new CoreState(core);
    const planes = Array.from({ length: state.planeCount }, (_, plane) => state.plane(plane));
    const { desc, reach } = writeRules(core, planes);
    this.planes = planes;
    this.exports = core.exports;
    this.address = core.allocated(this.exports.rt_replicator_create(core.world, desc));
    this.outgoing = new DataView(core.buffer, core.staging, STAGING_BYTES);
    this.reach = reach;
    this.relevant = core.allocScratch(Math.ceil(core.rowCount / 32) * 4);
    this.fields = planes.flatMap((plane, index) =>
      plane.role === 'field' ? this.describe(plane, index) : [],
    );
    this.byPlane = new Map(this.fields.map((field) => [field.plane, field]));
  }

  static of(core: Core): CoreReplicator {
    const replicator = replicators.get(core) ?? new CoreReplicator(core);
    replicators.set(core, replicator);
    return replicator;
  }

  ownerOf(entity: number): number {
    return this.exports.rt_entity_owner(this.address, asRow(entity));
  }

  /** The state of the world's generator. */
  get generatorBytes(): Uint8Array {
    const { values } = this.planes.find(({ role }) => role === 'prng') as Plane;
    return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  }

  /** Whether a row's owner is sent a plane, or with `owner` false, whether other clients are. */
  reaches(plane: number, owner: boolean): boolean {
    return this.exports.rt_plane_reaches(this.address, plane, Number(owner)) !== 0;
  }

  /** The same for any part of a record. */
  reachesRecord(record: number, owner: boolean): boolean {
    return this.planes.some(
      (about, plane) =>
        (about.role === 'field' || about.role === 'presence') &&
        about.record === record &&
        this.reaches(plane, owner),
    );
  }

  mayWrite(slot: number, { plane }: FieldPlane, row: number): boolean {
    return this.exports.rt_client_may_write(this.address, asRow(slot), plane, asRow(row)) !== 0;
  }

  route(entity: number, event: EventSchema, signal: number, slot: number, payloadBytes: number): void {
    const { world, staging } = this.core;
    const route = ROUTES[event.condition];
    const reliable = Number(event.delivery === 'reliableOrdered');
    const code = this.exports.rt_event_route(
      world,
      asRow(entity),
      signal,
      route,
      slot,
      reliable,
      staging,
      payloadBytes,
    );
    if (code !== 0) throw this.core.error(code, `Cannot emit ${event.name}`);
  }

  /** Valid until the next snapshot or delta. `extra` becomes a last entry of plain bytes. */
  captureSnapshot(
    tick: number,
    relevant: Uint32Array | undefined,
    viewer = RT_NO_VIEWER,
    extra?: { readonly name: string; readonly bytes: Uint8Array },
  ): Uint8Array {
    const tail = extra ? entryOfBytes(extra.name, extra.bytes) : [];
    const rows = this.stageRows(relevant);
    for (;;) {
      const size =
        this.exports.rt_snapshot_capture(this.address, tick, rows, viewer, this.buffer, this.bufferBytes) >>>
        0;
      const total = size + tail.length;
      if (total > this.bufferBytes) {
        this.reserve(total);
        continue;
      }
      this.core.bytes.set(tail, this.buffer + size);
      if (extra) this.exports.rt_snapshot_seal(this.buffer, total);
      return this.core.bytes.subarray(this.buffer, this.buffer + total);
    }
  }

  /** Throws unless all of the delta can be applied. Its items last until the next snapshot or delta. */
  checkDelta(bytes: Uint8Array): DeltaItem[] {
    const code = this.exports.rt_delta_check(this.address, this.stage(bytes), bytes.length);
    if (code !== 0) throw this.core.error(code, 'Cannot apply the delta');
    const items: DeltaItem[] = [];
    for (let item; (item = this.exports.rt_delta_next_item(this.address)) !== 0;)
      items.push(this.itemAt(item));
    return items;
  }

  /** Leaves a tick open. True if the delta replaced the world. */
  applyDelta(): boolean {
    return this.exports.rt_delta_apply(this.address) !== 0;
  }

  fieldAt(item: Pointer<'rt_delta_item'>): FieldPlane | undefined {
    return this.byPlane.get(this.core.words[(item + rt_delta_item.plane_u32) >> 2]);
  }

  stageReach(reach: Uint8Array): void {
    this.core.bytes.set(reach, this.reach);
  }

  stageRows(bits: Uint32Array | undefined): number {
    if (!bits) return 0;
    this.core.words.set(bits, this.relevant / 4);
    return this.relevant;
  }

  /** Growing by half keeps what was outgrown to twice what is in use. */
  reserve(bytes: number): number {
    if (bytes > this.bufferBytes) {
      const grown = Math.ceil(Math.max(bytes, this.bufferBytes * 1.5, FIRST_BUFFER_BYTES));
      this.buffer = this.core.allocScratch(grown);
      this.bufferBytes = grown;
    }
    return this.buffer;
  }

  stage(bytes: Uint8Array): number {
    const address = this.reserve(bytes.length);
    this.core.bytes.set(bytes, address);
    return address;
  }

  private itemAt(item: Pointer<'rt_delta_item'>): DeltaItem {
    const { buffer, view } = this.core;
    const size = view.getUint32(item + rt_delta_item.size_u32, true);
    return {
      field: this.fieldAt(item),
      row: view.getUint32(item + rt_delta_item.row_u32, true),
      tick: view.getUint32(item + rt_delta_item.tick_u32, true),
      bytes: new Uint8Array(buffer, view.getUint32(item + rt_delta_item.data_ptr, true), size),
    };
  }

  private describe(about: Plane, plane: number): FieldPlane {
    const { record, field } = about;
    const [name] = planeNames(this.core, about);
    return {
      plane,
      record,
      field,
      name: declaredName(name),
      schema: this.core.records[record].fields[field],
    };
  }
}

/** Its name, the kind Fixed, its type, an array length of 1, its number of rows, and those. */
function entryOfBytes(name: string, bytes: Uint8Array): number[] {
  return [
    name.length,
    ...new TextEncoder().encode(name),
    0,
    rt_type.uint8,
    1,
    ...varint(bytes.length),
    ...bytes,
  ];
}
