import type { ScalarType } from '../../schema/model.js';
import { isReference, type NumberArray, SCALAR_TYPES } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';

export interface BoundColumn {
  readonly address: number;
  readonly type: ScalarType;
  /** The `rt_type`. */
  readonly typeNumber: number;
}

/** Finds the field that an array shows. Only the schema can tell fix16 from int32. */
export function findColumn(core: Core, option: string, array: NumberArray | undefined): BoundColumn {
  if (array?.buffer === core.buffer && array.length === core.rowCount) {
    for (const [record, { fields }] of core.schema.components.entries()) {
      for (const [field, { type, length = 1 }] of fields.entries()) {
        if (length === 1 && !isReference(type) && core.columnAddress(record, field) === array.byteOffset) {
          return { address: array.byteOffset, type, typeNumber: SCALAR_TYPES.indexOf(type) };
        }
      }
    }
  }
  throw new RetickError(
    'BadValue',
    `${option} must be a column of this world with one number for each entity, such as transform.unsafe.positionX.`,
  );
}

/** Two `rt_number_column`s in a row. */
export function writePosition(core: Core, x: NumberArray, y: NumberArray): number {
  const columns = [findColumn(core, 'x', x), findColumn(core, 'y', y)];
  const address = core.allocScratch(32);
  columns.forEach((column, axis) =>
    core.words.set([column.address, column.typeNumber], address / 4 + axis * 4),
  );
  return address;
}

export function checkRows(core: Core, option: string, rows: Int32Array | undefined): void {
  if (rows?.buffer !== core.buffer)
    throw new RetickError('BadValue', `${option} must be a filter of this world.`);
}
