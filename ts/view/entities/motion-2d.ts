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

/** The columns that place an entity in a plane, and how to draw their changes. */
export interface PoseOptions extends CommonPoseOptions {
  /** A longer step or correction is a teleport; 120 by default. */
  readonly teleportDistancePx?: number;
}

export interface Pose2d {
  readonly x: number;
  readonly y: number;
  /** In radians, and 0 if the pose has no such column. */
  readonly rotation: number;
}

const POSE_KEYS: KeysOf<PoseOptions> = { ...COMMON_POSE_KEYS, teleportDistancePx: true };

const TURN = 2 * Math.PI;

function shortestTurn(radians: number): number {
  return radians - TURN * Math.round(radians / TURN);
}

export class Motion2d extends Motion<Pose2d> {
  private readonly pose = { x: NaN, y: NaN, rotation: NaN };
  private readonly rotation: Column | undefined;
  private readonly rotationScale: number;

  constructor(options: PoseOptions, schema: Schema) {
    checkColumnOptionKeys('pose', schema, options, POSE_KEYS);
    const x = checkColumn('x', options.x ?? options.positionX);
    const y = checkColumn('y', options.y ?? options.positionY);
    if (!x || !y)
      throw new RetickError('BadValue', 'pose needs the columns x and y, or positionX and positionY');
    super(
      options,
      x,
      y,
      undefined,
      checkNotNegative('teleportDistancePx', options.teleportDistancePx ?? 120),
    );
    this.rotation = checkColumn('rotation', options.rotation);
    this.rotationScale = checkFactor('rotationScale', options.rotationScale);
  }

  poseOf(slot: number): Pose2d {
    const { pose } = this;
    const cells = this.draw(slot);
    pose.x = cells[0];
    pose.y = cells[1];
    pose.rotation = cells[ROTATION];
    return pose;
  }

  protected takeRotations(rows: Int32Array, slots: Int32Array, start: number, end: number): void {
    const { previous, current, rotation, rotationScale } = this;
    if (!rotation) return;
    for (let i = start; i < end; i++) {
      const at = slots[i] * POSE_CELLS + ROTATION;
      current[at] = rotation[rows[i]] * rotationScale;
      if (!Number.isFinite(current[at] - previous[at])) this.breakOff(slots[i]);
    }
  }

  protected blendRotations(at: number): void {
    const from = this.previous[at];
    this.blended[ROTATION] = from + shortestTurn(this.current[at] - from) * this.factor;
  }

  protected findTurn(at: number): void {
    this.errors[at] = shortestTurn(this.mispredicted[at] - this.blended[ROTATION]);
  }

  protected addTurn(at: number, share: number): void {
    this.blended[ROTATION] += this.errors[at] * share;
  }
}
