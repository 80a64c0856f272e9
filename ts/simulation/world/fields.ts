import { isReference, type NumberArray } from '../../../bindings/columns.js';
import { type FieldSchema, isTextLength } from '../../../schema/model.js';
import { EntityColumn, EntityList } from './entity-column.js';
import { asList, countFor } from './given-values.js';
import { TextColumn } from './text.js';
import type { World } from './world.js';

/** Bytes with a length may be a `string` field, which takes text too. */
type TextFor<Values, Name extends keyof Values> = Values[Name] extends Uint8Array
  ? `${Name & string}Length` extends keyof Values
    ? string
    : never
  : never;

/** Values to write: every field is optional, and an array may be any list of numbers, or a shorter one. */
export type Init<Values> = {
  readonly [Name in keyof Values]?: Values[Name] extends EntityList
    ? ArrayLike<number> | EntityList
    : Values[Name] extends ArrayLike<number>
      ? ArrayLike<number> | TextFor<Values, Name>
      : Values[Name];
};

/** One field of a component, singleton, player resource or table, by row. */
export interface Field {
  readonly name: string;
  readonly isArray: boolean;
  readonly column: NumberArray | EntityColumn;
  /** Set on a `text` field. */
  readonly text?: TextColumn;
  /** The length of a `text` field, which only `unsafe` shows. */
  readonly hidden?: boolean;
  /** A number, a boolean, a string, or for an array a new view of it. */
  read(row: number): unknown;
  /** A field of varying size also sets its length or flag: to the one among `others`, or else from the value. */
  write(row: number, value: unknown, others?: Readonly<Record<string, unknown>>): void;
}

type Access = Pick<Field, 'read' | 'write'>;

function numberAccess(column: NumberArray, boolean: boolean): Access {
  if (boolean)
    return { read: (row) => column[row] !== 0, write: (row, value) => void (column[row] = value ? 1 : 0) };
  return { read: (row) => column[row], write: (row, value) => void (column[row] = value as number) };
}

function arrayAccess(column: NumberArray, length: number, label: string): Access {
  return {
    read: (row) => column.subarray(row * length, (row + 1) * length),
    write(row, value) {
      const list = asList(value, length, label);
      column.set(list, row * length);
      column.fill(0, row * length + list.length, (row + 1) * length);
    },
  };
}

function referenceAccess(column: EntityColumn, length: number | undefined, label: string): Access {
  if (length === undefined)
    return { read: (row) => column.get(row), write: (row, value) => column.set(row, value as number) };
  return {
    read: (row) => new EntityList(column, row, length),
    write(row, value) {
      const list = asList(value, length, label);
      for (let i = 0; i < length; i++) column.set(row, i < list.length ? list[i] : -1, i);
    },
  };
}

function withCount(field: Field, schema: FieldSchema, label: string, count: Field): Field {
  return {
    ...field,
    write(row, value, others) {
      field.write(row, value);
      count.write(row, countFor(schema, label, value, others?.[count.name]));
    },
  };
}

function withText(field: Field, schema: FieldSchema, label: string, count: Field): Field {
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

/** A record's `refs`, or its `unsafe`. */
export function columnsOf(fields: Iterable<Field>, references: boolean): object {
  const wanted = [...fields].filter(({ column }) => column instanceof EntityColumn === references);
  return Object.freeze(Object.fromEntries(wanted.map(({ name, column }) => [name, column])));
}

export function fieldsOf(world: World, record: number): Field[] {
  const { name: recordName, fields: schemas } = world.core.records[record];
  const fields = schemas.map(({ name, type, length }, index): Field => {
    const label = `${recordName}.${name}`;
    const isArray = length !== undefined;
    if (isReference(type)) {
      const column = new EntityColumn(world.store, record, index);
      return { name, isArray, column, ...referenceAccess(column, length, label) };
    }
    const column = world.core.column(record, index);
    return {
      name,
      isArray,
      column,
      ...(isArray ? arrayAccess(column, length, label) : numberAccess(column, type === 'bool')),
    };
  });
  // A count is the field after the one that it counts.
  return fields.map((field, index) => {
    const schema = schemas[index];
    if (!schema.variable) return isTextLength(schemas, index) ? { ...field, hidden: true } : field;
    const label = `${recordName}.${field.name}`;
    const counted = withCount(field, schema, label, fields[index + 1]);
    return schema.variable.kind === 'string' ? withText(counted, schema, label, fields[index + 1]) : counted;
  });
}
