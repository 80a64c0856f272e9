import { isPartOf } from '../members.js';
import type { FieldSchema } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry } from '../yaml/tree.js';
import { describe, textOf } from './reader.js';
import type { Reader } from './reader.js';

/** Reads the `$identity` of `signal`. A list, string or optional value brings its count along. */
export function readIdentity(
  { key, value }: Entry,
  signal: Entry,
  fields: readonly FieldSchema[],
  reader: Reader,
): string[] | undefined {
  if (value.kind !== 'list') {
    const hint = `Write [${textOf(value) || 'a, b'}], or [] if no field identifies the signal.`;
    reader.add(value, `${quote(key)} must be a list, not ${describe(value)}.`, hint);
    return undefined;
  }
  const names = fields.map(({ name }) => name);
  // A field with a mistake of its own is missing from `fields`, and has been reported.
  const written = reader.entries(signal, '').filter((member) => !member.key.startsWith('$'));
  const listed = new Set<string>();
  for (const item of value.items) {
    const name = textOf(item);
    if (item.kind !== 'scalar') {
      reader.add(item, `Expected a field's name, not ${describe(item)}.`, 'Write a list such as [a, b].');
    } else if (listed.has(name)) {
      reader.add(item, `${quote(name)} is listed twice.`, 'Remove one.');
    } else if (
      !fields.some((field) => isPartOf(field, name)) &&
      !written.some((member) => member.key === name)
    ) {
      reader.add(item, `${quote(signal.key)} has no field ${quote(name)}.`, () => suggest(name, names));
    }
    listed.add(name);
  }
  const chosen = fields.filter((field) => [...listed].some((name) => isPartOf(field, name)));
  const counts = chosen.map(({ variable }) => variable?.countField);
  return names.filter((name, index) => chosen.includes(fields[index]) || counts.includes(name));
}
