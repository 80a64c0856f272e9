import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Quaternion } from 'retick/math';
import { Shape } from 'retick/physics3d';
import { Kinematic, near, nearPoint, stage, Static, terrain, UNIT, v } from './stage.js';

const PLATFORM = Shape.box(20, 0.2, 20, { y: -0.2, oneWay: true });

test('a conveyor carries bodies towards its +x, and stays where it is', async () => {
  for (const belt of [Shape.box(20, 0.5, 20, { y: -0.5 }), Shape.mesh(terrain(20))]) {
    const { add, fixed, step, physics } = await stage();
    const quarter = new Quaternion().setFromAxisAngle(v(0, 1), Math.PI / 2);
    const { id, at, pose } = fixed(v(), { ...belt, surfaceSpeed: 2 });
    Object.assign(pose, { rotationY: quarter.y, rotationW: quarter.w });
    fixed(v(), Shape.sphere(0.2, { sensor: true }));
    const { body } = add(v(3, 0.5));
    const events = step(120);
    nearPoint(v(body.velocityX, body.velocityY, body.velocityZ), v(0, 0, -2));
    nearPoint(at(), v(), 0);
    assert.deepEqual(
      events.map(({ type, a }) => [type, a]),
      [['contactBegin', id]],
    );
    assert.equal(physics.raycast(v(0, 1, 9), v(0, -1, 9))?.entity, id);
  }
});

test('a conveyor that is removed leaves nothing behind', async () => {
  const { add, fixed, step, entities } = await stage();
  const belt = fixed(v(0, -0.5), Shape.box(20, 0.5, 20, { surfaceSpeed: 1 }));
  const box = add(v(0, 0.5));
  step(30);
  entities.removeEntity(belt.id);
  step(60);
  assert.ok(box.at().y < -3, 'it did not fall');
});

test('no body falls through a static conveyor, however thin', async () => {
  for (const belt of [Shape.box(20, 0.05, 20, { y: -0.05 }), Shape.mesh(terrain(20))]) {
    const { add, fixed, step } = await stage();
    fixed(v(), { ...belt, surfaceSpeed: 2 });
    const balls = [10, 20, 40, 200].map((speed, i) =>
      add(v(i, 5.1), [Shape.sphere(0.1)], { velocityY: -speed }),
    );
    step(40);
    for (const { at } of balls) near(at().y, 0.1);
  }
});

test('a conveyor on a turning body carries its load round their centre of mass', async () => {
  const { add, step } = await stage();
  const arms = [Shape.box(2, 0.1, 2, { x: 4, surfaceSpeed: 1e-6 }), Shape.box(2, 0.1, 2, { x: -4 })];
  const table = add(v(), arms, { type: Kinematic, angularVelocityY: 0.5 });
  const load = add(v(4, 0.6), UNIT, { velocityZ: -2, angularVelocityY: 0.5 });
  step(60);
  nearPoint(table.at(), v());
  nearPoint(load.at(), v(4 * Math.cos(0.5), 0.6, -4 * Math.sin(0.5)), 0.1);
});

test('a body on a one-way shape can be removed, or given other shapes', async () => {
  const { add, fixed, step, entities } = await stage();
  const [removed, changed] = [add(v(0, 0.5)), add(v(3, 0.5))];
  fixed(v(), PLATFORM);
  step(10);
  entities.removeEntity(removed.id);
  changed.body.shapes = [Shape.sphere(0.5)];
  step(20);
  near(changed.at().y, 0.5);
});

test('a one-way shape lets a body up and through its side, and holds it from above at any speed', async () => {
  const { add, fixed, step } = await stage();
  fixed(v(), PLATFORM);
  const landing = [
    add(v(0, -2), UNIT, { velocityY: 9 }),
    add(v(-3, 3), UNIT, { velocityY: -12 }),
    add(v(3, 9), UNIT, { velocityY: -200 }),
  ];
  const short = add(v(6, -2), UNIT, { velocityY: 6.3 });
  const sideways = add(v(-22, 0, 9), UNIT, { velocityX: 3, gravityScale: 0 });
  step(150);
  near(sideways.body.velocityX, 3, 0);
  for (const { at } of landing) near(at().y, 0.5);
  assert.ok(short.at().y < -3, 'it was held half way through');
});

