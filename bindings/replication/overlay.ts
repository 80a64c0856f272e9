import { type CoreExports, type Pointer, rt_event, rt_reach } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import type { EntityStore } from '../world/entity-store.js';
import { poolOf } from '../world/list.js';
import type { CoreReplicator } from './replicator.js';
import { reachOfSignals } from './rules.js';
import { ShapeLists } from './shape-lists.js';

/** Values apart from any world: plain bytes, and in order the handles that were among them. */
export interface Values<Reference = bigint> {
  readonly bytes: Uint8Array;
  readonly references: readonly Reference[];
}

export interface EmittedEvent {
  readonly type: number;
  readonly payload: Uint8Array;
  /** Whether replicas get it even if it names no entity. */
  readonly isPublic: boolean;
}

interface Column {
  readonly plane: number;
  readonly address: number;
  readonly rowBytes: number;
  readonly holdsHandles: boolean;
  /** If the column counts the elements of lists, whose own columns are these. */
  readonly list?: { readonly address: Pointer<'rt_list'>; readonly columns: readonly Column[] };
}

const HANDLE_BYTES = 8;
/**
 * On a seam the mover stands on the body in the lower row, and a replica's rows are in another order than the
 * referee's. Where the choice matters, it shows in the next tick's position.
 */
const INCIDENTAL_FIELDS = ['Character.ground', 'Character.groundPose'];

/** `retick/overlay.h`, and the copying of all that an owner is sent of an entity, or of its player's row. */
export class CoreOverlay {
  /** The part of an entity's values that may differ from the referee's with no harm. */
  readonly incidental: { readonly start: number; readonly end: number; readonly referenceCount: number };
  private readonly core: Core;
  private readonly exports: CoreExports;
  /** An entity's bytes start with one for each of these, which says whether it has the component. */
  private readonly components: readonly { readonly id: number; readonly columns: readonly Column[] }[];
  /** These follow, whether or not it has their component. */
  private readonly incidentalColumns: readonly (Column & { readonly record: number })[];
  /** A body's shapes come last. */
  private readonly shapes: ShapeLists | undefined;
  private readonly playerColumns: readonly Column[];
  private readonly reach: Uint8Array;
  // The values that are being read, or how far those that are being written have got.
  private bytes = new Uint8Array(256);
  private references: bigint[] = [];
  private byteCount = 0;
  private referenceCount = 0;

  constructor(
    private readonly replicator: CoreReplicator,
    private readonly store: EntityStore,
  ) {
    const { components, singletons, playerResources } = (this.core = replicator.core).schema;
    this.exports = replicator.exports;
    const incidentalPlanes = replicator.fields
      .filter(({ name }) => this.core.schema.simulationType && INCIDENTAL_FIELDS.includes(name))
      .map(({ plane }) => plane);
    const isIncidental = ({ plane }: Column): boolean => incidentalPlanes.includes(plane);
    const sent = components
      .map((_, id) => ({ id, columns: this.sentColumnsOf(id) }))
      .filter(({ id }) => replicator.reachesRecord(id, true));
    this.components = sent.map(({ id, columns }) => ({
      id,
      columns: columns.filter((column) => !isIncidental(column)),
    }));
    this.incidentalColumns = sent.flatMap(({ id, columns }) =>
      columns.filter(isIncidental).map((column) => ({ ...column, record: id })),
    );
    this.startReading(sent.length);
    for (const column of this.incidentalColumns) this.readCells(column, 0, 1);
    this.incidental = { start: sent.length, end: this.byteCount, referenceCount: this.references.length };
    const firstPlayerRecord = components.length + singletons.length;
    this.playerColumns = playerResources.flatMap((_, place) => this.sentColumnsOf(firstPlayerRecord + place));
    this.shapes = ShapeLists.of(replicator);
    this.reach = reachOfSignals(this.core.schema, []);
  }

  lift(): void {
    this.core.resetStack();
    this.exports.rt_overlay_lift(this.core.world);
  }

  beginTick(tick: number): void {
    this.exports.rt_overlay_begin_tick(this.core.world, tick);
  }

  /** Those of the tick in progress that a replica can be sent. */
  events(): EmittedEvent[] {
    const { world, words, bytes } = this.core;
    const events: EmittedEvent[] = [];
    for (let at = 0; (at = this.exports.rt_overlay_next_event(world, at)) !== 0;) {
      const type = words[(at + rt_event.type_u32) >> 2];
      if (!(this.reach[type] >= rt_reach.whenAboutEntities)) continue;
      const start = at + rt_event.payload_u8;
      const payload = bytes.slice(start, start + words[(at + rt_event.payload_bytes_u32) >> 2]);
      events.push({ type, payload, isPublic: this.reach[type] === rt_reach.unlessAboutHidden });
    }
    return events;
  }

  ownerOf(row: number): number {
    return this.replicator.ownerOf(row);
  }

  rowsOwnedBy(slot: number): number[] {
    const rows: number[] = [];
    for (let row = -1; (row = this.exports.rt_next_owned(this.replicator.address, slot, row + 1)) >= 0;)
      rows.push(row);
    return rows;
  }

