import type { EnumSchema, FieldSchema, ScalarType } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry, Value } from '../yaml/tree.js';
import { isReference } from './field-type.js';
import type { FieldType } from './field-type.js';
import { describe, textOf } from './reader.js';
import type { Options, Reader } from './reader.js';

const FIX16_ONE = 65_536;

const INTEGER_RANGES: Partial<Record<ScalarType, readonly [min: number, max: number]>> = {
  int8: [-0x80, 0x7f],
  int16: [-0x8000, 0x7fff],
  int32: [-0x8000_0000, 0x7fff_ffff],
  uint8: [0, 0xff],
  uint16: [0, 0xffff],
  uint32: [0, 0xffff_ffff],
};

/** Gives each default one spelling (none for zero, one number for equal elements), as the hash needs. */
export function readDefault(
  entry: Entry | undefined,
  field: FieldType,
  reader: Reader,
): FieldSchema['default'] {
  if (!entry) return undefined;
  if (isReference(field.type) || field.variable) {
    const what = field.variable ? 'A list, string or optional value' : 'A reference';
    reader.add(entry, `${what} always starts empty.`, 'Remove "default".');
    return undefined;
  }
  const { value } = entry;
  if (value.kind === 'list' && value.items.length !== field.length) {
    const hint =
      field.length === undefined ? 'Write one value.' : `Write one value, or a list of ${field.length}.`;
    reader.add(value, `The default is a list of ${value.items.length}.`, hint);
    return undefined;
  }
  const written = value.kind === 'list' ? value.items : [value];
  const values = written.map(
    (item) => (field.enum ? readMember(item, field.enum, reader) : readStored(item, field.type, reader)) ?? 0,
  );
  if (values.some((element) => element !== values[0])) return values;
  return values[0] === 0 ? undefined : values[0];
}

export function hasRange({ type, enum: named }: FieldType | FieldSchema): boolean {
  return type !== 'bool' && !isReference(type) && !named;
}

export function readRange(
  options: Options<'min' | 'max'>,
  field: FieldType,
  reader: Reader,
): Pick<FieldSchema, 'min' | 'max'> {
  const [min, max] = [options.min, options.max].map((bound) => {
    if (!bound) return undefined;
    if (hasRange(field)) return readStored(bound.value, field.type, reader);
    reader.add(
      bound,
      `The type ${field.enum?.name ?? field.type} has no range.`,
      `Remove ${quote(bound.key)}.`,
    );
    return undefined;
  });
  if (options.min && min !== undefined && max !== undefined && min > max) {
    reader.add(options.min, '"min" is greater than "max".', 'Swap them.');
  }
  return { min, max };
}

function readMember(value: Value, { name, members }: EnumSchema, reader: Reader): number | undefined {
  const place = members.indexOf(textOf(value));
  if (place >= 0) return place;
  reader.add(
    value,
    `The enum ${quote(name)} cannot hold ${describe(value)}.`,
    suggest(textOf(value), members),
  );
  return undefined;
}

function readStored(value: Value, type: ScalarType, reader: Reader): number | undefined {
  const stored = toStored(value.kind === 'scalar' ? value.value : undefined, type);
  // Adding zero turns -0, which JSON cannot carry, into 0.
  if (Number.isFinite(stored)) return stored + 0;
  reader.add(value, `The type ${type} cannot hold ${describe(value)}.`, `Write ${expectedValue(type)}.`);
  return undefined;
}

/** The number as a column holds it; not finite if it does not fit. */
function toStored(value: unknown, type: ScalarType): number {
  if (type === 'bool')
    return value === true || value === false || value === 0 || value === 1 ? Number(value) : NaN;
  if (typeof value !== 'number') return NaN;
  if (type === 'float32') return Math.fround(value);
  if (type === 'fix16') return toStored(Math.sign(value) * Math.round(Math.abs(value) * FIX16_ONE), 'int32');
  const range = INTEGER_RANGES[type];
  return !range || (Number.isInteger(value) && value >= range[0] && value <= range[1]) ? value : NaN;
}

function expectedValue(type: ScalarType): string {
  const range = INTEGER_RANGES[type];
  if (range) return `a whole number from ${range[0]} to ${range[1]}, without quotes`;
  if (type === 'fix16') return 'a number from -32768 to 32767.99998, without quotes';
  return type === 'bool' ? 'true or false' : 'a finite number such as 1.5, without quotes';
}
