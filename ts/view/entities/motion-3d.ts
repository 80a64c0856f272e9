import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { Schema } from '../../../schema/model.js';
import { checkColumnOptionKeys } from '../../simulation/world/column-options.js';
import { Motion, POSE_CELLS, ROTATION } from './motion.js';
import {
  checkColumn,
  checkFactor,
  checkNotNegative,
  COMMON_POSE_KEYS,
  type Column,
  type CommonPoseOptions,
} from './pose-options.js';

/** The columns that place an entity in space, and how to draw their changes. One coordinate may be left out. */
export interface Pose3dOptions extends CommonPoseOptions {
  readonly z?: Column;
  /** A transform's name for `z`, which overrides it. */
  readonly positionZ?: Column;
  /** With the next three, a quaternion. It need not have length 1, and zero stands for no rotation. */
  readonly rotationX?: Column;
  readonly rotationY?: Column;
  readonly rotationZ?: Column;
  readonly rotationW?: Column;
  /** What `rotation` turns about. By default the coordinate that is left out, or else y. */
  readonly rotationAxis?: 'x' | 'y' | 'z';
  /** A longer step or correction is a teleport; 10 by default, in drawn units. */
  readonly teleportDistance?: number;
}

export interface Pose3d {
  readonly position: { readonly x: number; readonly y: number; readonly z: number };
  /** Of length 1. */
  readonly quaternion: { readonly x: number; readonly y: number; readonly z: number; readonly w: number };
}

/** Stands in for a quaternion that is zero, or not finite. */
const NO_ROTATION = [0, 0, 0, 1];
const AXES = ['x', 'y', 'z'] as const;
const QUATERNION_KEYS = ['rotationX', 'rotationY', 'rotationZ', 'rotationW'] as const;

const poseKeys = (): KeysOf<Pose3dOptions> => ({
  ...COMMON_POSE_KEYS,
  z: true,
  positionZ: true,
  rotationX: true,
  rotationY: true,
  rotationZ: true,
  rotationW: true,
  rotationAxis: true,
  teleportDistance: true,
});

function quaternionColumns(options: Pose3dOptions): Record<'x' | 'y' | 'z' | 'w', Column> | undefined {
  const columns = QUATERNION_KEYS.map((key) => checkColumn(key, options[key]));
  const [x, y, z, w] = columns;
  if (!columns.some(Boolean)) return undefined;
  if (x && y && z && w && !options.rotation) return { x, y, z, w };
  throw new RetickError('BadValue', `pose takes either rotation, or all of ${QUATERNION_KEYS.join(', ')}`);
}

/** Rotations are quaternions, blended in a straight line and brought back to length 1. */
export class Motion3d extends Motion<Pose3d> {
  private readonly pose = {
    position: { x: NaN, y: NaN, z: NaN },
    quaternion: { x: NaN, y: NaN, z: NaN, w: NaN },
  };
  private readonly quaternion: ReturnType<typeof quaternionColumns>;
  private readonly angle: Column | undefined;
  private readonly angleScale: number;
  private readonly axis: number;

  constructor(options: Pose3dOptions, schema: Schema) {
    checkColumnOptionKeys('pose', schema, options, poseKeys());
    const named = [options.positionX, options.positionY, options.positionZ];
    const [x, y, z] = AXES.map((axis, i) => checkColumn(axis, options[axis] ?? named[i]));
    if ([x, y, z].filter(Boolean).length < 2)
      throw new RetickError(
        'BadValue',
        'pose needs two or three of the columns x, y and z, or positionX and so on',
      );
    super(options, x, y, z, checkNotNegative('teleportDistance', options.teleportDistance ?? 10));
    this.quaternion = quaternionColumns(options);
    this.angle = checkColumn('rotation', options.rotation);
    this.angleScale = checkFactor('rotationScale', options.rotationScale);
    this.axis = AXES.indexOf(options.rotationAxis ?? (!z ? 'z' : !x ? 'x' : 'y'));
    if (this.axis < 0)
      throw new RetickError('BadValue', `rotationAxis must be "x", "y" or "z", not ${options.rotationAxis}`);
  }

