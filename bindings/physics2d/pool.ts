import type { WorldStatus } from '../world/status.js';

/** Longer lists are rare, and one of each length would be kept for good. */
const LONGEST_POOLED = 64;

/** Objects that are each lent once in a tick, so that a steady tick makes none. Between ticks they are new. */
export class Pool<T> {
  private readonly items: T[] = [];
  private lent = 0;
  private epoch = -1;

  constructor(
    private readonly world: WorldStatus,
    private readonly create: () => T,
  ) {}

  take(): T {
    if (!this.world.inTick) return this.create();
    if (this.epoch !== this.world.epoch) this.lent = 0;
    this.epoch = this.world.epoch;
    return (this.items[this.lent++] ??= this.create());
  }
}

/** The same for lists, which are kept by length, since an array that shrinks gives up its memory. */
export class ListPool<T> {
  private readonly pools: Pool<T[]>[];

  constructor(world: WorldStatus) {
    this.pools = Array.from(
      { length: LONGEST_POOLED + 1 },
      (_, length) => new Pool(world, () => new Array<T>(length)),
    );
  }

  take(length: number): T[] {
    return length <= LONGEST_POOLED ? this.pools[length].take() : new Array<T>(length);
  }
}
