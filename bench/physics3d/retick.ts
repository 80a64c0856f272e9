import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Physics, Shape } from 'retick/physics3d';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Workload } from '../harness/suite.js';
import { DEPTH, LateInputs } from '../rollback/match.js';
import { BodyType, createRunner, PhysicsSettings, RigidBody, Transform3d } from './gen/core.js';
import {
  checkPile,
  FLOOR_HALF_WIDTH,
  FRICTION,
  GRAVITY,
  pile,
  type Setting,
  SETTLING_STEPS,
  valley,
} from './scene.js';

function build(runner: ECSRunner, boxes: number, ground: Shape): void {
  const entities = runner.get(EntitiesManager);
  runner.get(PhysicsSettings).gravityY = -GRAVITY;
  for (const { x, y, z } of pile(boxes)) {
    entities.createEntity(
      Prefab.create()
        .with(Transform3d, { positionX: x, positionY: y, positionZ: z })
        .with(RigidBody, { shapes: [Shape.box(0.5, 0.5, 0.5, { friction: FRICTION })], canSleep: false }),
    );
  }
  entities.createEntity(Prefab.create().with(RigidBody, { type: BodyType.Static, shapes: [ground] }));
}

/** One run is one frame of a runner, which goes back to the verified tick and simulates the eight after it. */
export async function rollback({ boxes, level }: Setting): Promise<Workload> {
  await playEarlierMatch();
  const mesh = level ? valley() : undefined;
  const ground = mesh
    ? Shape.mesh(mesh, { friction: FRICTION })
    : Shape.box(FLOOR_HALF_WIDTH, 0.5, FLOOR_HALF_WIDTH, { y: -0.5, friction: FRICTION });
  const runner = await createRunner({
    systems: [],
    data: mesh && { mesh },
    inputProvider: new LateInputs(),
    setup: (created) => build(created, boxes, ground),
  });
  const { Simulation: simulation } = runner;
  while (simulation.tick < SETTLING_STEPS) {
    simulation.seal(Math.max(0, simulation.tick + 2 - DEPTH));
    simulation.advance();
  }
  return {
    run: () => runner.step(),
    check(runs) {
      if (simulation.stats.resimulatedTicks !== runs * (DEPTH - 1))
        throw new Error('A frame did not roll back');
      const { positionX, positionY, positionZ } = runner.get(Transform3d).unsafe;
      checkPile(boxes, (box) => ({
        x: positionX[box],
        y: positionY[box],
        z: positionZ[box],
        asleep: runner.get(Physics).isAsleep(box),
      }));
    },
  };
}
