/** Leaving a gap that is then needed costs a rollback, so it waits until this many in a row were not. */
const TRUSTED_AFTER = 16;

/**
 * The re-simulated ticks on which outside state is not saved. While every frame rolls back, as it does for an
 * analogue stick, the next rollback discards those after the newest late input before anything reads them.
 */
export class SaveGap {
  /** The ticks of the last rollback that it expects to be discarded. None if `first` is past `last`. */
  private first = 1;
  private last = 0;
  /** Whether they really go unsaved, or it only watches how that would have turned out. */
  private isOpen = false;
  private discarded = 0;
  private newestLateTick = 0;

  lacks(tick: number): boolean {
    return this.isOpen && tick >= this.first && tick <= this.last;
  }

  /** The newest tick up to `tick` that was saved, with all before it. */
  wholeUntil(tick: number): number {
    return this.isOpen ? Math.min(tick, this.first - 1) : tick;
  }

  noteLateInput(tick: number): void {
    this.newestLateTick = Math.max(this.newestLateTick, tick);
  }

  /** Gives the tick to go back to, which is before `target` if the gap is in the way of that or of verifying. */
  plan(target: number, tick: number, sealedTick: number, reachedTick: number): number {
    const { first, last } = this;
    if (first <= last && target >= first) {
      if (target > last && sealedTick < first) return target;
      if (this.isOpen) target = first - 1;
      this.close();
    } else if (target < tick) {
      if (first <= last) this.discarded++;
      this.first = Math.max(sealedTick, this.newestLateTick, target) + 1;
      // The newest tick is always saved, since that is the state which a game sees.
      this.last = reachedTick - 1;
      this.isOpen = this.discarded >= TRUSTED_AFTER && this.first <= this.last;
    }
    this.newestLateTick = 0;
    return target;
  }

  /** Call it only on going back to before the gap, or on replacing the state. */
  close(): void {
    this.first = 1;
    this.last = this.discarded = 0;
    this.isOpen = false;
  }
}