  readEntity(row: number): Values {
    const { components } = this;
    this.startReading(components.length);
    for (const column of this.incidentalColumns) this.readCells(column, row, 1);
    components.forEach(({ id, columns }, place) => {
      this.bytes[place] = Number(this.store.hasComponent(row, id));
      if (this.bytes[place]) for (const column of columns) this.readCells(column, row, 1);
    });
    const shapes = this.shapes?.entryOf(row);
    if (shapes) {
      this.makeRoom(shapes.length);
      this.bytes.set(shapes, this.byteCount);
      this.byteCount += shapes.length;
    }
    return this.finishReading();
  }

  readPlayer(slot: number): Values {
    this.startReading(0);
    for (const column of this.playerColumns) this.readCells(column, slot, 1);
    return this.finishReading();
  }

  /** Whether one entity has every component that another has. */
  hasComponentsOf(entity: Uint8Array, other: Uint8Array): boolean {
    return this.components.every((_, place) => entity[place] >= other[place]);
  }

  /** The methods below go between this and `close`. */
  open(): void {
    this.exports.rt_overlay_open(this.replicator.address);
  }

  close(): void {
    this.exports.rt_overlay_close(this.replicator.address);
  }

  /** Gives `row`, or another of its shard if it is taken, or -1. */
  spawn(row: number, version: number): number {
    return this.exports.rt_overlay_spawn(this.replicator.address, row, version);
  }

  evict(row: number): void {
    this.exports.rt_overlay_evict(this.replicator.address, row);
  }

  writeEntity(row: number, values: Values): void {
    this.byteCount = this.incidental.end;
    this.referenceCount = this.incidental.referenceCount;
    this.components.forEach(({ id, columns }, place) => {
      if (!values.bytes[place]) return void this.store.removeComponent(row, id);
      this.store.addComponent(row, id);
      for (const column of columns) this.writeCells(column, row, 1, values);
    });
    this.shapes?.supply(row, values.bytes.subarray(this.byteCount));
    this.byteCount = this.incidental.start;
    this.referenceCount = 0;
    for (const column of this.incidentalColumns)
      this.writeCells(column, this.store.hasComponent(row, column.record) ? row : -1, 1, values);
  }

  writePlayer(slot: number, values: Values): void {
    this.byteCount = this.referenceCount = 0;
    for (const column of this.playerColumns) this.writeCells(column, slot, 1, values);
  }

  private sentColumnsOf(record: number): Column[] {
    const { core, replicator } = this;
    const columnAt = (plane: number): Column => {
      const { values, length } = replicator.planes[plane];
      const holdsHandles = values instanceof BigUint64Array;
      return { plane, address: values.byteOffset, rowBytes: length * values.BYTES_PER_ELEMENT, holdsHandles };
    };
    return replicator.fields
      .filter((field) => field.record === record && replicator.reaches(field.plane, true))
      .map(({ plane, field, schema }) => {
        if (!schema.collection) return columnAt(plane);
        const pool = replicator.fields.filter((member) => member.record === poolOf(core, record, field));
        const address = this.exports.rt_list_of(core.world, record, field);
        return {
          ...columnAt(plane),
          list: { address, columns: pool.map((member) => columnAt(member.plane)) },
        };
      });
  }

  private startReading(byteCount: number): void {
    this.byteCount = 0;
    this.makeRoom(byteCount);
    this.byteCount = byteCount;
    this.references = [];
  }

  private finishReading(): Values {
    return { bytes: this.bytes.slice(0, this.byteCount), references: this.references };
  }

  private makeRoom(moreBytes: number): void {
    if (this.byteCount + moreBytes <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.byteCount + moreBytes));
    larger.set(this.bytes);
    this.bytes = larger;
  }

  private readCells({ address, rowBytes, holdsHandles, list }: Column, row: number, count: number): void {
    const { view, bytes: memory } = this.core;
    const start = address + row * rowBytes;
    const end = start + count * rowBytes;
    if (holdsHandles) {
      // As in a delta, a reference to the dead is none.
      for (let at = start; at < end; at += HANDLE_BYTES)
        this.references.push(this.store.resolveAt(view, at) < 0 ? 0n : view.getBigUint64(at, true));
      return;
    }
    this.makeRoom(end - start);
    for (let at = start; at < end; at++) this.bytes[this.byteCount++] = memory[at];
    if (!list) return;
    const place = this.exports.rt_list_place(list.address, row, 0);
    for (const column of list.columns) this.readCells(column, place, view.getUint32(start, true));
  }

  /** With a negative `row` it only passes over the values. */
  private writeCells(column: Column, row: number, count: number, values: Values): void {
    const { plane, address, rowBytes, holdsHandles, list } = column;
    const { world, view, bytes: memory } = this.core;
    const start = address + row * rowBytes;
    const end = start + count * rowBytes;
    if (list) {
      const length = new DataView(values.bytes.buffer).getUint32(this.byteCount, true);
      this.byteCount += rowBytes;
      const fits = this.exports.rt_overlay_reset_list(list.address, row, length);
      const place = fits ? this.exports.rt_list_place(list.address, row, 0) : -1;
      for (const member of list.columns) this.writeCells(member, place, length, values);
    } else if (row < 0) {
      if (holdsHandles) this.referenceCount += (end - start) / HANDLE_BYTES;
      else this.byteCount += end - start;
    } else {
      this.exports.rt_overlay_touch(world, plane);
      if (!holdsHandles) for (let at = start; at < end; at++) memory[at] = values.bytes[this.byteCount++];
      else
        for (let at = start; at < end; at += HANDLE_BYTES)
          view.setBigUint64(at, values.references[this.referenceCount++], true);
    }
  }
}
