import type { ScalarType } from '../../schema/model.js';
import { rt_number_column, rt_type } from '../../wasm/abi.generated.js';
import { isReference, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { setWords } from '../memory.js';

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
          return { address: array.byteOffset, type, typeNumber: rt_type[type] };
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
  const address = core.allocScratch(columns.length * rt_number_column.sizeof);
  columns.forEach((column, axis) =>
    setWords(core.buffer, address + axis * rt_number_column.sizeof, {
      [rt_number_column.data_ptr]: column.address,
      [rt_number_column.type_u32]: column.typeNumber,
    }),
  );
  return address;
}

export function checkRows(core: Core, option: string, rows: Int32Array | undefined): void {
  if (rows?.buffer !== core.buffer)
    throw new RetickError('BadValue', `${option} must be a filter of this world.`);
}
