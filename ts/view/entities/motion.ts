import {
  checkColumn,
  checkFactor,
  checkNotNegative,
  type Column,
  type CommonPoseOptions,
} from './pose-options.js';

// A pose is eight cells: x, y, z, the count of teleports, and a rotation of up to four numbers.
const TELEPORTS = 3;
export const ROTATION = 4;
export const POSE_CELLS = 8;

/** Less of an error than this cannot be seen. */
const SMALLEST_SHARE = 1e-9;

/**
 * Where entities are drawn: between their last two ticks, plus what is left of their corrections. Each has a slot
 * in flat arrays, so that a frame reads memory in order. A subclass supplies the arithmetic of rotations.
 */
export abstract class Motion<Pose = unknown> {
  previous = new Float64Array(POSE_CELLS);
  current = new Float64Array(POSE_CELLS);
  protected mispredicted = new Float64Array(POSE_CELLS);
  protected errors = new Float64Array(POSE_CELLS);
  /** How much of each slot's error is left. */
  private shares = new Float64Array(1);
  /** The one pose that is being worked out. */
  protected readonly blended = new Float64Array(POSE_CELLS);
  private tick = 0;
  /** The fraction of a tick at which the last frame was drawn. */
  factor = 1;
  private shareKept = 0;
  private readonly teleports: Column | undefined;
  private readonly scale: number;
  private readonly halfLifeMs: number;
  /** Of a step or a correction that is not a teleport. */
  private readonly longestSquared: number;

  constructor(
    options: CommonPoseOptions,
    private readonly x: Column | undefined,
    private readonly y: Column | undefined,
    private readonly z: Column | undefined,
    teleportDistance: number,
  ) {
    this.longestSquared = Math.min(teleportDistance ** 2, Number.MAX_VALUE);
    this.teleports = checkColumn('teleports', options.teleports);
    this.scale = checkFactor('scale', options.scale);
    this.halfLifeMs = checkNotNegative('smoothingHalfLifeMs', options.smoothingHalfLifeMs ?? 50);
  }

  /** `draw`, as an object that the next call reuses. */
  abstract poseOf(slot: number): Pose;

  /** As `take`. */
  protected abstract takeRotations(rows: Int32Array, slots: Int32Array, start: number, end: number): void;

  // In these, `at` is the first cell of a slot's rotation.
  /** From `previous` and `current`, into `blended`. */
  protected abstract blendRotations(at: number): void;
  /** Makes the error the short turn from `blended` to `mispredicted`. */
  protected abstract findTurn(at: number): void;
  /** Turns `blended` by a share of the error. */
  protected abstract addTurn(at: number, share: number): void;

  /** Slots count up from 0. */
  addSlot(slot: number): void {
    if (slot < this.shares.length) return;
    this.previous = doubled(this.previous);
    this.current = doubled(this.current);
    this.mispredicted = doubled(this.mispredicted);
    this.errors = doubled(this.errors);
    this.shares = doubled(this.shares);
  }

  /** Even and odd ticks have an array each, so a pose becomes the previous one without being copied. */
  beginTick(tick: number): void {
    if ((tick - this.tick) % 2 !== 0) [this.previous, this.current] = [this.current, this.previous];
    this.tick = tick;
  }

  beginFrame(factor: number, elapsedMs: number): void {
    this.factor = factor;
    this.shareKept = this.halfLifeMs > 0 ? 0.5 ** (elapsedMs / this.halfLifeMs) : 0;
  }

  /** Makes the next pose that a slot takes appear at once. */
  breakOff(slot: number): void {
    this.previous[slot * POSE_CELLS + TELEPORTS] = NaN;
  }

