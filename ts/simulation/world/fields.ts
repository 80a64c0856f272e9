import { isReference, type NumberArray } from '../../../bindings/columns.js';
import type { FieldSchema } from '../../../schema/model.js';
import { EntityColumn, EntityList } from './entity-column.js';
import { asList, countFor } from './given-values.js';
import type { World } from './world.js';

/** Values to write: every field is optional, and an array may be any list of numbers, or a shorter one. */
export type Init<Values> = {
  readonly [Name in keyof Values]?: Values[Name] extends EntityList
    ? ArrayLike<number> | EntityList
    : Values[Name] extends ArrayLike<number>
      ? ArrayLike<number>
      : Values[Name];
};

/** One field of a component, singleton, player resource or table, by row. */
export interface Field {
  readonly name: string;
  readonly isArray: boolean;
  readonly column: NumberArray | EntityColumn;
  /** A number, a boolean, or for an array a new view of it. */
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
  return fields.map((field, index) =>
    schemas[index].variable
      ? withCount(field, schemas[index], `${recordName}.${field.name}`, fields[index + 1])
      : field,
  );
}
