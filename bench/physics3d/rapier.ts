import { ColliderDesc, init, RigidBodyDesc, World } from '@dimforge/rapier3d-deterministic-compat';
import type { Workload } from '../harness/suite.js';
import {
  checkPile,
  FLOOR_HALF_WIDTH,
  FRICTION,
  GRAVITY,
  pile,
  type Setting,
  SETTLING_STEPS,
} from './scene.js';

const DEPTH = 8;

/** One run is a restore, and then eight steps, each with a snapshot. It reads no pose, and asks for no event. */
export async function rollback({ boxes }: Setting): Promise<Workload> {
  await init();
  let world = new World({ x: 0, y: -GRAVITY, z: 0 });
  const floor = ColliderDesc.cuboid(FLOOR_HALF_WIDTH, 0.5, FLOOR_HALF_WIDTH);
  world.createCollider(floor.setTranslation(0, -0.5, 0).setFriction(FRICTION));
  const handles = pile(boxes).map(({ x, y, z }) => {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, z).setCanSleep(false));
    world.createCollider(ColliderDesc.cuboid(0.5, 0.5, 0.5).setFriction(FRICTION), body);
    return body.handle;
  });
  for (let step = 0; step < SETTLING_STEPS; step++) world.step();
  let verified = world.takeSnapshot();
  return {
    run() {
      world.free();
      world = World.restoreSnapshot(verified);
      for (let tick = 0; tick < DEPTH; tick++) {
        world.step();
        const snapshot = world.takeSnapshot();
        if (tick === 0) verified = snapshot;
      }
    },
    check: () =>
      checkPile(boxes, (index) => {
        const body = world.getRigidBody(handles[index]);
        return { ...body.translation(), asleep: body.isSleeping() };
      }),
  };
}
