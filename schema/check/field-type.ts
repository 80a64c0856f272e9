import { LIMITS, formatCount } from '../limits.js';
import { TYPE_BYTES } from '../model.js';
import type { EnumSchema, FieldSchema, RecordSchema, ScalarType } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry, Value } from '../yaml/tree.js';
import { describe, textOf } from './reader.js';
import type { Options, Reader } from './reader.js';

export interface FieldType extends Pick<FieldSchema, 'type' | 'length' | 'variable'> {
  readonly enum?: EnumSchema;
  /** Stands in place of `type`, with the `enums` that its members may name. */
  readonly struct?: RecordSchema;
  readonly enums?: readonly EnumSchema[];
}

/** The enums and structs that a field may name. */
export interface TypeNames {
  readonly names: readonly string[];
  /** Undefined if the type has a mistake, which is then reported. */
  find(name: string, at: Value): FieldType | undefined;
}

export const SCALAR_TYPES = Object.keys(TYPE_BYTES) as readonly ScalarType[];

/** What other languages call our types. */
const FOREIGN_NAMES = new Map<string, string>([
  ['boolean', 'bool'],
  ['byte', 'uint8'],
  ['double', 'float64'],
  ['fixed', 'fix16'],
  ['float', 'float32'],
  ['int', 'int32'],
  ['integer', 'int32'],
  ['number', 'float64'],
  ['quaternion', 'quat'],
  ['vector2', 'vec2'],
  ['vector3', 'vec3'],
  ['short', 'int16'],
  ['uint', 'uint32'],
  ...SCALAR_TYPES.filter((type) => /^(u?int|float)/.test(type)).map((type): [string, ScalarType] => [
    type.replace(/(?<=.)[a-z]+/, ''),
    type,
  ]),
]);

export function isReference(type: ScalarType): boolean {
  return type === 'entity' || type === 'owned';
}

/** Reads `type` together with the options that change its shape. */
export function readFieldType(
  field: Entry,
  options: Options<'type' | 'maxLength' | 'optional'>,
  named: TypeNames,
  reader: Reader,
): FieldType | undefined {
  const written = options.type?.value;
  if (written === undefined || written.kind === 'empty') {
    reader.add(field, `The field ${quote(field.key)} has no type.`, 'Give it one, such as float32.');
    return undefined;
  }
  const maxLength = reader.count(options.maxLength, LIMITS.arrayLength);
  const optional = reader.boolean(options.optional) === true;
  const isText = textOf(written) === 'text';
  const isString = isText || textOf(written) === 'string';
  if (isString && !options.maxLength) {
    const hint = 'Write { type: text, maxLength: 32 }, counting UTF-8 bytes.';
    reader.add(written, 'A string needs a maximum length.', hint);
    return undefined;
  }
  const base: FieldType | undefined = isString ? { type: 'uint8' } : parseType(written, named, reader);
  if (!base || (options.maxLength && maxLength === undefined)) return undefined;

  if (maxLength === undefined) {
    return optional ? { ...base, variable: { kind: 'option', countField: `${field.key}Present` } } : base;
  }
  if (optional || base.length !== undefined) {
    const message = `"maxLength" cannot be combined with ${optional ? '"optional"' : 'an array type'}.`;
    reader.add(options.maxLength ?? field, message, 'Keep one of the two.');
    return undefined;
  }
  const variable = { kind: isString ? 'string' : 'list', countField: `${field.key}Length` } as const;
  return { ...base, length: maxLength, variable: isText ? { ...variable, text: true } : variable };
}

export function parseType(
  value: Value,
  named: TypeNames,
  reader: Reader,
  text = textOf(value),
): FieldType | undefined {
  const bracket = text.indexOf('[');
  const name = (bracket < 0 ? text : text.slice(0, bracket)).trim();
  const type = SCALAR_TYPES.find((known) => known === name);
  if (type === undefined && !named.names.includes(name)) {
    const written = value.kind === 'scalar' ? quote(name) : `(${describe(value)})`;
    reader.add(value, `Unknown type ${written}.`, () => typeHint(name, named.names));
    return undefined;
  }
  const base = type ? { type } : named.find(name, value);
  if (!base || bracket < 0) return base;

  const length = Number(/^\[ *([1-9]\d*) *\]$/.exec(text.slice(bracket))?.[1]);
  if (length <= LIMITS.arrayLength) return { ...base, length };
  const hint = `Write ${name}[N], with N from 1 to ${formatCount(LIMITS.arrayLength)}.`;
  reader.add(value, `${quote(text)} has no valid array length.`, hint);
  return undefined;
}

function typeHint(name: string, named: readonly string[]): string {
  if (name === 'string' || name === 'text') return 'Write { type: text, maxLength: 32 }.';
  if (/^(list|map)\b/i.test(name))
    return 'list<T> and map<T> are for a field of a component, singleton or player resource, and list<T> also of an input or signal. T is one value or struct. In a table, use "maxLength".';
  if (/^(u?int|[iu])64$/.test(name)) return 'There are no 64-bit integers: use uint32[2] or float64.';
  return suggest(FOREIGN_NAMES.get(name.toLowerCase()) ?? name, [...SCALAR_TYPES, ...named]);
}
