import { RT_CURSOR_DISTURBED } from '../../wasm/abi.generated.js';
import { Wait, type Constants } from '../constants.js';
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

/**
 * The loops of one world. One at a time counts in the core's cursor, which a structural change pushes past the end of
 * any list. So each step of it takes one comparison, as in an index loop.
 */
export class Loops {
  /** One element, which changes with any structural change. */
  readonly epoch: Int32Array;
  running: FilterIterator | undefined = undefined;
  private readonly place: Pick<Loops, 'words' | 'cursorWord'>;

  constructor({ exports, world, buffer, words }: Core, constants: Constants) {
    this.epoch = new Int32Array(buffer, exports.rt_world_epoch(world), 1);
    this.place = { words, cursorWord: exports.rt_loop_cursor(world) >> 2 };
    // Node 20 can stay in the slow code that it compiled in the middle of a system's first loop. This discards it.
    constants.add(this, () => this.place, Wait.untilCompiled);
  }

  get words(): Int32Array {
    return this.place.words;
  }

  get cursorWord(): number {
    return this.place.cursorWord;
  }
}

const FINISHED = Object.freeze({ value: undefined, done: true });

/** The iterators of one filter that are not in use. The optimiser can remove a result, but not a new iterator. */
export class IteratorPool {
  spare: FilterIterator | undefined = undefined;

  constructor(
    readonly filter: CoreFilter,
    private readonly loops: Loops,
  ) {}

  open(membership: Membership): IterableIterator<number> {
    const iterator = this.spare ?? new FilterIterator(this.loops, this, membership);
    this.spare = iterator.nextSpare;
    return iterator.open(membership);
  }
}

/** Walks the members that a filter had at the start, and skips those that have left it since. */
class FilterIterator implements IterableIterator<number> {
  nextSpare: FilterIterator | undefined = undefined;
  // The filter's list, as places in the core's words. A closed iterator's `end` is 0.
  private first = 0;
  private end = 0;
  /** Its place while another loop has the cursor. */
  private at = 0;
  /** `end` while it has the cursor, and otherwise 0. */
  private limit = 0;
  private epochAtStart = 0;
  /** Bound, so that V8 leaves it a call. Inlined, it would take the registers that the system's loop needs. */
  private readonly nextAfterBreak = this.resume.bind(this);

  constructor(
    private readonly loops: Loops,
    private readonly pool: IteratorPool,
    private membership: Membership,
  ) {}

  open(membership: Membership): this {
    this.membership = membership;
    membership.openLoops++;
    this.at = this.first = this.pool.filter.listAddress >> 2;
    this.end = this.first + membership.rows.length;
    this.epochAtStart = this.loops.epoch[0];
    this.takeCursor();
    return this;
  }

  next(): IteratorResult<number> {
    const { words, cursorWord } = this.loops;
    const at = words[cursorWord];
    let value: number;
    let done = false;
    if (at < this.limit) {
      words[cursorWord] = at + 1;
      value = words[at];
    } else {
      value = this.nextAfterBreak() | 0;
      done = value < 0;
    }
    return { value, done } as IteratorResult<number>;
  }

  return(): IteratorResult<number> {
    this.leaveCursor();
    this.close();
    return FINISHED;
  }

  [Symbol.iterator](): this {
    return this;
  }

  private takeCursor(): void {
    const { loops } = this;
    loops.running?.leaveCursor();
    loops.running = this;
    loops.words[loops.cursorWord] = this.at;
    this.limit = this.end;
  }

  private leaveCursor(): void {
    if (this.limit === 0) return;
    this.at = this.loops.words[this.loops.cursorWord] & ~RT_CURSOR_DISTURBED;
    this.limit = 0;
  }

  /** The list has ended, another loop has run, or the world has changed. In that case only the membership is sure. */
  private resume(): number {
    this.leaveCursor();
    while (this.at < this.end) {
      const entity = this.membership.rows[this.at++ - this.first];
      if (this.loops.epoch[0] === this.epochAtStart) this.takeCursor();
      else if (!this.pool.filter.matches(entity)) continue;
      return entity;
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
