// The loops over every instance. Each is kept apart and free of calls, so that its arrays stay in registers.
import type { Box3 } from 'three';
import { POSE_CELLS, ROTATION, type Motion } from '../entities/motion.js';
import type { Column } from '../entities/pose-options.js';

export const MATRIX_CELLS = 16;

/** Blends as `Motion3d` does, but straight into the matrices, where a rotation needs no square root. */
export function writeMatrices(
  matrices: Float32Array,
  motion: Motion,
  slots: Int32Array,
  count: number,
  bounds: Box3,
): void {
  const { previous: from, current: to, factor } = motion;
  const kept = 1 - factor;
  let { x: minX, y: minY, z: minZ } = bounds.min;
  let { x: maxX, y: maxY, z: maxZ } = bounds.max;
  for (let i = 0; i < count; i++) {
    const at = slots[i] * POSE_CELLS;
    const ax = from[at + ROTATION];
    const ay = from[at + ROTATION + 1];
    const az = from[at + ROTATION + 2];
    const aw = from[at + ROTATION + 3];
    const bx = to[at + ROTATION];
    const by = to[at + ROTATION + 1];
    const bz = to[at + ROTATION + 2];
    const bw = to[at + ROTATION + 3];
    const gained = ax * bx + ay * by + az * bz + aw * bw < 0 ? -factor : factor;
    let x = ax * kept + bx * gained;
    let y = ay * kept + by * gained;
    let z = az * kept + bz * gained;
    let w = aw * kept + bw * gained;
    let twice = 2 / (x * x + y * y + z * z + w * w);
    if (!(twice > 0 && twice < Infinity)) x = y = z = w = twice = 0;
    const cell = i * MATRIX_CELLS;
    matrices[cell] = 1 - twice * (y * y + z * z);
    matrices[cell + 1] = twice * (x * y + w * z);
    matrices[cell + 2] = twice * (x * z - w * y);
    matrices[cell + 4] = twice * (x * y - w * z);
    matrices[cell + 5] = 1 - twice * (x * x + z * z);
    matrices[cell + 6] = twice * (y * z + w * x);
    matrices[cell + 8] = twice * (x * z + w * y);
    matrices[cell + 9] = twice * (y * z - w * x);
    matrices[cell + 10] = 1 - twice * (x * x + y * y);
    x = matrices[cell + 12] = from[at] + (to[at] - from[at]) * factor;
    y = matrices[cell + 13] = from[at + 1] + (to[at + 1] - from[at + 1]) * factor;
    z = matrices[cell + 14] = from[at + 2] + (to[at + 2] - from[at + 2]) * factor;
    // By comparisons, which a NaN fails, so that one lost entity cannot hide the rest.
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  bounds.min.set(minX, minY, minZ);
  bounds.max.set(maxX, maxY, maxZ);
}

/** Scales one axis of each entity's matrix. Returns the largest factor. */
export function scaleAxis(matrices: Float32Array, axis: number, sizes: Column, entities: Int32Array): number {
  let largest = 0;
  for (let i = 0, count = entities.length; i < count; i++) {
    const size = sizes[entities[i]];
    const cell = i * MATRIX_CELLS + 4 * axis;
    matrices[cell] *= size;
    matrices[cell + 1] *= size;
    matrices[cell + 2] *= size;
    if (Math.abs(size) > largest) largest = Math.abs(size);
  }
  return largest;
}
