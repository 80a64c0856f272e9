import { extensibleView, isReference, type NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { CoreList, poolOf } from '../../../bindings/world/list.js';
import { CoreTable } from '../../../bindings/world/table.js';
import { type Member, membersOf } from '../../../schema/members.js';
import { declaredName, type FieldSchema, isHiddenLength } from '../../../schema/model.js';
import { BoundedStorage, withListMethods } from './bounded-list.js';
import { type Collection, Elements } from './elements.js';
import { EntityColumn, EntityList } from './entity-column.js';
import { asList, checkEnum, countFor } from './given-values.js';
import { IntMap } from './int-map.js';
import { List, type ListReader } from './list.js';
import { blankOf, type MemberAccess, structField } from './structs.js';
import { TextColumn } from './text.js';
import type { World } from './world.js';

/** Bytes with a length may be a `string` field, which takes text too. */
type TextFor<Values, Name extends keyof Values> = Values[Name] extends Uint8Array
  ? `${Name & string}Length` extends keyof Values
    ? string
    : never
  : never;

/** Any list may be given for another. */
type AnyList<Given> = Given extends ListReader<infer Value> ? ListReader<ElementInit<Value>> : never;

/** Values to write: every field is optional, and an array may be any list of numbers, or a shorter one. */
export type Init<Values> = {
  readonly [Name in keyof Values]?: Values[Name] extends Collection<unknown>
    ? CollectionInit<Values[Name]>
    : Values[Name] extends EntityList
      ? ArrayLike<number> | EntityList
      : Values[Name] extends ArrayLike<number> & Iterable<number>
        ? ArrayLike<number> | TextFor<Values, Name> | AnyList<Values[Name]>
        : StructInit<Values[Name]> | AnyList<Values[Name]>;
};

/** One element to write. The members of a struct are optional. */
export type ElementInit<Value> = Value extends object ? Init<Value> : Value;

/** All the elements of a list or a map. */
export type CollectionInit<Given> =
  Given extends IntMap<infer Value>
    ? Iterable<readonly [number, ElementInit<Value>]> | Readonly<Record<number, ElementInit<Value>>>
    : Given extends List<infer Value>
      ? Iterable<ElementInit<Value>>
      : never;

type StructInit<Value> = Value extends readonly (infer Element)[]
  ? readonly Init<Element>[]
  : Value extends object
    ? Init<Value>
    : Value;

/** One field of a component, singleton, player resource or table, by row. */
export interface Field {
  readonly name: string;
  readonly isArray: boolean;
  /** A struct has `members` instead. */
  readonly column?: NumberArray | EntityColumn;
  readonly members?: readonly Field[];
  /** Reaches one struct, where the field may be an array of them. */
  readonly element?: Access;
  /** Set on a list or a map of any kind. */
  readonly collectionAt?: (row: number) => object;
  /** Set on a `text` field. */
  readonly text?: TextColumn;
  /** The length of a `text` field, which only `unsafe` shows. */
  readonly hidden?: boolean;
  /** A number, a boolean, a string, a struct's cursor, or for an array a new view of it. */
  read(row: number): unknown;
  /** Throws for a value that `write` would refuse, so that a struct is not left half written. */
  readonly check?: (value: unknown) => void;
  /** A field of varying size also sets its length or flag: to the one among `others`, or else from the value. */
  write(row: number, value: unknown, others?: Readonly<Record<string, unknown>>): void;
}

export type Access = Pick<Field, 'read' | 'check' | 'write'>;

function numberAccess(column: NumberArray, boolean: boolean): Access {
  if (boolean)
    return { read: (row) => column[row] !== 0, write: (row, value) => void (column[row] = value ? 1 : 0) };
  return { read: (row) => column[row], write: (row, value) => void (column[row] = value as number) };
}

function arrayAccess(column: NumberArray, length: number, label: string): Access {
  return {
    read: (row) => column.subarray(row * length, (row + 1) * length),
    check: (value) => asList(value, length, label),
    write(row, value) {
      const list = asList(value, length, label);
      column.set(list, row * length);
      column.fill(0, row * length + list.length, (row + 1) * length);
    },
  };
}

function enumAccess(
  access: Access,
  named: NonNullable<FieldSchema['enum']>,
  length: number | undefined,
  label: string,
): Access {
  const check = (value: unknown): void => {
    if (length === undefined) return checkEnum(value, named, label);
    const list = asList(value, length, label);
    for (let i = 0; i < list.length; i++) checkEnum(list[i], named, label);
  };
  return {
    ...access,
    check,
    write(row, value) {
      check(value);
      access.write(row, value);
    },
  };
}

/** In an array of structs, `perRow` of the rows here make one of the column's. */
function referenceAccess(
  column: EntityColumn,
  length: number | undefined,
  perRow: number,
  label: string,
): Access {
  if (length === undefined && perRow === 1)
    return { read: (row) => column.get(row), write: (row, value) => column.set(row, value as number) };
  const rowOf = (row: number): number => Math.floor(row / perRow);
  if (length === undefined) {
    return {
      read: (row) => column.get(rowOf(row), row % perRow),
      write: (row, value) => column.set(rowOf(row), value as number, row % perRow),
    };
  }
  return {
    read: (row) => new EntityList(column, rowOf(row), length, (row % perRow) * length),
    check: (value) => asList(value, length, label),
    write(row, value) {
      const list = asList(value, length, label);
      const first = (row % perRow) * length;
      for (let i = 0; i < length; i++) column.set(rowOf(row), i < list.length ? list[i] : -1, first + i);
    },
  };
}

function withCount(field: Field, schema: Member, label: string, count: Field): Field {
  return {
    ...field,
    write(row, value, others) {
      field.write(row, value);
      count.write(row, countFor(schema, label, value, others?.[count.name]));
    },
  };
}

function withText(field: Field, schema: Member, label: string, count: Field): Field {
  const text = new TextColumn(
    field.column as Uint8Array,
    count.column as Uint16Array,
    schema.length ?? 0,
    label,
  );
  if (schema.variable?.text) {
    const write = (row: number, value: unknown): void => text.set(row, value as string);
    return { ...field, isArray: false, text, read: (row) => text.get(row), write };
  }
  return {
    ...field,
    write: (row, value, others) =>
      typeof value === 'string' ? text.set(row, value) : field.write(row, value, others),
  };
}

/** Each row has one object, made on first use. */
function perRow<Made>(make: (row: number) => Made): (row: number) => Made {
  const made: Made[] = [];
  return (row) => (made[row] ??= make(row));
}

function collectionField(world: World, record: number, field: number, label: string): Field {
  const { name, collection } = world.core.records[record].fields[field];
  const core = new CoreList(world.core, record, field, label);
  const pool = fieldsOf(world, poolOf(world.core, record, field));
  const value = pool[pool.length - 1];
  const schemas = collection?.fields ?? [];
  const blank = value.members && blankOf(membersOf(schemas)[pool.length - 1], schemas);
  const elements = new Elements(label, value, value.members, blank);
  const collectionAt = perRow((row) =>
    collection?.kind === 'map'
      ? new IntMap(core, elements, row, pool[0].column as Int32Array)
      : new List(core, elements, row),
  );
  return {
    name,
    isArray: false,
    collectionAt,
    read: collectionAt,
    write: (row, given) => collectionAt(row).assign(given),
  };
}

/** A list that a game has kept must not write to a row that has since gone. */
function rowCheckFor({ core, schema, store }: World, record: number): (row: number) => void {
  const { name } = core.records[record];
  const table = 'reserve' in core.records[record] ? new CoreTable(core, record) : undefined;
  return (row) => {
    if (record < schema.components.length && !store.hasComponent(row, record))
      throw new RetickError(
        store.isAlive(row) ? 'MissingComponent' : 'NoSuchEntity',
        `Entity ${row} has no ${name}.`,
      );
    if (table && row >= table.length) throw new RetickError('NoSuchRow', `${name} has no row ${row}.`);
  };
}

function withList(field: Field, elements: Elements, storage: BoundedStorage): Field {
  const collectionAt = perRow((row) => new List(storage, elements, row));
  return {
    ...field,
    collectionAt,
    read: (row) => withListMethods(field.read(row) as object, collectionAt(row)),
  };
}

/** For a column that holds an id, and is read and written as what that names. */
export function withAccess<Value>(
  fields: readonly Field[],
  name: string,
  named: { get(row: number): Value; set(row: number, value: Value): void },
): Field[] {
  const access: Access = {
    read: (row) => named.get(row),
    write: (row, value) => named.set(row, value as Value),
  };
  return fields.map((field) => (field.name === name ? { ...field, ...access } : field));
}

/** A record's `refs`, or its `unsafe`. A struct is an object of its columns. */
export function columnsOf(fields: Iterable<Field>, references: boolean): object {
  const entries = [...fields].flatMap(({ name, column, members }): [string, unknown][] => {
    if (!members) return column && column instanceof EntityColumn === references ? [[name, column]] : [];
    const inner = columnsOf(members, references);
    return Object.keys(inner).length > 0 ? [[name, inner]] : [];
  });
  return Object.freeze(Object.fromEntries(entries));
}

/** A player resource has its references and its text among its columns. */
export function playerColumnOf(
  { name, column, text, members, collectionAt }: Field,
  maxPlayers: number,
): unknown {
  const columns =
    members && Object.fromEntries(members.map((member) => [member.name, playerColumnOf(member, maxPlayers)]));
  if (!collectionAt || (columns && 'of' in columns))
    return columns ? Object.freeze(columns) : (text ?? column);
  const of = (slot: number): object => {
    if (slot >>> 0 === slot && slot < maxPlayers) return collectionAt(slot);
    throw new RetickError('BadValue', `${name} has no slot ${slot}.`);
  };
  const target = columns ?? (ArrayBuffer.isView(column) ? extensibleView(column) : column) ?? {};
  Object.defineProperty(target, 'of', { value: of });
  return columns ? Object.freeze(target) : target;
}

/** The fields as the schema declares them, with the counts. */
export function fieldsOf(world: World, record: number): Field[] {
  const { name: recordName, fields: schemas } = world.core.records[record];
  const { fields, access } = flatFieldsOf(world, record);
  return membersOf(schemas).map((member) => {
    const label = declaredName(`${recordName}.${member.name}`);
    if (schemas[member.first].collection) return collectionField(world, record, member.first, label);
    const field = member.members
      ? structField(member, label, { schemas, fields, access })
      : fields[member.first];
    if (!member.variable) return isHiddenLength(schemas, member.first) ? { ...field, hidden: true } : field;
    // A count is the field after the one that it counts.
    const count = fields[member.last + 1];
    const counted = withCount(field, member, label, count);
    if (member.variable.kind !== 'list')
      return member.variable.kind === 'string' ? withText(counted, member, label, count) : counted;
    const { first, length = 1 } = member;
    const element = field.element ?? access(first, undefined, length);
    const blank = field.members && blankOf(member, schemas);
    const none = blank ?? (isReference(schemas[first].type) ? -1 : 0);
    const storage = new BoundedStorage(
      label,
      length,
      count.column as NumberArray,
      element,
      none,
      rowCheckFor(world, record),
    );
    return withList(counted, new Elements(label, element, field.members, blank), storage);
  });
}

/** One for each of the core's columns. */
export function flatFieldsOf(world: World, record: number): { fields: Field[]; access: MemberAccess } {
  const { name: recordName, fields: schemas } = world.core.records[record];
  const columns = schemas.map(({ type }, index) =>
    isReference(type) ? new EntityColumn(world.store, record, index) : world.core.column(record, index),
  );
  const access: MemberAccess = (index, length, perRow) => {
    const [{ name, type, enum: named }, column] = [schemas[index], columns[index]];
    const label = declaredName(`${recordName}.${name}`);
    if (column instanceof EntityColumn) return referenceAccess(column, length, perRow, label);
    const plain =
      length === undefined ? numberAccess(column, type === 'bool') : arrayAccess(column, length, label);
    return named ? enumAccess(plain, named, length, label) : plain;
  };
  const fields = schemas.map(({ name, length }, index) => ({
    name,
    isArray: length !== undefined,
    column: columns[index],
    ...access(index, length, 1),
  }));
  return { fields, access };
}
