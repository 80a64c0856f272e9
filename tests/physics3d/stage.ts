import { EntitiesManager, Prefab, type RunnerOptions } from 'retick';
import { Physics, Shape } from 'retick/physics3d';
import assert from 'node:assert/strict';
import { BodyType, Character, createRunner, PhysicsSettings, RigidBody, Transform3d } from './gen/core.js';

export const UNIT = [Shape.box(0.5, 0.5, 0.5)];
export const { Static, Kinematic } = BodyType;
export const v = (x = 0, y = 0, z = 0) => ({ x, y, z });

export function near(actual: number, expected: number, tolerance = 0.02) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

export function nearPoint(actual, expected, tolerance = 0.02) {
  for (const axis of 'xyz') near(actual[axis], expected[axis], tolerance);
}

/** A square of `cells` by `cells` metres around the origin. */
export function terrain(cells: number, height = (_x: number, _z: number) => 0) {
  const [positions, indices] = [[], []] as number[][];
  for (let i = 0; i < (cells + 1) ** 2; i++) {
    const [column, row] = [i % (cells + 1), Math.floor(i / (cells + 1))];
    const [x, z] = [column - cells / 2, row - cells / 2];
    positions.push(x, height(x, z), z);
    if (column < cells && row < cells)
      indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2);
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** A world with a gravity of 10, whose tests change it between ticks. */
export async function stage(settings = {}, options: Partial<RunnerOptions> = {}) {
  const runner = await createRunner({ systems: [], config: { maxEntities: 600 }, ...options });
  const [entities, physics] = [runner.get(EntitiesManager), runner.get(Physics)];
  Object.assign(runner.get(PhysicsSettings), { gravityY: -10, ...settings });

  function add({ x, y, z }, shapes: Shape[] = UNIT, values = {}) {
    const prefab = Prefab.create()
      .with(Transform3d, { positionX: x, positionY: y, positionZ: z })
      .with(RigidBody, { shapes, ...values });
    const id = entities.createEntity(prefab);
    const pose = runner.get(Transform3d).getCursor(id);
    const at = () => v(pose.positionX, pose.positionY, pose.positionZ);
    return { id, pose, at, body: runner.get(RigidBody).getCursor(id) };
  }

  function character(position, shape = Shape.capsule(0.5, 0.4), values = {}) {
    const added = add(position, [shape], { type: Kinematic });
    runner.get(Character).set(added.id, values);
    const state = runner.get(Character).getCursor(added.id);
    /** Gives the pose after each tick. */
    const walk = (ticks: number, velocityX = 0, velocityZ = 0) =>
      Array.from({ length: ticks }, () => {
        Object.assign(added.body, { velocityX, velocityZ });
        physics.move(added.id);
        runner.step();
        return { ...added.at(), onGround: state.onGround };
      });
    return { ...added, state, walk };
  }

  /** Gives the events of all those ticks. */
  const step = (ticks = 1) => Array.from({ length: ticks }, () => (runner.step(), physics.events)).flat();
  const fixed = (position, ...shapes: Shape[]) => add(position, shapes, { type: Static });
  const floor = (options = {}) => fixed(v(0, -0.5), Shape.box(100, 0.5, 100, options));
  return {
    runner,
    entities,
    physics,
    add,
    fixed,
    character,
    floor,
    step,
    settings: runner.get(PhysicsSettings),
  };
}
