// A struct's members are columns like any other. A row of them is one struct: `row * N + i` in an array of N.
import { elementsAround, type Member } from '../../../schema/members.js';
import type { FieldSchema } from '../../../schema/model.js';
import { detached, isCursor, structCursorsFor } from './cursors.js';
import type { Access, Field } from './fields.js';
import { asStruct, asStructList } from './given-values.js';

/** How to reach a flat field that has `length` elements in each of the `perRow` structs of a row. */
export type MemberAccess = (index: number, length: number | undefined, perRow: number) => Access;

export interface FlatRecord {
  readonly schemas: readonly FieldSchema[];
  readonly fields: readonly Field[];
  readonly access: MemberAccess;
}

const NO_VALUES: readonly unknown[] = [];

/** A field whose type is a struct, or an array of them. */
export function structField(struct: Member, label: string, flat: FlatRecord): Field {
  const members = (struct.members ?? []).map((member): Field => {
    const { name, first, length } = member;
    if (member.members) return structField(member, `${label}.${name}`, flat);
    const access = flat.access(first, length, elementsAround(flat.schemas[first]));
    return { name, isArray: length !== undefined, column: flat.fields[first].column, ...access };
  });
  const one = structAccess(members, label);
  const { name, length } = struct;
  const blank = blankOf(struct, flat.schemas);
  const access = length === undefined ? one : structArrayAccess(one, length, blank, label);
  return { name, isArray: length !== undefined, members, element: one, ...access };
}

function structAccess(members: readonly Field[], label: string): Access {
  const isFlat = members.every((member) => !member.members && !member.isArray);
  const check = (value: unknown): void => {
    const values = asStruct(value, members, label);
    for (let index = 0; index < members.length; index++) {
      const member = members[index];
      if (member.check && values[member.name] !== undefined) member.check(values[member.name]);
    }
  };
  return {
    read: structCursorsFor(members),
    check,
    write(row, value) {
      check(value);
      // Its members may be this struct's own, in another order.
      const values = (isFlat || isCursor(value as object) ? value : detached(value)) as Record<
        string,
        unknown
      >;
      for (let index = 0; index < members.length; index++) {
        const member = members[index];
        const given = values[member.name];
        if (given !== undefined) member.write(row, given);
      }
    },
  };
}

function structArrayAccess(one: Access, length: number, blank: object, label: string): Access {
  const check = (value: unknown): void => {
    for (const element of asStructList(value, length, label)) one.check?.(element);
  };
  return {
    read: (row) => Object.freeze(Array.from({ length }, (_, i) => one.read(row * length + i))),
    check,
    write(row, value) {
      check(value);
      // The elements may be this array's own, in another order.
      const list = detached(asStructList(value, length, label));
      for (let i = 0; i < length; i++) {
        one.write(row * length + i, blank);
        if (i < list.length) one.write(row * length + i, list[i]);
      }
    },
  };
}

/** The values that clear one struct. */
export function blankOf({ members = [] }: Member, schemas: readonly FieldSchema[]): object {
  const valueOf = (member: Member): unknown => {
    if (member.length !== undefined) return NO_VALUES;
    if (member.members) return blankOf(member, schemas);
    return ['entity', 'owned'].includes(schemas[member.first].type) ? -1 : 0;
  };
  return Object.fromEntries(members.map((member) => [member.name, valueOf(member)]));
}
