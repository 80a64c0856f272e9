import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { Schema } from '../../../schema/model.js';
import { checkColumnOptionKeys } from '../../simulation/world/column-options.js';

/** The columns that place an entity, such as `transform.unsafe.positionX`, and how to draw their changes. */
export interface PoseOptions {
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
  /** In radians. */
  readonly rotation?: ArrayLike<number>;
  /** A counter that the game changes on each teleport, so that even a short one is not drawn as a slide. */
  readonly teleports?: ArrayLike<number>;
  /** Pixels per stored unit of `x` and `y`; 1 by default. For `fix16`, divide by 65536. */
  readonly scale?: number;
  /** Radians per stored unit of `rotation`; 1 by default. */
  readonly rotationScale?: number;
  /** A longer step or correction is a teleport; 120 by default. */
  readonly teleportDistancePx?: number;
  /** The time in which half of a correction is absorbed; 50 by default, and 0 for none. */
  readonly smoothingHalfLifeMs?: number;
}

export type PoseSource = PoseOptions & Required<Omit<PoseOptions, 'rotation' | 'teleports'>>;

const POSE_KEYS: KeysOf<PoseOptions> = {
  x: true,
  y: true,
  rotation: true,
  teleports: true,
  scale: true,
  rotationScale: true,
  teleportDistancePx: true,
  smoothingHalfLifeMs: true,
};

export function resolvePose(options: PoseOptions, schema: Schema): PoseSource {
  checkColumnOptionKeys('pose', schema, options, POSE_KEYS);
  const { scale = 1, rotationScale = 1, teleportDistancePx = 120, smoothingHalfLifeMs = 50 } = options;
  for (const [name, value] of Object.entries({ teleportDistancePx, smoothingHalfLifeMs })) {
    if (!(value >= 0)) throw new RetickError('BadValue', `${name} must be 0 or more, not ${value}`);
  }
  return { ...options, scale, rotationScale, teleportDistancePx, smoothingHalfLifeMs };
}

export interface Placeable {
  x: number;
  y: number;
  rotation: number;
}

const TURN = 2 * Math.PI;

function shortestTurn(radians: number): number {
  return radians - TURN * Math.round(radians / TURN);
}

class Pose implements Placeable {
  x = 0;
  y = 0;
  rotation = 0;
  teleports = 0;

  copy(other: Pose): void {
    this.x = other.x;
    this.y = other.y;
    this.rotation = other.rotation;
    this.teleports = other.teleports;
  }

  blend(from: Pose, to: Pose, factor: number): void {
    this.x = from.x + (to.x - from.x) * factor;
    this.y = from.y + (to.y - from.y) * factor;
    this.rotation = from.rotation + shortestTurn(to.rotation - from.rotation) * factor;
    this.teleports = to.teleports;
  }

  /** Written so that a NaN counts as a teleport, and never lingers in a correction. */
  isNear(other: Pose, distancePx: number): boolean {
    const dx = this.x - other.x;
    const dy = this.y - other.y;
    const isClose = dx * dx + dy * dy <= distancePx * distancePx;
    return isClose && this.teleports === other.teleports && Number.isFinite(this.rotation - other.rotation);
  }
}

/** Where one entity is drawn: between its last two ticks, plus what is left of its corrections. */
export class Motion {
  private readonly previous = new Pose();
  private readonly current = new Pose();
  private readonly blended = new Pose();
  private readonly mispredicted = new Pose();
  private readonly error = new Pose();

  constructor(private readonly source: PoseSource) {}

  /** Takes the entity's pose after the tick that follows the last one taken. Returns false for a teleport. */
  step(entity: number): boolean {
    this.previous.copy(this.current);
    return this.revise(entity);
  }

  /** Takes the entity's pose after another run of the last tick taken. */
  revise(entity: number): boolean {
    this.read(entity);
    const isContinuous = this.current.isNear(this.previous, this.source.teleportDistancePx);
    if (!isContinuous) this.previous.copy(this.current);
    return isContinuous;
  }

  /** Takes the entity's pose with nothing to interpolate from. */
  jump(entity: number): void {
    this.read(entity);
    this.previous.copy(this.current);
  }

  beginCorrection(factor: number): void {
    this.mispredicted.blend(this.previous, this.current, factor);
  }

  /** Keeps the entity where it was drawn, by adding the difference between the two runs to its error. */
  endCorrection(factor: number): void {
    const { blended, mispredicted, error } = this;
    blended.blend(this.previous, this.current, factor);
    if (!blended.isNear(mispredicted, this.source.teleportDistancePx)) return this.dropError();
    error.x += mispredicted.x - blended.x;
    error.y += mispredicted.y - blended.y;
    error.rotation = shortestTurn(error.rotation + mispredicted.rotation - blended.rotation);
  }

  dropError(): void {
    this.error.x = this.error.y = this.error.rotation = 0;
  }

  /** `errorKept` is the share of the error that outlasts this frame. */
  place(target: Placeable, factor: number, errorKept: number): void {
    const { blended, error } = this;
    blended.blend(this.previous, this.current, factor);
    target.x = blended.x + (error.x *= errorKept);
    target.y = blended.y + (error.y *= errorKept);
    if (this.source.rotation) target.rotation = blended.rotation + (error.rotation *= errorKept);
  }

  private read(entity: number): void {
    const { x, y, rotation, teleports, scale, rotationScale } = this.source;
    this.current.x = x[entity] * scale;
    this.current.y = y[entity] * scale;
    this.current.rotation = rotation ? rotation[entity] * rotationScale : 0;
    this.current.teleports = teleports ? teleports[entity] : 0;
  }
}
