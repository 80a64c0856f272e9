import type { Field } from './fields.js';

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
