// A struct's members are columns like any other. A row of them is one struct: `row * N + i` in an array of N.
import { elementsAround, type Member } from '../../../schema/members.js';
import type { FieldSchema } from '../../../schema/model.js';
import { detached, structCursorsFor } from './cursors.js';
import type { Access, Field } from './fields.js';
import { asStruct, asStructList, noSuchMember } from './given-values.js';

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
  const byName = new Map(members.map((member) => [member.name, member]));
  return {
    read: structCursorsFor(members),
    write(row, value) {
      const values = asStruct(value, label);
      for (const name in values) {
        const member = byName.get(name);
        // Inherited keys pass, as in a payload, so that a renderer's own vector can be the value.
        if (!member && Object.hasOwn(values, name)) throw noSuchMember(label, members, name);
        if (values[name] !== undefined) member?.write(row, values[name]);
      }
    },
  };
}

function structArrayAccess(one: Access, length: number, blank: object, label: string): Access {
  return {
    read: (row) => Object.freeze(Array.from({ length }, (_, i) => one.read(row * length + i))),
    write(row, value) {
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