test('a one-way shape holds what lands on it tumbling', async () => {
  const { add, fixed, step } = await stage();
  fixed(v(), PLATFORM);
  const forms = [Shape.box(0.5, 0.3, 0.4), Shape.sphere(0.3), Shape.capsule(0.4, 0.2)];
  const thrown = Array.from({ length: 45 }, (_, i) =>
    add(v((i % 7) - 3, 1 + (i % 6), (i % 5) - 2), [{ ...forms[i % 3], layer: 2, mask: 1 }], {
      velocityX: (i % 9) - 4,
      angularVelocityZ: ((7 * i) % 25) - 12,
    }),
  );
  step(100);
  for (const { id, at } of thrown) assert.ok(at().y > 0, `entity ${id}`);
});

test('a one-way direction turns with its body', async () => {
  const { add, step } = await stage({ gravityY: 0 });
  const { pose } = add(v(), [Shape.box(9, 0.1, 9, { oneWay: v(0, 1) })], { type: Static });
  Object.assign(pose, { rotationZ: -Math.SQRT1_2, rotationW: Math.SQRT1_2 });
  const [held, through] = [add(v(3, 2), UNIT, { velocityX: -3 }), add(v(-3, -2), UNIT, { velocityX: 3 })];
  step(120);
  near(held.at().x, 0.6, 0.2);
  near(through.at().x, 3);
});

test('a character jumps through a one-way platform, stands on it, and drops through it', async () => {
  for (const shape of [Shape.capsule(0.5, 0.4), Shape.box(0.3, 0.9, 0.3)]) {
    const { floor, fixed, character } = await stage();
    floor();
    fixed(v(0, 1.2), PLATFORM);
    const { walk, body, state, at } = character(v(0, 0.91), shape);
    body.velocityY = 4.5;
    walk(70, 0.3);
    near(at().y, 0.91);
    body.velocityY = 6;
    walk(70, -0.3);
    near(at().y, 2.11);
    state.dropThrough = true;
    walk(70, 0.3);
    near(at().y, 0.91);
    assert.equal(state.dropThrough, false);
  }
});

test('a character rides a one-way lift that rises or sinks, until it drops through', async () => {
  for (const velocityY of [3, -3, -12]) {
    const { add, character } = await stage();
    const lift = add(v(), [PLATFORM], { type: Kinematic });
    const { walk, state, at } = character(v(0, 0.91));
    walk(10);
    lift.body.velocityY = velocityY;
    walk(10);
    near(at().y - lift.at().y, 0.91);
    state.dropThrough = true;
    walk(40);
    assert.ok(at().y < lift.at().y, `it is still on the lift at ${velocityY}`);
  }
});

test('a conveyor carries a character, up to a wall', async () => {
  const { floor, fixed, character } = await stage();
  floor({ surfaceSpeed: 2 });
  fixed(v(4.5, 2), Shape.box(0.5, 2, 9));
  const { walk, at, body } = character(v(0, 0.91));
  near(walk(60).at(-1)!.x, 2, 0.05);
  near(walk(60, -2).at(-1)!.x, 2, 0.05);
  walk(90);
  nearPoint(at(), v(3.59, 0.91));
  assert.equal(body.velocityX, 0);
});

test('both come back from a stored state as they were', async () => {
  const { runner, add, fixed, step } = await stage();
  fixed(v(), { ...PLATFORM, oneWay: v(0, 2), surfaceSpeed: 3 });
  for (let i = 0; i < 6; i++) add(v(2 * i, i - 2), UNIT, { velocityY: 8 - 4 * i });
  add(v(-3, 12), [Shape.sphere(0.1)], { velocityY: -40 });
  const states = Array.from({ length: 9 }, () => (step(7), runner.Simulation.exportState()));
  const joiner = await stage();
  const { Simulation: simulation } = joiner.runner;
  for (const [i, state] of states.entries()) {
    simulation.loadState(state);
    joiner.step(7 * (8 - i));
    assert.ok(Buffer.from(simulation.exportState()).equals(states[8]), `from state ${i}`);
  }
});

test('what cannot be one-way or a conveyor is refused by name', async () => {
  const { add, fixed, step } = await stage();
  assert.throws(() => fixed(v(), Shape.mesh(terrain(2), { oneWay: true })), /A mesh cannot be oneWay/);
  assert.throws(
    () => fixed(v(), Shape.sphere(1, { oneWay: v() })),
    /oneWay must be true, false, or a direction/,
  );
  add(v(), [Shape.sphere(1, { surfaceSpeed: 1 })]);
  assert.throws(() => step(), /a dynamic body cannot have a shape with a surfaceSpeed/);
});
