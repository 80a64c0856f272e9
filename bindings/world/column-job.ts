import { type CoreExports, rt_column_job, rt_number_column, rt_type } from '../../wasm/abi.generated.js';
import { isReference, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import type { RowSet } from './entity-store.js';

export { rt_operation as Operation } from '../../wasm/abi.generated.js';

/** A column of a component, or one number for every entity. */
export type Operand = NumberArray | number;

interface Column {
  readonly label: string;
  readonly address: number;
  readonly type: number;
  readonly length: number;
}

/** `retick/columns.h`. */
export class ColumnJob {
  private readonly exports: CoreExports;
  private readonly address: number;
  private readonly words: Int32Array;
  private readonly doubles: Float64Array;
  private readonly columns = new WeakMap<NumberArray, Column>();

  constructor(private readonly core: Core) {
    this.exports = core.exports;
    this.address = core.allocScratch(rt_column_job.sizeof);
    this.words = new Int32Array(core.buffer, this.address, rt_column_job.sizeof / 4);
    this.doubles = new Float64Array(core.buffer, this.address, rt_column_job.sizeof / 8);
  }

  run(operation: number, rows: RowSet, out: NumberArray, a: Operand, b: Operand, c: Operand): void {
    const target = this.columnOf(out);
    this.words[rt_column_job.operation_u32 / 4] = operation;
    this.words[rt_column_job.length_u32 / 4] = target.length;
    this.words[(rt_column_job.out + rt_number_column.data_ptr) / 4] = target.address;
    this.words[(rt_column_job.out + rt_number_column.type_u32) / 4] = target.type;
    this.writeOperand(rt_column_job.a, a, target);
    this.writeOperand(rt_column_job.b, b, target);
    this.writeOperand(rt_column_job.c, c, target);
    const code = this.exports.rt_columns_apply(this.address, rows.rowsAddress);
    if (code !== 0) throw this.core.error(code, `Cannot write ${target.label}`);
  }

  private writeOperand(at: number, operand: Operand, target: Column): void {
    if (typeof operand === 'number') {
      this.words[(at + rt_number_column.data_ptr) >> 2] = 0;
      this.doubles[(at + rt_number_column.constant_f64) >> 3] = operand;
      return;
    }
    const { label, address, type, length } = this.columnOf(operand);
    if (length !== target.length) {
      const sizes = `${label} has ${length} values for each entity, and ${target.label} has ${target.length}`;
      throw new RetickError('BadValue', `The columns of one operation must match, but ${sizes}.`);
    }
    this.words[(at + rt_number_column.data_ptr) >> 2] = address;
    this.words[(at + rt_number_column.type_u32) >> 2] = type;
  }

  private columnOf(array: NumberArray): Column {
    return this.columns.get(array) ?? this.identify(array);
  }

  private identify(array: NumberArray | undefined): Column {
    const { core } = this;
    for (const [record, component] of core.schema.components.entries()) {
      for (const [field, { name, type, length = 1 }] of component.fields.entries()) {
        const address = core.columnAddress(record, field);
        if (array?.buffer !== core.buffer || array.byteOffset !== address || isReference(type)) continue;
        if (array.length !== core.rowCount * length) continue;
        const column = {
          label: `${component.name}.${name}`,
          address,
          type: rt_type[type],
          length,
        };
        this.columns.set(array, column);
        return column;
      }
    }
    throw new RetickError(
      'BadValue',
      "A column operation takes whole columns of this runner's components, such as transform.unsafe.positionX.",
    );
  }
}
