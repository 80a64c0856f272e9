import { isReference, type NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { EntityColumn, EntityList } from './entity-column.js';
import type { World } from './world.js';

/** Values to write: every field is optional, and an array may be any list of numbers, or a shorter one. */
export type Init<Values> = {
  readonly [Name in keyof Values]?: Values[Name] extends EntityList
    ? ArrayLike<number> | EntityList
    : Values[Name] extends ArrayLike<number>
      ? ArrayLike<number>
      : Values[Name];
};

/** One field of a component, singleton or player resource, by row. */
export interface Field {
  readonly name: string;
  readonly isArray: boolean;
  readonly column: NumberArray | EntityColumn;
  /** A number, a boolean, or for an array a new view of it. */
  read(row: number): unknown;
  write(row: number, value: unknown): void;
}

type Access = Pick<Field, 'read' | 'write'>;

/** Checks what a game gave for a `T[N]`. */
export function asList(value: unknown, length: number, field: string): ArrayLike<number> {
  const list = (value instanceof EntityList ? [...value] : value) as ArrayLike<number> | null;
  if (typeof list === 'object' && list !== null && list.length <= length) return list;
  throw new RetickError('BadValue', `${field} takes a list of at most ${length} numbers.`);
}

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

export function fieldsOf(world: World, record: number): Field[] {
  const { name: recordName, fields } = world.core.records[record];
  return fields.map(({ name, type, length }, index) => {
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
}
