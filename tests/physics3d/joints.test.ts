import { Shape } from 'retick/physics3d';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, nearPoint, stage, v } from './stage.js';

const CALM = { linearDamping: 3, angularDamping: 3 };
const Z = v(0, 0, 1);

test('a rod keeps its length both ways, a rope only one, and a spring sags', async () => {
  const { add, step, physics } = await stage();
  const hang = (x: number, y: number, settings = {}) =>
    physics.addJoint({ type: 'distance', b: add(v(x, y), undefined, CALM).id, anchorA: v(x), ...settings });
  const joints = [hang(0, -2), hang(3, 2), hang(6, 1, { upper: 3 }), hang(9, -2, { hertz: 1 })];
  step(300);
  [2, 2, 3, 2 + 10 / (2 * Math.PI) ** 2].forEach((length, i) => {
    near(physics.getJoint(joints[i]).position, length);
    nearPoint(physics.getJoint(joints[i]).force, v(0, 10), 0.3);
  });
});

test('a hinge has limits and a motor, and reports its load', async () => {
  const { add, step, physics } = await stage();
  const arm = add(v(2), undefined, CALM);
  const hinge = physics.addJoint({
    type: 'revolute',
    b: arm.id,
    anchor: v(),
    axis: Z,
    lower: -0.5,
    upper: 1,
  });
  const expect = (angle: number) => {
    step(200);
    const { position, force, torque } = physics.getJoint(hinge);
    near(position, angle);
    nearPoint(force, v(0, 10), 0.5);
    nearPoint(torque, v(0, 0, 20 * Math.cos(angle)), 1);
  };
  expect(-0.5);
  physics.setJoint(hinge, { motorSpeed: 2, maxForce: 5 });
  expect(-0.5);
  physics.setJoint(hinge, { maxForce: 100 });
  expect(1);
  physics.setJoint(hinge, { lower: -Infinity, upper: Infinity, maxForce: 0 });
  step(900);
  near(physics.getJoint(hinge).position, -Math.PI / 2, 0.05);
});

test('a weld holds a lever and a twist, and breaks past its strength', async () => {
  const { add, step, physics } = await stage();
  const { id, at } = add(v(2, 0, 1));
  const weld = physics.addJoint({ type: 'weld', b: id, anchor: v(), breakTorque: 60 });
  for (let i = 0; i < 30; i++) {
    physics.applyTorque(id, v(0, 7));
    step();
  }
  nearPoint(at(), v(2, 0, 1));
  nearPoint(physics.getJoint(weld).torque, v(-10, -7, 20), 0.5);
  physics.setJoint(weld, { breakForce: 9 });
  assert.deepEqual(
    step(30).map(({ type, joint, a, b }) => [type, joint, a, b]),
    [['jointBreak', weld, -1, id]],
  );
  assert.ok(at().y < -1 && physics.jointIds().length === 0, 'it falls');
});

test('a slider, a ball joint and a drag go where they should', async () => {
  const { add, step, physics } = await stage();
  const [slider, ball, dragged] = [0, 5, 10].map((x) => add(v(x), undefined, CALM));
  physics.addJoint({ type: 'prismatic', b: slider.id, axis: v(0, 1, 1), lower: -Math.SQRT2 });
  physics.addJoint({ type: 'spherical', b: ball.id, anchor: v(5.6, 0, 0.8) });
  physics.setJoint(physics.addJoint({ type: 'drag', b: dragged.id }), { target: v(12, 3, 4) });
  step(400);
  nearPoint(slider.at(), v(0, -1, -1));
  nearPoint(ball.at(), v(5.6, -1, 0.8), 0.05);
  nearPoint(dragged.at(), v(12, 3, 4));
});

test('a car drives on four wheels', async () => {
  const { add, floor, step, physics } = await stage();
  floor();
  const car = add(v(0, 0.7), [Shape.box(0.8, 0.2, 1.2)]);
  for (const [x, z] of [
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ]) {
    const wheel = add(v(x, 0.4, z), [Shape.sphere(0.4, { friction: 2 })]);
    physics.addJoint({ type: 'wheel', a: car.id, b: wheel.id, motorSpeed: 10, maxForce: 2 });
  }
  step(240);
  near(car.body.velocityZ, 4, 0.1);
  near(car.pose.positionY, 0.68, 0.04);
  near(car.pose.positionX, 0, 0.2);
});

test('a joint keeps its bodies from colliding, outlasts new shapes, and goes with a body', async () => {
  const { add, fixed, step, physics, entities } = await stage();
  const [post, door] = [fixed(v(), Shape.box(1, 1, 1)), add(v(1))];
  const joint = physics.addJoint({ type: 'revolute', a: post.id, b: door.id, axis: v(0, 1) });
  assert.deepEqual(step(10), []);
  door.body.shapes = [Shape.sphere(1)];
  step(100);
  nearPoint(door.at(), v(1));
  entities.removeEntity(post.id);
  assert.deepEqual([physics.getJoint(joint), physics.removeJoint(joint)], [undefined, false]);
  step(30);
  assert.ok(door.at().y < -1, 'it falls');
});

test('a bad joint is refused where it is given', async () => {
  const { add, physics } = await stage();
  const { id: b } = add(v());
  for (const [options, message] of [
    [{ type: 'hinge' }, /one of distance/],
    [{ a: b }, /to itself/],
    [{ axis: v() }, /no length/],
    [{ anchor: { x: 1, y: 2 } }, /anchor needs/],
    [{ hertz: -1 }, /hertz cannot/],
    [{ lower: -1 }, /both limits/],
    [{ type: 'distance', lower: 1 }, /no lower limit/],
    [{ type: 'wheel', axle: v(0, 1) }, /across/],
    [{ uper: 1 }, /upper/],
  ])
    assert.throws(() => physics.addJoint({ type: 'revolute', b, ...options }), message);
  assert.deepEqual(physics.jointIds(), []);
});
