import type { CoreFilter } from '../../../bindings/world/filter.js';

/** A filter's members at one moment, shared by the loops that started then. */
export class Membership {
  rows: Int32Array = new Int32Array(0);
  openLoops = 0;
  private copy = new Int32Array(0);

  /** Moves the rows out of the filter's own list, which is about to be overwritten. */
  detach(): void {
    if (this.copy.length < this.rows.length) this.copy = new Int32Array(this.rows.length * 2);
    this.copy.set(this.rows);
    this.rows = this.copy;
  }
}

/** Walks the members that a filter had at the start, and skips those that have left it since. */
export class FilterIterator implements IterableIterator<number> {
  private index = 0;
  private length: number;
  private readonly epoch: Int32Array;
  private readonly epochAtStart: number;

  constructor(
    private readonly filter: CoreFilter,
    private readonly membership: Membership,
  ) {
    this.length = membership.rows.length;
    this.epoch = filter.epoch;
    this.epochAtStart = filter.epoch[0];
    membership.openLoops++;
  }

  // With one object literal here, the optimiser keeps both it and the iterator in registers.
  next(): IteratorResult<number> {
    let value = -1;
    while (value < 0 && this.index < this.length) {
      value = this.membership.rows[this.index++];
      if (this.epoch[0] !== this.epochAtStart && !this.filter.matches(value)) value = -1;
    }
    if (value < 0) this.close();
    return { value, done: value < 0 } as IteratorResult<number>;
  }

  return(): IteratorResult<number> {
    this.close();
    return { value: undefined, done: true };
  }

  [Symbol.iterator](): this {
    return this;
  }

  private close(): void {
    if (this.length >= 0) this.membership.openLoops--;
    this.length = -1;
  }
}
