import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';

export type Column = ArrayLike<number>;

/** What poses of two and three dimensions share. A transform's columns go in whole: `...transform.unsafe`. */
export interface CommonPoseOptions {
  readonly x?: Column;
  readonly y?: Column;
  /** A transform's name for `x`, which overrides it. */
  readonly positionX?: Column;
  /** A transform's name for `y`, which overrides it. */
  readonly positionY?: Column;
  /** In radians. */
  readonly rotation?: Column;
  /** A counter that the game changes on each teleport, so that even a short one is not drawn as a slide. */
  readonly teleports?: Column;
  /** Drawn units per stored unit of position; 1 by default. For `fix16`, divide by 65536. */
  readonly scale?: number;
  /** Radians per stored unit of `rotation`; 1 by default. */
  readonly rotationScale?: number;
  /** The time in which half of a correction is absorbed; 50 by default, and 0 for none. */
  readonly smoothingHalfLifeMs?: number;
}

export const COMMON_POSE_KEYS: KeysOf<CommonPoseOptions> = {
  x: true,
  y: true,
  positionX: true,
  positionY: true,
  rotation: true,
  teleports: true,
  scale: true,
  rotationScale: true,
  smoothingHalfLifeMs: true,
};

const describe = (value: unknown): string => (ArrayBuffer.isView(value) ? 'a column' : String(value));

export function checkColumn(name: string, value: Column | undefined): Column | undefined {
  if (value === undefined || (typeof value === 'object' && typeof value?.length === 'number')) return value;
  throw new RetickError(
    'BadValue',
    `${name} must be a column, such as body.unsafe.x, not ${describe(value)}`,
  );
}

export function checkFactor(name: string, value = 1): number {
  if (Number.isFinite(value)) return value;
  throw new RetickError('BadValue', `${name} must be a finite number, not ${describe(value)}`);
}

export function checkNotNegative(name: string, value: number): number {
  if (value >= 0) return value;
  throw new RetickError('BadValue', `${name} must be 0 or more, not ${describe(value)}`);
}
