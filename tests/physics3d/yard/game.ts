// A test copies this beside the level that it writes.
import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Shape } from 'retick/physics3d';
import { BodyType, createRunner, RigidBody, Transform3d } from './gen/core.js';
import level from './yard.glb';

export const data = { level };

export function setup(runner: ECSRunner): void {
  const entities = runner.get(EntitiesManager);
  entities.createEntity(
    Prefab.create().with(RigidBody, { type: BodyType.Static, shapes: [Shape.mesh(level)] }),
  );
  for (const { name, position } of level.nodes) {
    if (name !== 'Spawn') continue;
    entities.createEntity(
      Prefab.create()
        .with(Transform3d, { positionX: position.x, positionY: position.y, positionZ: position.z })
        .with(RigidBody, { shapes: [Shape.box(0.5, 0.5, 0.5)], angularVelocityX: 2 }),
    );
  }
}

export async function play(state?: number[]) {
  const runner = await createRunner({ systems: [], data, setup });
  if (state) runner.Simulation.loadState(Uint8Array.from(state));
  else runner.step(30);
  const halfway = [...runner.Simulation.exportState()];
  runner.step(120);
  const height = runner.get(Transform3d).unsafe.positionY[1].toFixed(1);
  return { halfway, height, hash: runner.Simulation.hashAt(150) };
}
