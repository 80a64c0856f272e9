/** The most that the game's speed is bent in ordinary play; a tenth is hard to see. */
const MAX_SLEW = 0.1;
/** An error decays with this time constant, until `MAX_SLEW` caps the rate. */
const SETTLE_TICKS = 12;
/** Bending would take over a second to remove an error this large. */
const JUMP_TICKS = 6;

/**
 * The client's place in the match, in fractional ticks. It follows a target by running slightly fast or slow,
 * so that drift and new estimates never show as a jump. It never runs backwards.
 */
export class Playhead {
  position = -Infinity;

  follow(targetTick: number, elapsedTicks: number): void {
    const error = targetTick - (this.position + elapsedTicks);
    if (error > JUMP_TICKS) {
      this.position = targetTick;
    } else if (error < -JUMP_TICKS) {
      // Far ahead: half speed while the target closes in, and a halt if that is not enough.
      const ceiling = Math.max(this.position, targetTick + 2 * JUMP_TICKS);
      this.position = Math.min(this.position + elapsedTicks / 2, ceiling);
    } else {
      const slew = Math.min(Math.abs(error) / SETTLE_TICKS, MAX_SLEW);
      this.position += elapsedTicks + Math.sign(error) * Math.min(slew * elapsedTicks, Math.abs(error));
    }
  }

  /** Keeps the playhead with a simulation that has to wait at `tick`. */
  holdAt(tick: number): void {
    this.position = Math.min(this.position, tick);
  }

  /** The next `follow` jumps to its target. */
  reset(): void {
    this.position = -Infinity;
  }
}