  poseOf(slot: number): Pose3d {
    const { position, quaternion } = this.pose;
    const cells = this.draw(slot);
    position.x = cells[0];
    position.y = cells[1];
    position.z = cells[2];
    quaternion.x = cells[ROTATION];
    quaternion.y = cells[ROTATION + 1];
    quaternion.z = cells[ROTATION + 2];
    quaternion.w = cells[ROTATION + 3];
    return this.pose;
  }

  protected takeRotations(rows: Int32Array, slots: Int32Array, start: number, end: number): void {
    if (!this.quaternion) return this.takeAngles(rows, slots, start, end);
    const { current } = this;
    const { x, y, z, w } = this.quaternion;
    for (let i = start; i < end; i++) {
      const row = rows[i];
      const at = slots[i] * POSE_CELLS + ROTATION;
      current[at] = x[row];
      current[at + 1] = y[row];
      current[at + 2] = z[row];
      current[at + 3] = w[row];
    }
  }

  protected blendRotations(at: number): void {
    const { previous, current, blended, factor } = this;
    const ax = previous[at];
    const ay = previous[at + 1];
    const az = previous[at + 2];
    const aw = previous[at + 3];
    const bx = current[at];
    const by = current[at + 1];
    const bz = current[at + 2];
    const bw = current[at + 3];
    // A quaternion and its negative are one rotation, and the nearer of them is the short way round.
    const gained = ax * bx + ay * by + az * bz + aw * bw < 0 ? -factor : factor;
    const kept = 1 - factor;
    const x = ax * kept + bx * gained;
    const y = ay * kept + by * gained;
    const z = az * kept + bz * gained;
    const w = aw * kept + bw * gained;
    const shrink = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    if (!(shrink > 0 && shrink < Infinity)) return blended.set(NO_ROTATION, ROTATION);
    blended[ROTATION] = x * shrink;
    blended[ROTATION + 1] = y * shrink;
    blended[ROTATION + 2] = z * shrink;
    blended[ROTATION + 3] = w * shrink;
  }

  protected findTurn(at: number): void {
    const { errors, mispredicted: to } = this;
    for (let i = 0; i < 4; i++) errors[at + i] = this.blended[ROTATION + i] * (i < 3 ? -1 : 1);
    turnBy(errors, at, to[at], to[at + 1], to[at + 2], to[at + 3]);
    if (errors[at + 3] < 0) for (let i = 0; i < 4; i++) errors[at + i] *= -1;
  }

  protected addTurn(at: number, share: number): void {
    const { errors } = this;
    const x = errors[at] * share;
    const y = errors[at + 1] * share;
    const z = errors[at + 2] * share;
    const w = errors[at + 3] * share + 1 - share;
    const shrink = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    turnBy(this.blended, ROTATION, x * shrink, y * shrink, z * shrink, w * shrink);
  }

  private takeAngles(rows: Int32Array, slots: Int32Array, start: number, end: number): void {
    const { current, angle, angleScale, axis } = this;
    for (let i = start; i < end; i++) {
      const at = slots[i] * POSE_CELLS + ROTATION;
      const half = angle === undefined ? 0 : (angle[rows[i]] * angleScale) / 2;
      current[at + axis] = Math.sin(half);
      current[at + 3] = Math.cos(half);
    }
  }
}

/** Follows the rotation at `at` with another. */
function turnBy(cells: Float64Array, at: number, x: number, y: number, z: number, w: number): void {
  const ax = cells[at];
  const ay = cells[at + 1];
  const az = cells[at + 2];
  const aw = cells[at + 3];
  cells[at] = w * ax + x * aw + y * az - z * ay;
  cells[at + 1] = w * ay + y * aw + z * ax - x * az;
  cells[at + 2] = w * az + z * aw + x * ay - y * ax;
  cells[at + 3] = w * aw - x * ax - y * ay - z * az;
}
