import { constantsOf } from '../constants.js';
import type { Core } from '../core.js';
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
  readonly words: Int32Array;
  readonly epochWord: number;
}

const FINISHED = Object.freeze({ value: undefined, done: true });
const memories = new WeakMap<Core, Memory>();

function memoryOf(core: Core): Memory {
  let memory = memories.get(core);
  if (memory) return memory;
  memories.set(core, (memory = {} as Memory));
  const epochWord = core.exports.rt_world_epoch(core.world) >> 2;
  Object.assign(constantsOf(memory, memories), { words: core.words, epochWord });
  return memory;
}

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
  // The filter's list, as places in `memory.words`. A closed iterator's `end` is 0.
  private first = 0;
  private at = 0;
  private end = 0;
  private epochAtStart = 0;
  private readonly memory: Memory;

  constructor(
    private readonly pool: IteratorPool,
    private membership: Membership,
  ) {
    this.memory = memoryOf(pool.filter.core);
  }

  open(membership: Membership): this {
    this.membership = membership;
    membership.openLoops++;
    this.at = this.first = this.pool.filter.listAddress >> 2;
    this.end = this.first + membership.rows.length;
    this.epochAtStart = this.memory.words[this.memory.epochWord];
    return this;
  }

  next(): IteratorResult<number> {
    const { at, memory } = this;
    let value;
    if (at < this.end && memory.words[memory.epochWord] === this.epochAtStart) {
      this.at = (at + 1) | 0;
      value = memory.words[at];
    } else {
      value = this.nextAfterChange() | 0;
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
