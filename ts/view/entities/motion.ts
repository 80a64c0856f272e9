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
const POSE_CELLS = 8;

/** Less of an error than this cannot be seen. */
const SMALLEST_SHARE = 1e-9;

/**
 * Where entities are drawn: between their last two ticks, plus what is left of their corrections. Each has a slot
 * in flat arrays, so that a frame reads memory in order. A subclass supplies the arithmetic of rotations.
 */
export abstract class Motion<Pose = unknown> {
  protected previous = new Float64Array(POSE_CELLS);
  protected current = new Float64Array(POSE_CELLS);
  protected mispredicted = new Float64Array(POSE_CELLS);
  protected errors = new Float64Array(POSE_CELLS);
  /** How much of each slot's error is left. */
  private shares = new Float64Array(1);
  /** The one pose that is being worked out. */
  protected readonly blended = new Float64Array(POSE_CELLS);
  private tick = 0;
  /** The fraction of a tick at which the last frame was drawn. */
  protected factor = 1;
  private shareKept = 0;
  private readonly teleports: Column | undefined;
  private readonly scale: number;
  private readonly halfLifeMs: number;

  constructor(
    options: CommonPoseOptions,
    private readonly x: Column | undefined,
    private readonly y: Column | undefined,
    private readonly z: Column | undefined,
    private readonly teleportDistance: number,
  ) {
    this.teleports = checkColumn('teleports', options.teleports);
    this.scale = checkFactor('scale', options.scale);
    this.halfLifeMs = checkNotNegative('smoothingHalfLifeMs', options.smoothingHalfLifeMs ?? 50);
  }

  /** `draw`, as an object that the next call reuses. */
  abstract poseOf(slot: number): Pose;

  // In these, `at` is the first cell of a slot's rotation.
  /** Into `current`. Returns whether it can be blended with the previous one. */
  protected abstract readRotation(at: number, entity: number): boolean;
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

  /** Takes this tick's pose. Returns whether it will be drawn as a slide: not if it `follows` none, or teleported. */
  take(slot: number, entity: number, follows: boolean): boolean {
    const { previous, current, scale } = this;
    const at = slot * POSE_CELLS;
    const x = (current[at] = this.x === undefined ? 0 : this.x[entity] * scale);
    const y = (current[at + 1] = this.y === undefined ? 0 : this.y[entity] * scale);
    const z = (current[at + 2] = this.z === undefined ? 0 : this.z[entity] * scale);
    const teleports = (current[at + TELEPORTS] = this.teleports === undefined ? 0 : this.teleports[entity]);
    const isContinuous =
      this.readRotation(at + ROTATION, entity) &&
      follows &&
      teleports === previous[at + TELEPORTS] &&
      this.isShort(x - previous[at], y - previous[at + 1], z - previous[at + 2]);
    if (!isContinuous) for (let i = at; i < at + POSE_CELLS; i++) previous[i] = current[i];
    return isContinuous;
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
    const isSmoothed =
      size > 0 &&
      size < Infinity &&
      errors[at + TELEPORTS] === 0 &&
      this.isShort(errors[at], errors[at + 1], errors[at + 2]);
    if (isSmoothed) this.findTurn(at + ROTATION);
    this.shares[slot] = isSmoothed ? 1 : 0;
  }

  dropError(slot: number): void {
    this.shares[slot] = 0;
  }

  /** This frame's pose, in an array that the next call reuses. Each call absorbs a frame's worth of the error. */
  draw(slot: number): Float64Array {
    this.blend(slot * POSE_CELLS);
    if (this.shares[slot] > 0) {
      const share = this.shares[slot] * this.shareKept;
      this.shares[slot] = share >= SMALLEST_SHARE ? share : 0;
      this.addError(slot);
    }
    return this.blended;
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

  /** Written so that a NaN counts as a teleport. */
  private isShort(dx: number, dy: number, dz: number): boolean {
    return dx * dx + dy * dy + dz * dz <= this.teleportDistance * this.teleportDistance;
  }
}

function doubled(array: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * array.length);
  larger.set(array);
  return larger;
}
