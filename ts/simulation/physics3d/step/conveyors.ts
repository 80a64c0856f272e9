import { Vector3 } from '../../math/vector3.js';
import { At, type BodyColumns, BodyType } from '../columns.js';
import { vector } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Model } from '../shapes/model.js';
import type { Placed } from './mirror.js';

/** Rapier has no moving surfaces. So each is on a kinematic body of its own, which is put back before every step. */
export function driveConveyors(
  { bodies, colliders }: RapierWorld,
  columns: BodyColumns,
  body: Placed,
  model: Model,
): void {
  const { position, rotation } = columns.poseOf(body.row);
  const motion = (at: number): Vector3 =>
    body.type === BodyType.Static ? new Vector3() : columns.read(at, body.row, new Vector3());
  model.solids.forEach(({ conveys, shape }, index) => {
    if (!conveys) return;
    const belt = colliders.coParent(body.colliders[index]) as number;
    const velocity = new Vector3(shape.surfaceSpeed, 0, 0).rotate(rotation).add(motion(At.Velocity));
    bodies.rbSetTranslation(belt, position.x, position.y, position.z, true);
    bodies.rbSetRotation(belt, rotation.x, rotation.y, rotation.z, rotation.w, true);
    bodies.rbSetLinvel(belt, vector(0, velocity), true);
    bodies.rbSetAngvel(belt, vector(0, motion(At.Spin)), true);
  });
}
