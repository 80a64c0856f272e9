import { EntitiesManager, Prefab, type RunnerOptions } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import assert from 'node:assert/strict';
import { BodyType, Character, createRunner, PhysicsSettings, RigidBody, Transform2d } from './gen/core.js';

export const UNIT = [Shape.box(0.5, 0.5)];
export const { Static, Kinematic } = BodyType;

export function near(actual: number, expected: number, tolerance = 0.01) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** A world with a gravity of 10, whose tests change it between ticks. */
export async function stage(settings = {}, options: Partial<RunnerOptions> = {}) {
  const runner = await createRunner({ systems: [], config: { maxEntities: 600 }, ...options });
  const [entities, physics] = [runner.get(EntitiesManager), runner.get(Physics)];
  Object.assign(runner.get(PhysicsSettings), { gravityY: -10, ...settings });

  function add(
    x: number,
    y: number,
    shapes: Shape[] = UNIT,
    { rotation = 0, ...values }: Record<string, unknown> = {},
  ) {
    const prefab = Prefab.create()
      .with(Transform2d, { positionX: x, positionY: y, rotation })
      .with(RigidBody, { shapes, ...values });
    const id = entities.createEntity(prefab);
    return { id, pose: runner.get(Transform2d).getCursor(id), body: runner.get(RigidBody).getCursor(id) };
  }

  function character(x: number, y: number, shape = Shape.box(0.3, 0.5), values = {}) {
    const added = add(x, y, [shape], { type: Kinematic });
    runner.get(Character).set(added.id, values);
    const state = runner.get(Character).getCursor(added.id);
    /** Gives the pose after each tick. */
    const walk = (ticks: number, speed?: number) =>
      Array.from({ length: ticks }, () => {
        if (speed !== undefined) added.body.velocityX = speed;
        physics.move(added.id);
        runner.step();
        return { x: added.pose.positionX, y: added.pose.positionY, onGround: state.onGround };
      });
    return { ...added, state, walk };
  }

  /** Gives the events of all those ticks. */
  const step = (ticks = 1) => Array.from({ length: ticks }, () => (runner.step(), physics.events)).flat();
  const floor = (options = {}) => add(0, -0.5, [Shape.box(100, 0.5, options)], { type: Static });
  return { runner, entities, physics, add, character, floor, step, settings: runner.get(PhysicsSettings) };
}

export const points = (...numbers: number[]) =>
  numbers.flatMap((x, i) => (i % 2 ? [] : { x, y: numbers[i + 1] }));
