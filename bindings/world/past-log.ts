import type { RewindSchema, ScalarType } from '../../schema/model.js';
import type { NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import type { EntityStore } from './entity-store.js';
import { CoreTable } from './table.js';

const FULL_TURN = 2 * Math.PI;
const FULL_TURNS: Partial<Record<ScalarType, number>> = {
  float32: FULL_TURN,
  float64: FULL_TURN,
  fix16: 411_775,
};
/** Before the kept fields come the tick, the entity's row and its version. */
const FIRST_KEPT = 3;
const QUATERNION = 'Transform3d.rotation';

interface KeptField {
  readonly name: string;
  readonly component: number;
  readonly live: NumberArray;
  readonly past: NumberArray;
  /** Other numbers may be ids or frames, which have nothing between them. */
  readonly isContinuous: boolean;
  /** 0 unless it is an angle. */
  readonly fullTurn: number;
  readonly isQuaternion: boolean;
}

interface Swap {
  readonly field: KeptField;
  readonly entity: number;
  readonly present: number;
  readonly shown: number;
}

/** A rewind's table: a row for each of its entities after each recent tick, by tick and then by entity. */
export class PastLog {
  isShowing = false;
  /** It never is on a replica. */
  private isKept = false;
  private readonly rows: CoreTable;
  private readonly ticks: NumberArray;
  private readonly entities: NumberArray;
  private readonly versions: NumberArray;
  private readonly fields: readonly KeptField[];
  private readonly quaternion: readonly NumberArray[];
  private readonly teleports: NumberArray | undefined;
  private readonly maxTicks: number;
  private readonly swaps: Swap[] = [];
  private readonly absent = new Set<number>();

  constructor(
    private readonly core: Core,
    private readonly store: EntityStore,
    record: number,
    { fields, angles, teleports, maxMs }: RewindSchema,
    fps: number,
    private readonly members: { readonly entities: Int32Array },
  ) {
    this.rows = new CoreTable(core, record);
    [this.ticks, this.entities, this.versions] = [0, 1, 2].map((field) => core.column(record, field));
    this.maxTicks = (maxMs * fps) / 1000;
    this.fields = fields.map((name, index) => {
      const component = core.records.findIndex((owner) => name.startsWith(`${owner.name}.`));
      const owner = core.records[component];
      const field = owner.fields.findIndex((candidate) => `${owner.name}.${candidate.name}` === name);
      const fullTurn = FULL_TURNS[owner.fields[field].type];
      return {
        name,
        component,
        live: core.column(component, field),
        past: core.column(record, FIRST_KEPT + index),
        isContinuous: fullTurn !== undefined && name !== teleports,
        fullTurn: angles.includes(name) ? (fullTurn ?? 0) : 0,
        isQuaternion: name.startsWith(QUATERNION),
      };
    });
    this.quaternion = this.fields.filter(({ isQuaternion }) => isQuaternion).map(({ past }) => past);
    this.teleports = this.fields.find(({ name }) => name === teleports)?.past;
    // Only new rows are written, and history is told of those.
    core.exports.rt_record_lend(core.world, record, 0);
  }

  /** The first step of each tick, when the columns are as the one before left them. */
  update(tick: number): void {
    const { rows, ticks, entities, versions, fields, store } = this;
    this.isKept = true;
    // A snapshot may have brought rows of another timeline.
    rows.resize(this.firstRowOf(tick - 1));
    rows.remove(0, this.firstRowOf(Math.floor(tick - 1 - this.maxTicks)));
    const members = this.members.entities;
    const start = rows.length;
    rows.resize(start + members.length);
    for (let i = 0; i < members.length; i++) {
      ticks[start + i] = tick - 1;
      entities[start + i] = members[i];
      versions[start + i] = store.versions[members[i]];
    }
    for (let field = 0; field < fields.length; field++) {
      const { live, past } = fields[field];
      for (let i = 0; i < members.length; i++) past[start + i] = live[members[i]];
    }
  }

  /** With no moment, or no past, as on a replica, the present stays. */
  show(moment: number): void {
    this.isShowing = true;
    if (!(moment > 0) || (this.rows.length === 0 && !this.isKept)) return;
    // Not the last row's tick, since the filter may have been empty since.
    const newest = this.core.exports.rt_world_tick(this.core.world) - 1;
    const shown = Math.min(Math.max(moment, newest - this.maxTicks), newest);
    const [before, after] = [Math.floor(shown), Math.ceil(shown)].map((tick) => this.rowsByEntity(tick));
    for (const entity of this.members.entities) {
      const to = after.get(entity);
      if (to === undefined) this.absent.add(entity);
      else this.swap(entity, before.get(entity) ?? to, to, shown % 1);
    }
  }

  /** Gives the name of a field that has been changed since `show`, if any has. */
  returnToPresent(): string | undefined {
    let written: string | undefined;
    for (const { field, entity, present, shown } of this.swaps.splice(0)) {
      const isThere = this.store.hasComponent(entity, field.component);
      if (!isThere || !Object.is(field.live[entity], shown)) written ??= `${field.name} of entity ${entity}`;
      if (isThere) field.live[entity] = present;
    }
    this.absent.clear();
    this.isShowing = false;
    return written;
  }

  wasThere(entity: number): boolean {
    return !this.absent.has(entity);
  }

  /** As a view draws it: between two rows, the short way round, and after a teleport at once. */
  private swap(entity: number, from: number, to: number, fraction: number): void {
    const jumped = this.teleports?.[from] !== this.teleports?.[to];
    // A quaternion and its negative are one rotation, and the nearer of them is the short way round.
    const isNegated = this.quaternion.reduce((dot, past) => dot + past[from] * past[to], 0) < 0;
    for (const field of this.fields) {
      const { live, past, isContinuous, fullTurn, isQuaternion } = field;
      const present = live[entity];
      const change = (isQuaternion && isNegated ? -past[to] : past[to]) - past[from];
      const step = fullTurn === 0 ? change : change - fullTurn * Math.round(change / fullTurn);
      const isBetween = isContinuous && !jumped && Number.isFinite(step) && (step !== 0 || isNegated);
      live[entity] = isBetween ? past[from] + step * fraction : past[to];
      this.swaps.push({ field, entity, present, shown: live[entity] });
    }
  }

  /** Of those that are still the same entities. */
  private rowsByEntity(tick: number): Map<number, number> {
    const { entities, versions, store } = this;
    const found = new Map<number, number>();
    for (let row = this.firstRowOf(tick), end = this.firstRowOf(tick + 1); row < end; row++)
      if (store.versions[entities[row]] === versions[row]) found.set(entities[row], row);
    return found;
  }

  /** The first row of that tick or a later one. */
  private firstRowOf(tick: number): number {
    let low = 0;
    for (let high = this.rows.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.ticks[middle] < tick) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
