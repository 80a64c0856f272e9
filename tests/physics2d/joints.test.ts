import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Shape } from 'retick/physics2d';
import { near, stage, Static, UNIT } from './stage.js';

const ORIGIN = { x: 0, y: 0 };

test('a distance joint is a rod, a rope or a spring', async () => {
  const { add, physics, step } = await stage({ sleep: false });
  const hang = (x: number, y: number, settings = {}) => {
    const { id, pose } = add(x, y);
    return { pose, joint: physics.addJoint({ type: 'distance', b: id, anchorA: { x, y: 0 }, ...settings }) };
  };
  const [rod, rope, spring] = [
    hang(0, 2),
    hang(5, -1, { upper: 3 }),
    hang(10, -2, { hertz: 1, dampingRatio: 1 }),
  ];
  step(300);
  near(rod.pose.positionY, 2);
  near(rope.pose.positionY, -3);
  near(spring.pose.positionY, -2 - 10 / (2 * Math.PI) ** 2);
  const { position, force, a } = physics.getJoint(rope.joint)!;
  near(position, 3);
  near(force.y, 10);
  assert.equal(a, -1);
});

test("a spring's period is its hertz", async () => {
  const { add, physics, step } = await stage({ gravityY: 0 });
  const { id, pose } = add(0, 0);
  physics.addJoint({ type: 'prismatic', b: id, hertz: 0.5, dampingRatio: 0, rest: 1 });
  step(30);
  near(pose.positionX, 1, 0.03);
  step(30);
  near(pose.positionX, 2, 0.05);
});

test('a revolute joint has limits, and a motor with a limit of its own', async () => {
  const { add, physics, step } = await stage();
  const { id, pose } = add(1, 0, [Shape.box(1, 0.25)]);
  const joint = physics.addJoint({ type: 'revolute', b: id, anchor: ORIGIN, lower: -0.5, upper: 4 });
  step(120);
  near(pose.rotation, -0.5);
  assert.ok(physics.isAsleep(id));
  physics.setJoint(joint, { motorSpeed: 2, maxForce: 8 });
  step(60);
  near(pose.rotation, -0.5);
  physics.setJoint(joint, { maxForce: 100 });
  step(60);
  near(physics.getJoint(joint)!.position, 1.5, 0.1);
  step(120);
  near(physics.getJoint(joint)!.position, 4);
  near(Math.hypot(pose.positionX, pose.positionY), 1);
});

test('a prismatic joint slides along an axis that turns with its first body', async () => {
  const { add, physics, step } = await stage();
  const [base, slider] = [add(0, 0, [], { type: Static }), add(0, 0)];
  const joint = physics.addJoint({
    type: 'prismatic',
    a: base.id,
    b: slider.id,
    axis: { x: 3, y: 4 },
    motorSpeed: 1,
    maxForce: 50,
    upper: 2.5,
  });
  step(240);
  near(slider.pose.positionX, 1.5);
  near(slider.pose.positionY, 2);
  base.pose.rotation = 0.1;
  step(60);
  near(slider.pose.rotation, 0.1);
  near(physics.getJoint(joint)!.position, 2.5);
});

test('a weld holds a beam out, and breaks under too much', async () => {
  const { add, physics, step } = await stage();
  const beam = (y: number, settings: object) => {
    const { id, pose } = add(2, y, [Shape.box(2, 0.125)]);
    return { id, pose, joint: physics.addJoint({ type: 'weld', b: id, anchor: { x: 0, y }, ...settings }) };
  };
  const [weak, brittle, strong] = [
    beam(0, { breakForce: 9 }),
    beam(5, { breakTorque: 19 }),
    beam(10, { breakForce: 30, breakTorque: 60 }),
  ];
  const events = step(30).map(({ type, joint, b, point }) => [type, joint, b, Math.round(point.y)]);
  assert.deepEqual(events, [
    ['jointBreak', weak.joint, weak.id, 0],
    ['jointBreak', brittle.joint, brittle.id, 5],
  ]);
  assert.deepEqual(physics.jointIds(), [strong.joint]);
  near(strong.pose.positionY, 10, 0.001);
  near(physics.getJoint(strong.joint)!.torque, 20);
  assert.ok(brittle.pose.positionY < 4);
});

test('a car drives on its wheel joints', async () => {
  const { add, floor, physics, step } = await stage();
  floor({ friction: 1 });
  const car = add(0, 1, [Shape.box(1.5, 0.3)]);
  for (const x of [-1, 1]) {
    const wheel = add(x, 0.5, [Shape.circle(0.5)]);
    physics.addJoint({
      type: 'wheel',
      a: car.id,
      b: wheel.id,
      lower: -0.3,
      upper: 0.3,
      motorSpeed: -20,
      maxForce: 4,
    });
  }
  step(300);
  near(car.body.velocityX, 10, 0.1);
  near(car.pose.rotation, 0);
  assert.ok(car.pose.positionY > 0.9 && car.pose.positionY < 0.99);
});

