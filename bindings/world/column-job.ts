import type { CoreExports } from '../../wasm/abi.generated.js';
import { isReference, SCALAR_TYPES, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import type { RowSet } from './entity-store.js';

/** `rt_operation`, by the names of the methods that use them. */
export const Operation = {
  copy: 0,
  swap: 1,
  add: 2,
  subtract: 3,
  multiply: 4,
  divide: 5,
  multiplyAdd: 6,
  clamp: 7,
  sin: 8,
  cos: 9,
  atan2: 10,
  length: 11,
} as const;

/** A column of a component, or one number for every entity. */
export type Operand = NumberArray | number;

interface Column {
  readonly label: string;
  readonly address: number;
  readonly type: number;
  readonly length: number;
}

const JOB_BYTES = 72;
const OPERAND_WORDS = 4;
const [OPERATION_WORD, LENGTH_WORD] = [16, 17];

/** `retick/columns.h`. */
export class ColumnJob {
  private readonly exports: CoreExports;
  private readonly address: number;
  private readonly words: Int32Array;
  private readonly doubles: Float64Array;
  private readonly columns = new WeakMap<NumberArray, Column>();

  constructor(private readonly core: Core) {
    this.exports = core.exports;
    this.address = core.allocScratch(JOB_BYTES);
    this.words = new Int32Array(core.buffer, this.address, JOB_BYTES / 4);
    this.doubles = new Float64Array(core.buffer, this.address, JOB_BYTES / 8);
  }

  run(operation: number, rows: RowSet, out: NumberArray, a: Operand, b: Operand, c: Operand): void {
    const target = this.columnOf(out);
    this.words[OPERATION_WORD] = operation;
    this.words[LENGTH_WORD] = target.length;
    this.words[0] = target.address;
    this.words[1] = target.type;
    this.writeOperand(1, a, target);
    this.writeOperand(2, b, target);
    this.writeOperand(3, c, target);
    const code = this.exports.rt_columns_apply(this.address, rows.rowsAddress);
    if (code !== 0) throw this.core.error(code, `Cannot write ${target.label}`);
  }

  private writeOperand(place: number, operand: Operand, target: Column): void {
    const at = place * OPERAND_WORDS;
    if (typeof operand === 'number') {
      this.words[at] = 0;
      this.doubles[at / 2 + 1] = operand;
      return;
    }
    const { label, address, type, length } = this.columnOf(operand);
    if (length !== target.length) {
      const sizes = `${label} has ${length} values for each entity, and ${target.label} has ${target.length}`;
      throw new RetickError('BadValue', `The columns of one operation must match, but ${sizes}.`);
    }
    this.words[at] = address;
    this.words[at + 1] = type;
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
          type: SCALAR_TYPES.indexOf(type),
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
