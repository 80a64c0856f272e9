// Rapier has no moving surfaces. So each is on a kinematic body of its own, which is put back before every step.
import { Vector3 } from '../../math/vector3.js';
import { At, type BodyColumns, BodyType, type Pose } from '../columns.js';
import { answer, answerAt, vector } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Settings } from '../settings.js';
import { createBody, createCollider } from '../shapes/colliders.js';
import type { Model } from '../shapes/model.js';
import type { Models } from '../shapes/models.js';
import type { Solid } from '../shapes/solid.js';
import { Flag, type Placed } from './mirror.js';

/** A kinematic owner keeps a copy that meets nothing, so that it still turns about its whole centre of mass. */
export function createBelt(
  world: RapierWorld,
  owner: Placed,
  solid: Solid,
  pose: Pose,
  meter: number,
): number {
  if (owner.type === BodyType.Kinematic && solid.convex) {
    const shape = { ...solid.shape, layer: 0, mask: 0, oneWay: false };
    createCollider(world, { raw: solid.raw, shape }, solid.pose, owner.handle, meter);
  }
  return createBody(world, BodyType.Kinematic, pose);
}

export function driveConveyors(
  { bodies, colliders }: RapierWorld,
  columns: BodyColumns,
  body: Placed,
  model: Model,
): void {
  const { position, rotation } = columns.poseOf(body.row);
  const value = new Vector3();
  model.solids.forEach(({ conveys, shape }, index) => {
    if (!conveys) return;
    const belt = colliders.coParent(body.colliders[index]) as number;
    bodies.rbSetTranslation(belt, position.x, position.y, position.z, true);
    bodies.rbSetRotation(belt, rotation.x, rotation.y, rotation.z, rotation.w, true);
    // It turns about its own centre, which is not its owner's.
    bodies.rbWorldCom(belt, answer);
    bodies.rbVelocityAtPoint(body.handle, vector(0, answerAt(0, value)), answer);
    const velocity = new Vector3(shape.surfaceSpeed, 0, 0).rotate(rotation).add(answerAt(0, value));
    bodies.rbSetLinvel(belt, vector(0, velocity), true);
    bodies.rbAngvel(body.handle, answer);
    bodies.rbSetAngvel(belt, vector(0, answerAt(0, value)), true);
  });
}

/** Rapier sweeps only bullets against a kinematic body. So one that could pass through a static conveyor counts as one. */
export function sweepNearConveyors(
  { bodies }: RapierWorld,
  columns: BodyColumns,
  placed: readonly Placed[],
  models: Models,
  { seconds }: Settings,
): void {
  if (!placed.some(({ flags }) => flags & (Flag.Conveyor | Flag.Swept))) return;
  const conveyors = placed.filter(({ type, flags }) => type === BodyType.Static && flags & Flag.Conveyor);
  const [position, value] = [new Vector3(), new Vector3()];
  const mayPass = ({ row, shapes }: Placed): boolean => {
    const { reach, thickness } = models.of(shapes);
    const speed = columns.read(At.Velocity, row, value).length();
    const travel = (speed + reach * columns.read(At.Spin, row, value).length()) * seconds;
    if (travel <= thickness / 2) return false;
    columns.read(At.Position, row, position);
    return conveyors.some(
      (conveyor) =>
        columns.read(At.Position, conveyor.row, value).sub(position).length() <=
        models.of(conveyor.shapes).reach + reach + travel,
    );
  };
  for (const body of placed) {
    const isSwept = body.type === BodyType.Dynamic && !body.asleep && mayPass(body);
    if (isSwept === ((body.flags & Flag.Swept) !== 0)) continue;
    body.flags ^= Flag.Swept;
    bodies.rbEnableCcd(body.handle, isSwept || (body.flags & Flag.Bullet) !== 0);
  }
}
