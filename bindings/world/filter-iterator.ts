import { constantsOf } from '../constants.js';
import type { CoreFilter } from './filter.js';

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

/** A world's memory, and the place in it of the counter that every structural change moves. */
interface Memory {
  words?: Int32Array;
  epochWord?: number;
}

const FINISHED = Object.freeze({ value: undefined, done: true });

/** The iterators of one filter that are not in use. The optimiser can remove a result, but not a new iterator. */
export class IteratorPool {
  spare: FilterIterator | undefined = undefined;

  constructor(readonly filter: CoreFilter) {}

  open(membership: Membership): IterableIterator<number> {
    const iterator = this.spare ?? new FilterIterator(this, membership);
    this.spare = iterator.nextSpare;
    return iterator.open(membership);
  }
}

/** Walks the members that a filter had at the start, and skips those that have left it since. */
class FilterIterator implements IterableIterator<number> {
  nextSpare: FilterIterator | undefined = undefined;
  // The filter's list, as places in `words`. A closed iterator's `end` is 0.
  private first = 0;
  private at = 0;
  private end = 0;
  private epochAtStart = 0;
  declare private readonly words: Int32Array;
  declare private readonly epochWord: number;

  constructor(
    private readonly pool: IteratorPool,
    private membership: Membership,
  ) {
    const { core, epoch } = pool.filter;
    const memory = constantsOf<Memory>(this, FilterIterator, core);
    // A second write, even of the same value, would tell the optimiser that these are not constant.
    memory.words ??= core.words;
    memory.epochWord ??= epoch.byteOffset >> 2;
  }

  open(membership: Membership): this {
    this.membership = membership;
    membership.openLoops++;
    this.at = this.first = this.pool.filter.listAddress >> 2;
    this.end = this.first + membership.rows.length;
    this.epochAtStart = this.words[this.epochWord];
    return this;
  }

  next(): IteratorResult<number> {
    const { at } = this;
    let value = -1;
    if (this.words[this.epochWord] !== this.epochAtStart) {
      value = this.nextAfterChange() | 0;
    } else if (at < this.end) {
      this.at = (at + 1) | 0;
      value = this.words[at];
    } else {
      this.close();
    }
    return { value, done: value < 0 } as IteratorResult<number>;
  }

  return(): IteratorResult<number> {
    this.close();
    return FINISHED;
  }

  [Symbol.iterator](): this {
    return this;
  }

  /** The filter's list may have been overwritten by now, but the membership has kept its rows. */
  private nextAfterChange(): number {
    while (this.at < this.end) {
      const entity = this.membership.rows[this.at++ - this.first];
      if (this.pool.filter.matches(entity)) return entity;
    }
    this.close();
    return -1;
  }

  private close(): void {
    if (this.end === 0) return;
    this.end = 0;
    this.membership.openLoops--;
    this.nextSpare = this.pool.spare;
    this.pool.spare = this;
  }
}
