// The core knows only flat fields. This puts those of a struct together again, as the schema declared them.
import type { FieldSchema } from './model.js';

/** A field of a record, or a member of a struct. */
export interface Member {
  readonly name: string;
  /** Its own N, whatever arrays it is in. */
  readonly length?: number;
  readonly variable?: FieldSchema['variable'];
  /** The places in the record of its first and last flat field, which differ only for a struct. */
  readonly first: number;
  readonly last: number;
  /** Set on a struct. */
  readonly members?: readonly Member[];
}

export function membersOf(fields: readonly FieldSchema[]): Member[] {
  return membersBetween(fields, 0, fields.length, 0);
}

function membersBetween(fields: readonly FieldSchema[], start: number, end: number, depth: number): Member[] {
  const nameAt = (index: number): string => fields[index].name.split('.')[depth];
  const members: Member[] = [];
  for (let first = start, last = start; first < end; first = ++last) {
    const name = nameAt(first);
    while (last + 1 < end && nameAt(last + 1) === name) last++;
    const { within = [], length, isArray } = fields[first];
    const isStruct = depth < within.length;
    const own =
      length && (within.length === 0 || isArray) ? length / elementsAround(fields[first]) : undefined;
    members.push({
      name,
      length: isStruct ? within[depth].length : own,
      variable: depth === 0 ? fields[last].variable : undefined,
      first,
      last,
      members: isStruct ? membersBetween(fields, first, last + 1, depth + 1) : undefined,
    });
  }
  return members;
}

/** How many structs in one row hold the field. */
export function elementsAround({ within = [] }: FieldSchema): number {
  return within.reduce((count, { length = 1 }) => count * length, 1);
}

/** Whether `name` is the field's, or that of a struct which holds it. */
export function isPartOf(field: FieldSchema, name: string): boolean {
  return field.name === name || field.name.startsWith(`${name}.`);
}

/** What an object of values gives for a flat field. Within an array of structs, that is a list. */
export function valueAt(values: unknown, name: string): unknown {
  const step = (value: unknown, key: string): unknown =>
    Array.isArray(value)
      ? value.map((element) => step(element, key))
      : (value as Record<string, unknown> | null | undefined)?.[key];
  return name.split('.').reduce(step, values);
}
