/** Sums of frame times fall a rounding error short of a whole tick. */
const TICK_TOLERANCE = 1e-6;

/** After a longer pause, as in a hidden tab, the game goes on from where it was instead of racing ahead. */
const MAX_FRAME_MS = 1000;

/** Turns elapsed time into ticks, for a game that keeps its own time. */
export class TickClock {
  /** How far the time is into the next tick, in [0, 1). */
  fraction = 0;

  ticksDue(elapsedMs: number, frameLengthMs: number): number {
    const ticks = this.fraction + Math.min(elapsedMs, MAX_FRAME_MS) / frameLengthMs;
    const due = Math.floor(ticks + TICK_TOLERANCE);
    this.fraction = Math.max(ticks - due, 0);
    return due;
  }
}
