import type { NumberArray } from '../../../bindings/columns.js';
import { ColumnJob, Operation, type Operand } from '../../../bindings/world/column-job.js';
import type { Filter } from './filter.js';
import { WorldService } from './world.js';

/**
 * Arithmetic in SIMD on the columns of `component.unsafe`, for every member of a filter. Each method leaves the bits
 * that a loop over the statement in its comment would. An operand is a column or a number, and `out` may be one
 * of the operands. On `fix16` columns, numbers are raw and the arithmetic is that of `Fix16`.
 */
export class ColumnOps extends WorldService {
  private readonly job = new ColumnJob(this.world.core);

  /** `out[e] = value[e]` */
  copy(filter: Filter, out: NumberArray, value: Operand): void {
    this.run(Operation.copy, filter, out, value, 0, 0);
  }

  /** `[a[e], b[e]] = [b[e], a[e]]`, for two columns of one type. */
  swap(filter: Filter, a: NumberArray, b: NumberArray): void {
    this.run(Operation.swap, filter, a, b, 0, 0);
  }

  /** `out[e] = a[e] + b[e]` */
  add(filter: Filter, out: NumberArray, a: Operand, b: Operand): void {
    this.run(Operation.add, filter, out, a, b, 0);
  }

  /** `out[e] = a[e] - b[e]` */
  subtract(filter: Filter, out: NumberArray, a: Operand, b: Operand): void {
    this.run(Operation.subtract, filter, out, a, b, 0);
  }

  /** `out[e] = a[e] * b[e]` */
  multiply(filter: Filter, out: NumberArray, a: Operand, b: Operand): void {
    this.run(Operation.multiply, filter, out, a, b, 0);
  }

  /** `out[e] = a[e] / b[e]` */
  divide(filter: Filter, out: NumberArray, a: Operand, b: Operand): void {
    this.run(Operation.divide, filter, out, a, b, 0);
  }

  /** `out[e] = a[e] * b[e] + c[e]` */
  multiplyAdd(filter: Filter, out: NumberArray, a: Operand, b: Operand, c: Operand): void {
    this.run(Operation.multiplyAdd, filter, out, a, b, c);
  }

  /** `out[e] = MathOps.clamp(value[e], min[e], max[e])` */
  clamp(filter: Filter, out: NumberArray, value: Operand, min: Operand, max: Operand): void {
    this.run(Operation.clamp, filter, out, value, min, max);
  }

  /** `out[e] = MathOps.sin(angle[e])` */
  sin(filter: Filter, out: NumberArray, angle: Operand): void {
    this.run(Operation.sin, filter, out, angle, 0, 0);
  }

  /** `out[e] = MathOps.cos(angle[e])` */
  cos(filter: Filter, out: NumberArray, angle: Operand): void {
    this.run(Operation.cos, filter, out, angle, 0, 0);
  }

  /** `out[e] = MathOps.atan2(y[e], x[e])` */
  atan2(filter: Filter, out: NumberArray, y: Operand, x: Operand): void {
    this.run(Operation.atan2, filter, out, y, x, 0);
  }

  /** `out[e] = MathOps.hypot(x[e], y[e])` */
  length(filter: Filter, out: NumberArray, x: Operand, y: Operand): void {
    this.run(Operation.length, filter, out, x, y, 0);
  }

  private run(operation: number, filter: Filter, out: NumberArray, a: Operand, b: Operand, c: Operand): void {
    this.job.run(operation, this.world.membersOf(filter), out, a, b, c);
  }
}
