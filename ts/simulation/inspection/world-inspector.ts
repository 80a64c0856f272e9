import { RT_FIX16_ONE } from '../../../bindings/limits.js';
import { InputLog } from '../../../bindings/rollback/input-log.js';
import { CoreState } from '../../../bindings/rollback/state.js';
import { CoreTable } from '../../../bindings/world/table.js';
import { valueAt } from '../../../schema/members.js';
import { elementName, enumMembers, type FieldSchema, type Schema } from '../../../schema/model.js';
import { fieldsOf, flatFieldsOf, type Field } from '../world/fields.js';
import { splitHandle } from '../world/handles.js';
import { IntMap } from '../world/int-map.js';
import type { List } from '../world/list.js';
import { WorldService } from '../world/world.js';
import {
  INSPECTION_PAGE_ROWS,
  type InspectedEntity,
  type InspectedRecord,
  type Inspection,
  type InspectionQuery,
} from './inspection.js';

const ELEMENTS_SHOWN = 16;

function showScalar(value: unknown, { type }: FieldSchema, members: readonly string[]): string {
  if (members.length > 0) return members.at(value as number) ?? String(value);
  if (type === 'entity' || type === 'owned') return value === -1 ? 'none' : `#${String(value)}`;
  if (type === 'bool') return String(Boolean(value));
  if (type === 'fix16') return String(Number((Number(value) / RT_FIX16_ONE).toFixed(5)));
  return type === 'float32' ? String(Number(Number(value).toPrecision(7))) : String(value);
}

function show(value: unknown, field: FieldSchema, members: readonly string[]): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (field.length === undefined) return showScalar(value, field, members);
  const shown = [...(value as Iterable<number>)]
    .slice(0, ELEMENTS_SHOWN)
    .map((one) => showScalar(one, field, members));
  return `[${shown.join(', ')}${field.length > ELEMENTS_SHOWN ? ', …' : ''}]`;
}

/** Like a list with a `maxLength`, it is shown a member at a time. */
function showCollection(given: unknown, field: FieldSchema, schema: Schema): InspectedRecord['fields'] {
  const collection = given as List<unknown> | IntMap<unknown>;
  const elements: object[] = [];
  for (const item of collection) {
    const [key, value] = collection instanceof IntMap ? (item as [number, unknown]) : [undefined, item];
    if (elements.push({ key, value }) === ELEMENTS_SHOWN) break;
  }
  const columns = (field.collection?.fields ?? []).map((inner) => ({
    name: elementName(field.name, inner),
    value: show(
      valueAt(elements, inner.name),
      { ...inner, length: collection.size },
      enumMembers(schema, inner),
    ),
  }));
  return [{ name: `${field.name}.$length`, value: String(collection.size) }, ...columns];
}

function rowsIn(bitset: Uint32Array): number[] {
  const rows: number[] = [];
  bitset.forEach((bits, word) => {
    for (let rest = bits; rest !== 0; rest &= rest - 1) rows.push(word * 32 + 31 - Math.clz32(rest & -rest));
  });
  return rows;
}

/** That of the living, and then that of each component. */
function findBitsets(state: CoreState): Uint32Array[] {
  return Array.from({ length: state.planeCount }, (_, index) => state.plane(index))
    .filter(({ role }) => role === 'alive' || role === 'presence')
    .map(({ values }) => values as Uint32Array);
}

/** Reads a world for the F3 panel and for telemetry. It changes nothing. */
export class WorldInspector extends WorldService {
  private readonly bitsets = findBitsets(new CoreState(this.world.core));
  private readonly fields = new Map<number, readonly Field[]>();

  /** `slots` are those whose resources to show. */
  inspect({ component, offset = 0, entity }: InspectionQuery = {}, slots = this.presentSlots()): Inspection {
    const { schema, store, config, core } = this.world;
    const [alive, ...members] = this.bitsets;
    const firstResource = schema.components.length + schema.singletons.length;
    const firstTable = firstResource + schema.playerResources.length;
    const tables = (schema.tables ?? []).map(({ name, reserve }, place) => ({
      name,
      length: new CoreTable(core, firstTable + place).length,
      reserve,
    }));
    const grids = (schema.grids ?? []).map(({ name, width, height }) => ({ name, width, height }));
    const listed = [
      ...tables,
      ...grids.map(({ name, width, height }) => ({ name, length: width * height })),
    ].find(({ name }) => name === component);
    const record = core.records.findIndex(({ name }) => name === component);
    const matches = listed
      ? []
      : rowsIn(members[schema.components.findIndex(({ name }) => name === component)] ?? alive);
    const matchCount = listed?.length ?? matches.length;
    const lastPage = Math.floor(Math.max(matchCount - 1, 0) / INSPECTION_PAGE_ROWS) * INSPECTION_PAGE_ROWS;
    const start = Math.min(Math.max(Math.floor(offset) || 0, 0), lastPage);
    const page = matches.slice(start, start + INSPECTION_PAGE_ROWS).map((row) => ({
      entity: row,
      components: this.componentsOf(row).map((id) => schema.components[id].name),
    }));
    const pageRows = { length: Math.min(matchCount - start, INSPECTION_PAGE_ROWS) };
    return {
      entityCount: store.count(),
      maxEntities: config.maxEntities,
      components: schema.components.map(({ name }, id) => ({ name, count: rowsIn(members[id]).length })),
      tables,
      grids,
      matchCount,
      offset: start,
      page,
      rows: listed && Array.from(pageRows, (_, at) => this.record(record, start + at)),
      selected: entity !== undefined && store.isAlive(entity) ? this.entity(entity) : undefined,
      singletons: schema.singletons.map((_, place) => this.record(schema.components.length + place, 0)),
      players: slots.map((slot) => ({
        slot,
        resources: schema.playerResources.map((_, place) => this.record(firstResource + place, slot)),
      })),
    };
  }

  /** The living entities in each shard. */
  shardCounts(): number[] {
    const { store, config } = this.world;
    const counts = config.shards.map(() => 0);
    for (const row of rowsIn(this.bitsets[0])) counts[splitHandle(store.handle(row)).shard]++;
    return counts;
  }

  private presentSlots(): number[] {
    const log = new InputLog(this.world.core);
    return [...Array(this.world.config.maxPlayers).keys()].filter((slot) => log.isPresent(slot));
  }

  private componentsOf(entity: number): number[] {
    return [...this.world.schema.components.keys()].filter((id) => this.world.store.hasComponent(entity, id));
  }

  private entity(entity: number): InspectedEntity {
    const { store } = this.world;
    const components = this.componentsOf(entity).map((id) => this.record(id, entity));
    return {
      entity,
      ...splitHandle(store.handle(entity)),
      strongCount: store.strongCount(entity),
      components,
    };
  }

  /** A struct is shown a member at a time. */
  private columnsOf(record: number): Field[] {
    const declared = new Map(fieldsOf(this.world, record).map((field) => [field.name, field]));
    return flatFieldsOf(this.world, record).fields.map((field) => declared.get(field.name) ?? field);
  }

  private record(record: number, row: number): InspectedRecord {
    const { name, fields: schemas } = this.world.core.records[record];
    const fields = this.fields.get(record) ?? this.columnsOf(record);
    this.fields.set(record, fields);
    return {
      name,
      fields: fields.flatMap((field, place) => {
        const [{ schema }, about, value] = [this.world, schemas[place], field.read(row)];
        if (about.collection) return showCollection(value, about, schema);
        return { name: field.name, value: show(value, about, enumMembers(schema, about)) };
      }),
    };
  }
}
