import { LIMITS } from '../limits.js';
import type { Collection, FieldSchema, Replication } from '../model.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import { type FieldType, parseType, type TypeNames } from './field-type.js';
import { flatten } from './flatten.js';
import { compact, textOf } from './reader.js';
import type { Options, Reader } from './reader.js';
import type { ReplicationRule } from './replication.js';
import type { FieldOption } from './sections.js';

const COLLECTION_TYPE = /^(list|map) *< *(.*?) *>$/;
const VARYING_TYPE = /^(text|string|list|map)\b/;

const DEFAULT_RESERVE = 131_072;
const KEY: FieldSchema = { name: 'key', type: 'int32' };
const FOR_OTHER_FIELDS = ['maxLength', 'optional', 'default', 'gpu'] as const;

export function isCollection({ type }: Options<'type'>): boolean {
  return COLLECTION_TYPE.test(textOf(type?.value));
}

/** For a field of which `isCollection` holds. */
export function readCollection(
  entry: Entry,
  options: Options<FieldOption>,
  types: TypeNames,
  reader: Reader,
): Collection | undefined {
  const { value } = options.type ?? entry;
  const [, kind, element] = COLLECTION_TYPE.exec(textOf(value)) as unknown as [
    string,
    Collection['kind'],
    string,
  ];
  for (const key of FOR_OTHER_FIELDS) {
    if (options[key])
      reader.add(
        options[key],
        `A ${kind}<T> takes no ${quote(key)}.`,
        'Remove it: each starts empty, and grows as needed.',
      );
  }
  const refuse = (message: string, hint: string): undefined => void reader.add(value, message, hint);
  if (element.includes(','))
    return refuse('The keys of a map are always int32.', 'Name only the values, as in map<uint16>.');
  if (VARYING_TYPE.test(element))
    return refuse(`The elements of a ${kind} have a fixed size.`, 'Use entities that hold the inner values.');
  const shape = parseType(value, types, reader, element);
  if (!shape) return undefined;
  const values = flatten({ ...entry, key: 'value' }, shape, {}, undefined, reader);
  if (values.some(({ length }) => length !== undefined))
    return refuse(
      `The elements of a ${kind} cannot hold an array.`,
      'Use a struct with a member for each value.',
    );
  if (values.some(({ name }) => entry.key.length + name.length > LIMITS.pathLength))
    return refuse(
      `With its members, ${quote(entry.key)} has a name over ${LIMITS.pathLength} characters.`,
      'Shorten its parts.',
    );
  const fields = values.map((field) =>
    compact({ ...field, default: undefined, min: undefined, max: undefined }),
  );
  const reserve = reader.count(options.reserve, LIMITS.tableRows) ?? DEFAULT_RESERVE;
  return { kind, reserve, fields: kind === 'map' ? [KEY, ...fields] : fields };
}

/** In an input or a signal, a `list<T>` is stored as a field with a `maxLength`. */
export function readPayloadList(
  entry: Entry,
  options: Options<FieldOption>,
  types: TypeNames,
  reader: Reader,
): FieldType | undefined {
  const { value } = options.type ?? entry;
  const [, kind, element] = COLLECTION_TYPE.exec(textOf(value)) ?? [];
  const refuse = (message: string, hint: string): undefined => void reader.add(value, message, hint);
  if (kind === 'map') return refuse('An input or a signal cannot hold a map.', 'Use a list of structs.');
  if (VARYING_TYPE.test(element) || element.includes('['))
    return refuse('An element of a list is one value or struct, of a fixed size.', 'Use a struct.');
  if (options.optional) return refuse('A list<T> takes no "optional".', 'Remove it: a list may be empty.');
  const base = parseType(value, types, reader, element);
  if (base && !options.maxLength)
    return refuse(
      'A list in an input or a signal needs a maximum length.',
      `Write { type: list<${element}>, maxLength: 100 }.`,
    );
  const length = reader.count(options.maxLength, LIMITS.arrayLength);
  if (!base || length === undefined) return undefined;
  return { ...base, length, variable: { kind: 'list', countField: `${entry.key}Length`, exact: true } };
}

export function collectionReplication(rule: ReplicationRule, at: Entry, reader: Reader): Replication {
  const { encoding = 'serialized', condition = 'always', owner = 'server' } = rule;
  if (encoding !== 'serialized')
    reader.add(
      at,
      `${quote(at.key)} cannot have the ${encoding} encoding.`,
      'Lists and maps are serialized.',
    );
  if (owner !== 'server') {
    const hint = 'Give it "owner: server", and send an input that a system applies.';
    reader.add(at, `Clients cannot write ${quote(at.key)}, because its size varies.`, hint);
  }
  return { encoding, condition };
}
