// The rules for an object of values, whether it is written to a component, an input or a signal.
import { RetickError } from '../../../bindings/errors.js';
import { describeUnknownKey } from '../../../schema/known-keys.js';
import { membersOf } from '../../../schema/members.js';
import type { FieldSchema, RecordSchema } from '../../../schema/model.js';
import { EntityList } from './entity-column.js';

/** Whether it is one of our lists, whose `length` may count elements that are not in use. */
export function isListReader(value: unknown): value is { readonly size: number; items(): Iterable<unknown> } {
  return typeof value === 'object' && value !== null && 'toArray' in value && 'items' in value;
}

/** Our own lists may have no indices, or more of them than elements. */
function indexed(value: unknown, length: number): unknown {
  const isArray = Array.isArray(value) || ArrayBuffer.isView(value);
  if (isArray && (value as ArrayLike<unknown>).length <= length) return value;
  if (value instanceof EntityList && value.length <= length) return [...value];
  return isListReader(value) ? [...value.items()] : value;
}

/** Checks what a game gave for a `T[N]`. */
export function asList(value: unknown, length: number, field: string): ArrayLike<number> {
  const list = indexed(value, length) as ArrayLike<number> | null;
  if (typeof list === 'object' && list !== null && list.length <= length) return list;
  throw new RetickError('BadValue', `${field} takes a list of at most ${length} numbers.`);
}

type Members = readonly { readonly name: string }[];

/** The first key that is no member. Inherited keys pass, so that a cursor with more fields can be the value. */
export function strayKey(values: object, members: Members): string | undefined {
  let index = 0;
  for (const key in values) {
    // Keys mostly come in the schema's order, which saves looking them up.
    if (index < members.length && key === members[index++].name) continue;
    if (!hasMember(members, key) && Object.hasOwn(values, key)) return key;
  }
  return undefined;
}

function hasMember(members: Members, key: string): boolean {
  for (let index = 0; index < members.length; index++) if (members[index].name === key) return true;
  return false;
}

export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** An instance of a class, such as a renderer's vector, may have keys of its own, but then needs every member. */
export function asStruct(value: unknown, members: Members, field: string): Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || ArrayBuffer.isView(value))
    throw new RetickError('BadValue', `${field} is a struct, and takes an object of its members.`);
  if (isPlain(value)) {
    const stray = strayKey(value, members);
    if (stray !== undefined) throw noSuchMember(field, members, stray);
  } else {
    for (const { name } of members)
      if (!(name in value))
        throw new RetickError('BadValue', `${field} was given an instance of a class that has no ${name}.`);
  }
  return value as Record<string, unknown>;
}

export function asStructList(value: unknown, length: number, field: string): readonly unknown[] {
  const list = indexed(value, length);
  if (Array.isArray(list) && list.length <= length) return list;
  throw new RetickError('BadValue', `${field} takes an array of at most ${length} objects.`);
}

export function isEnumValue(value: unknown, { size }: NonNullable<FieldSchema['enum']>): boolean {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < size;
}

export function checkEnum(value: unknown, named: NonNullable<FieldSchema['enum']>, field: string): void {
  if (isEnumValue(value, named)) return;
  const given = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new RetickError(
    'BadValue',
    `${field} takes a member of ${named.name}, which is a number from 0 to ${named.size - 1}, not ${given}.`,
  );
}

/**
 * The length or the flag of a field of varying size that has been given `value`. One that is given with it stands,
 * so that a buffer can be partly used, unless it counts elements that were not given.
 */
export function countFor(
  field: Pick<FieldSchema, 'length' | 'variable'>,
  label: string,
  value: unknown,
  given: unknown,
): unknown {
  if (field.variable?.kind === 'option') return given ?? true;
  if (given === undefined && isListReader(value)) return value.size;
  const { length } = value as ArrayLike<number>;
  if (length === field.length || !((given as number) > length)) return given ?? length;
  throw new RetickError(
    'BadValue',
    `${label} has ${length} elements, but ${field.variable?.countField} is ${Number(given)}. Leave the length out, and it follows from the list.`,
  );
}

export function noSuchField({ name, fields }: RecordSchema, key: string): RetickError {
  return noSuchMember(name, membersOf(fields), key);
}

export function noSuchMember(owner: string, members: readonly { name: string }[], key: string): RetickError {
  const known = Object.fromEntries(members.map(({ name }) => [name, true]));
  return new RetickError('NoSuchField', describeUnknownKey(owner, { [key]: true }, known) ?? key);
}