test('a drag joint follows its target, as hard as it may', async () => {
  const { add, physics, step } = await stage();
  const [light, heavy] = [add(0, 0), add(9, 0, [Shape.box(1, 1)])];
  const joints = [light, heavy].map(({ id }) => physics.addJoint({ type: 'drag', b: id, maxForce: 30 }));
  step(60);
  near(heavy.body.velocityY, -2.5, 0.15);
  physics.setJoint(joints[0], { target: { x: 0.5, y: 0.3 } });
  step(120);
  near(light.pose.positionX, 0.5);
  near(light.pose.positionY, 0.29);
});

test('jointed bodies collide only if asked', async () => {
  const { add, physics, step } = await stage({ gravityY: 0 });
  const gaps = [false, true].map((collide, i) => {
    const [a, b] = [add(0, 5 * i), add(0.6, 5 * i)];
    physics.addJoint({ type: 'prismatic', a: a.id, b: b.id, collide });
    return () => b.pose.positionX - a.pose.positionX;
  });
  step(120);
  near(gaps[0](), 0.6);
  near(gaps[1](), 1);
});

test('a joint goes with either body, or when removed, and what it held falls', async () => {
  const { add, entities, physics, step } = await stage();
  const hook = add(0, 0, [], { type: Static });
  const [first, second] = [add(0, -2), add(0, -4)];
  const joints = [
    physics.addJoint({ type: 'distance', a: hook.id, b: first.id }),
    physics.addJoint({ type: 'distance', a: first.id, b: second.id }),
  ];
  step(60);
  assert.ok(physics.isAsleep(second.id));
  assert.deepEqual([physics.removeJoint(joints[1]), physics.removeJoint(joints[1])], [true, false]);
  step(60);
  assert.ok(second.pose.positionY < -8 && physics.isAsleep(first.id));
  entities.removeEntity(hook.id);
  assert.equal(physics.getJoint(joints[0]), undefined);
  step(60);
  assert.ok(first.pose.positionY < -6);
});

test('a joint that cannot be used is named', async () => {
  const { add, physics } = await stage();
  const { id: b } = add(0, 0, UNIT);
  const cases = [
    [{ type: 'hinge', b }, /one of distance, revolute/],
    [{ type: 'weld', a: b, b }, /a body to itself/],
    [{ type: 'weld', a: -1, b }, /not alive/],
    [{ type: 'weld', b: 9 }, /entity 9.*not alive/],
    [{ type: 'weld', b, anchor: { x: NaN, y: 0 } }, /anchors/],
    [{ type: 'prismatic', b, axis: ORIGIN }, /axis/],
    [{ type: 'prismatic', b, lower: 1, upper: 0 }, /lower at most upper/],
    [{ type: 'revolute', b, upper: 1 }, /both limits or neither/],
    [{ type: 'drag', b, lower: -1, upper: 1 }, /no limits/],
    [{ type: 'weld', b, motorSpeed: 1 }, /no motorSpeed/],
    [{ type: 'weld', b, maxForce: 1 }, /takes a breakForce/],
    [{ type: 'distance', b, rest: -1 }, /0 or more/],
    [{ type: 'drag', b, hertz: -1 }, /hertz/],
    [{ type: 'drag', b, herz: 1 }, /Did you mean "hertz"/],
  ] as const;
  for (const [options, message] of cases) assert.throws(() => physics.addJoint(options as never), message);
  assert.throws(() => physics.setJoint(5, { hertz: 1 }), /no such joint/);
  assert.deepEqual(physics.jointIds(), []);
  for (let i = 0; i < 2048; i++) physics.addJoint({ type: 'drag', b });
  assert.throws(() => physics.addJoint({ type: 'drag', b }), /PhysicsJoints would need 2049 rows/);
});

test('a blow breaks a joint by its mean force over the tick, whatever the sub-steps', async () => {
  for (const subSteps of [1, 4, 16]) {
    const { add, physics, step } = await stage({ gravityY: 0, subSteps });
    const [held, broken, twisted] = [1, 2, 0].map((impulse, i) => {
      const { id } = add(3 * i, 0);
      physics.applyImpulse(id, { x: 0, y: -impulse });
      if (impulse === 0) physics.applyAngularImpulse(id, 2);
      return physics.addJoint({ type: 'weld', b: id, breakForce: 100, breakTorque: 100 });
    });
    assert.deepEqual(
      step().map(({ joint }) => joint),
      [broken, twisted],
    );
    near(physics.getJoint(held)!.force.y, 60);
  }
});

test("setJoint never takes another joint's settings", async () => {
  const { add, physics } = await stage();
  const { id, pose } = add(0, 0);
  const joint = physics.addJoint({ type: 'prismatic', b: id });
  physics.addJoint({ type: 'prismatic', b: add(5, 0).id, hertz: 9 });
  pose.positionX = NaN;
  assert.throws(() => physics.setJoint(joint, { rest: 1 }), /positionX is not finite/);
  pose.positionX = 0;
  assert.equal(physics.getJoint(joint)!.hertz, 0);
});
