import { EntityList } from './entity-column.js';
import type { Field } from './fields.js';
import { isPlain } from './given-values.js';

const ROW = Symbol('row');
const VIEWS = Symbol('views');

class Cursor {
  readonly [ROW]: number;
  [VIEWS]: unknown[] | undefined;

  constructor(row: number) {
    this[ROW] = row;
  }
}

/** Gives an object a property for each field, which reads and writes one row. */
function defineFields(target: object, fields: readonly Field[]): void {
  fields.forEach((field, index) => {
    if (field.hidden) return;
    Object.defineProperty(target, field.name, {
      enumerable: true,
      get(this: Cursor): unknown {
        if (!field.isArray) return field.read(this[ROW]);
        const views = (this[VIEWS] ??= []);
        return (views[index] ??= field.read(this[ROW]));
      },
      set(this: Cursor, value: unknown): void {
        field.write(this[ROW], value);
      },
    });
  });
}

/** Has `detached` copy the instances of a class. */
export function markAsCursor({ prototype }: { readonly prototype: object }): void {
  Object.defineProperty(prototype, ROW, { value: 0 });
}

/** Makes the object itself a cursor on row 0. */
export function becomeCursor(target: object, fields: readonly Field[]): void {
  Object.defineProperties(target, { [ROW]: { value: 0 }, [VIEWS]: { value: [] } });
  defineFields(target, fields);
}

/** Each row has a cursor of its own, made on first use, so a game may hold two at once. */
export function cursorsFor(fields: readonly Field[]): (row: number) => object {
  class FieldCursor extends Cursor {}
  defineFields(FieldCursor.prototype, fields);
  const cursors: FieldCursor[] = [];
  return (row) => (cursors[row] ??= new FieldCursor(row));
}

/** The same for structs. Their members are their own properties, so that `{ ...position }` is a copy. */
export function structCursorsFor(members: readonly Field[]): (row: number) => object {
  const model = {};
  defineFields(model, members);
  const properties = Object.getOwnPropertyDescriptors(model);
  const cursors: object[] = [];
  const create = (row: number): object => {
    const cursor = Object.defineProperties({}, { [ROW]: { value: row }, [VIEWS]: { writable: true } });
    return Object.preventExtensions(Object.defineProperties(cursor, properties));
  };
  return (row) => (cursors[row] ??= create(row));
}

/** Finds where an element is now. */
export type Locator = (key: number) => number;

const LOCATOR = Symbol('locator');

interface ElementCursor extends Cursor {
  readonly [LOCATOR]: Locator;
}

/** The same for the structs in a list or a map. Those move, so each access asks where its index or key is. */
export function elementCursorsFor(members: readonly Field[]): (locate: Locator, key: number) => object {
  const properties: PropertyDescriptorMap = {};
  members.forEach((member, index) => {
    const inner = member.members && elementCursorsFor(member.members);
    properties[member.name] = {
      enumerable: true,
      get(this: ElementCursor): unknown {
        if (!inner) return member.read(this[LOCATOR](this[ROW]));
        return ((this[VIEWS] ??= [])[index] ??= inner(this[LOCATOR], this[ROW]));
      },
      set(this: ElementCursor, value: unknown): void {
        member.write(this[LOCATOR](this[ROW]), value);
      },
    };
  });
  return (locate, key) => {
    const hidden = { [ROW]: { value: key }, [LOCATOR]: { value: locate }, [VIEWS]: { writable: true } };
    return Object.preventExtensions(Object.defineProperties(Object.defineProperties({}, hidden), properties));
  };
}

/** Whether it is a cursor, or may be one of the arrays that a cursor gives. */
export function isCursor(value: object): boolean {
  return ROW in value || ArrayBuffer.isView(value) || value instanceof EntityList;
}

/** Whether the value reads the columns, itself or through a member, as a spread copy of a cursor may. */
function holdsCursor(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsCursor);
  if (isCursor(value)) return true;
  // An instance of a class, such as a renderer's vector, may lead anywhere, and a copy would lack its getters.
  if (!isPlain(value)) return false;
  for (const name in value) if (holdsCursor((value as Record<string, unknown>)[name])) return true;
  return false;
}

/** The value itself if it is plain, and otherwise a copy that no longer reads the columns. */
export function detached<Value>(value: Value): Value {
  if (!holdsCursor(value)) return value;
  if (Symbol.iterator in (value as object)) return Array.from(value as Iterable<unknown>, detached) as Value;
  const copy: Record<string, unknown> = {};
  for (const name in value) copy[name] = detached(value[name]);
  return copy as Value;
}
