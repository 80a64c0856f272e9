// The rules for an object of values, whether it is written to a component, an input or a signal.
import { RetickError } from '../../../bindings/errors.js';
import { describeUnknownKey } from '../../../schema/known-keys.js';
import type { FieldSchema, RecordSchema } from '../../../schema/model.js';
import { EntityList } from './entity-column.js';

/** Checks what a game gave for a `T[N]`. */
export function asList(value: unknown, length: number, field: string): ArrayLike<number> {
  const list = (value instanceof EntityList ? [...value] : value) as ArrayLike<number> | null;
  if (typeof list === 'object' && list !== null && list.length <= length) return list;
  throw new RetickError('BadValue', `${field} takes a list of at most ${length} numbers.`);
}

/**
 * The length or the flag of a field of varying size that has been given `value`. One that is given with it stands,
 * so that a buffer can be partly used, unless it counts elements that were not given.
 */
export function countFor(field: FieldSchema, label: string, value: unknown, given: unknown): unknown {
  if (field.variable?.kind === 'option') return given ?? true;
  const { length } = value as ArrayLike<number>;
  if (length === field.length || !((given as number) > length)) return given ?? length;
  throw new RetickError(
    'BadValue',
    `${label} has ${length} elements, but ${field.variable?.countField} is ${Number(given)}. Leave the length out, and it follows from the list.`,
  );
}

export function noSuchField({ name, fields }: RecordSchema, key: string): RetickError {
  const known = Object.fromEntries(fields.map((field) => [field.name, true]));
  return new RetickError('NoSuchField', describeUnknownKey(name, { [key]: true }, known) ?? key);
}