  /** Takes this tick's pose for a range of `rows`, each into the slot at the same place in `slots`. */
  take(rows: Int32Array, slots: Int32Array, start: number, end: number): void {
    this.takeRotations(rows, slots, start, end);
    const { previous, current, shares } = this;
    // The loop over positions is faster with no other inside it, so it stops at each teleport.
    for (let i = start; (i = this.takePositions(rows, slots, i, end)) < end; i++) {
      const at = slots[i] * POSE_CELLS;
      for (let cell = at; cell < at + POSE_CELLS; cell++) previous[cell] = current[cell];
      shares[slots[i]] = 0;
    }
  }

  beginCorrection(slot: number): void {
    const { blended, mispredicted } = this;
    const at = slot * POSE_CELLS;
    this.blend(at);
    this.addError(slot);
    for (let i = 0; i < POSE_CELLS; i++) mispredicted[at + i] = blended[i];
  }

  /** Keeps the entity where it was drawn, by making the way from its new pose to there its error. */
  endCorrection(slot: number): void {
    const { blended, mispredicted, errors } = this;
    const at = slot * POSE_CELLS;
    this.blend(at);
    let size = 0;
    for (let i = 0; i < POSE_CELLS; i++)
      size += Math.abs((errors[at + i] = mispredicted[at + i] - blended[i]));
    const squared = errors[at] ** 2 + errors[at + 1] ** 2 + errors[at + 2] ** 2;
    const isSmoothed =
      size > 0 && size < Infinity && errors[at + TELEPORTS] === 0 && squared <= this.longestSquared;
    if (isSmoothed) this.findTurn(at + ROTATION);
    this.shares[slot] = isSmoothed ? 1 : 0;
  }

  /** The first place in a range of `slots` whose entity is being corrected, or else `end`. */
  nextCorrected(slots: Int32Array, start: number, end: number): number {
    const { shares } = this;
    let i = start;
    while (i < end && shares[slots[i]] === 0) i++;
    return i;
  }

  /** This frame's pose, in an array that the next call reuses. Each call absorbs a frame's worth of the error. */
  protected draw(slot: number): Float64Array {
    this.blend(slot * POSE_CELLS);
    if (this.shares[slot] > 0) {
      const share = this.shares[slot] * this.shareKept;
      this.shares[slot] = share >= SMALLEST_SHARE ? share : 0;
      this.addError(slot);
    }
    return this.blended;
  }

  /** Returns the place of the first entity that has teleported, or else `end`. A NaN counts as a teleport. */
  private takePositions(rows: Int32Array, slots: Int32Array, start: number, end: number): number {
    const { previous, current, x, y, z, teleports, scale, longestSquared } = this;
    for (let i = start; i < end; i++) {
      const row = rows[i];
      const at = slots[i] * POSE_CELLS;
      const dx = (current[at] = x === undefined ? 0 : x[row] * scale) - previous[at];
      const dy = (current[at + 1] = y === undefined ? 0 : y[row] * scale) - previous[at + 1];
      const dz = (current[at + 2] = z === undefined ? 0 : z[row] * scale) - previous[at + 2];
      const count = (current[at + TELEPORTS] = teleports === undefined ? 0 : teleports[row]);
      if (!(count === previous[at + TELEPORTS] && dx * dx + dy * dy + dz * dz <= longestSquared)) return i;
    }
    return end;
  }

  private addError(slot: number): void {
    const at = slot * POSE_CELLS;
    const share = this.shares[slot];
    if (share === 0) return;
    for (let i = 0; i < 3; i++) this.blended[i] += this.errors[at + i] * share;
    this.addTurn(at + ROTATION, share);
  }

  private blend(at: number): void {
    const { previous, current, blended, factor } = this;
    const x = previous[at];
    const y = previous[at + 1];
    const z = previous[at + 2];
    blended[0] = x + (current[at] - x) * factor;
    blended[1] = y + (current[at + 1] - y) * factor;
    blended[2] = z + (current[at + 2] - z) * factor;
    blended[TELEPORTS] = current[at + TELEPORTS];
    this.blendRotations(at + ROTATION);
  }
}

function doubled(array: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * array.length);
  larger.set(array);
  return larger;
}
