import { Shape } from 'retick/physics3d';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PhysicsRefs, RigidBody, Transform3d } from './gen/core.js';
import { Kinematic, near, nearPoint, stage, terrain, UNIT, v } from './stage.js';

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => v((i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5));
const LEVEL = terrain(60);

test('every convex shape comes to rest on every kind of ground, and sleeps', async () => {
  const grounds = [
    Shape.box(30, 1, 30, { y: -1 }),
    Shape.mesh(terrain(20)),
    Shape.mesh(LEVEL),
    Shape.heightField(new Float32Array(21 * 11), 21, 1),
  ];
  const shapes = [
    UNIT[0],
    Shape.box(0.4, 0.4, 0.4, { radius: 0.1 }),
    Shape.sphere(0.5),
    Shape.cylinder(0.5, 0.6),
    Shape.hull(CORNERS),
    Shape.capsule(0.4, 0.5, { rotation: { x: 1, y: 0, z: 0, w: 1 } }),
  ];
  for (const ground of grounds) {
    const { add, fixed, step, physics } = await stage({}, { data: { level: LEVEL } });
    fixed(v(), ground);
    const bodies = shapes.map((shape, i) => add(v(2 * i - 5.3, 1, 0.2), [shape]));
    step(240);
    for (const { id, pose } of bodies) {
      near(pose.positionY, 0.5);
      assert.ok(physics.isAsleep(id), `${shapes[id - 1].form} on a ${ground.form}`);
    }
  }
});

test('a height field has its columns along x and its rows along z', async () => {
  const { fixed, physics } = await stage();
  fixed(v(), Shape.heightField([0, 1, 2, 10, 11, 12], 3, 2));
  near(physics.raycast(v(1, 50, -0.9), v(1, -50, -0.9)).point.y, 2);
});

test('writes to the columns reach a sleeping body, and what leans on it', async () => {
  const { add, floor, step, physics, entities } = await stage();
  const ground = floor();
  const [low, high] = [add(v(0, 0.5)), add(v(0, 1.5))];
  step(200);
  assert.ok(physics.isAsleep(high.id), 'asleep');
  low.pose.positionX = 5;
  assert.equal(physics.isAsleep(low.id), false);
  step(200);
  nearPoint(high.at(), v(0, 0.5));
  ground.pose.positionY -= 1;
  step(200);
  nearPoint(low.at(), v(5, -0.5));
  entities.removeEntity(ground.id);
  step(30);
  assert.ok(low.pose.positionY < -1.5, 'it falls');
});

test('a level that is moved takes its triangles along', async () => {
  const { add, fixed, step } = await stage();
  const [level, box] = [fixed(v(), Shape.mesh(terrain(4))), add(v(0, 0.5))];
  step(200);
  level.pose.positionY = -1;
  step(90);
  near(box.pose.positionY, -0.5);
});

test('forces last one step, and impulses act at once', async () => {
  const { add, step, physics } = await stage({ gravityY: 0 });
  const { id, body } = add(v(), [Shape.box(1, 0.5, 0.5, { density: 3 })]);
  near(physics.massOf(id).mass, 6);
  physics.applyForce(id, v(360));
  physics.applyTorque(id, v(60));
  step(5);
  near(body.velocityX, 1);
  near(body.angularVelocityX, 1);
  physics.applyImpulse(id, v(0, 6), v(physics.massOf(id).center.x + 1));
  near(body.velocityY, 1);
  near(body.angularVelocityZ, 6 / 2.5);
});

test('a body with no mass has 1 kg, and gets the components that it lacks', async () => {
  const { runner, entities, step, physics } = await stage();
  const id = entities.createEntity();
  runner.get(RigidBody).set(id, {});
  step(60);
  assert.equal(physics.massOf(id).mass, 1);
  near(runner.get(Transform3d).getCursor(id).positionY, -5, 0.1);
  entities.removeComponent(id, RigidBody);
  step();
  assert.equal(runner.get(PhysicsRefs).has(id), false);
});

test('a kinematic body keeps its velocity, however slow, and carries a crate', async () => {
  const { add, step } = await stage();
  const lift = add(v(), [Shape.box(2, 0.5, 2)], { type: Kinematic, velocityX: 0.01 });
  const crate = add(v(0, 1));
  step(600);
  near(lift.pose.positionX, 0.1, 0.002);
  near(crate.pose.positionX, 0.1);
});

test('all 32 layers keep shapes apart', async () => {
  for (const bit of [2, 1 << 20, 1 << 31]) {
    const { add, floor, step } = await stage();
    floor({ layer: bit });
    const bodies = [bit, ~bit, -1, 1, 0].map((mask, i) => add(v(2 * i, 0.5), [{ ...UNIT[0], mask }]));
    step(30);
    assert.deepEqual(
      bodies.map(({ pose }) => pose.positionY > 0),
      [true, false, true, false, false],
    );
  }
});

test('nothing fast passes through a thin wall or a level, and a bullet meets a dynamic body', async () => {
  const { add, fixed, step } = await stage({ gravityY: 0 });
  fixed(v(10), Shape.box(0.02, 2, 2));
  fixed(v(0, -10, 20), Shape.mesh(terrain(4)));
  const target = add(v(11.3, 0, 40), [Shape.box(0.05, 1, 1, { density: 1000 })]);
  const shot = [Shape.sphere(0.05)];
  const [first, second] = [add(v(), shot, { velocityX: 200 }), add(v(0, 0, 20), shot, { velocityY: -200 })];
  const bullet = add(v(0, 0, 40), shot, { velocityX: 200, bullet: true });
  step(20);
  assert.deepEqual(
    [first.at().x < 10, second.at().y > -10, bullet.at().x < target.at().x],
    [true, true, true],
  );
});

test('settings scale, pause and keep awake', async () => {
  const { add, step, settings, physics } = await stage({ unitsPerMeter: 10, timeScale: 0 });
  const { id, body } = add(v(), [Shape.box(5, 5, 5)]);
  step(5);
  assert.equal(body.velocityY, 0);
  near(physics.massOf(id).mass, 1);
  settings.timeScale = 0.5;
  step(60);
  near(body.velocityY, -50);
  Object.assign(settings, { gravityY: 0, sleep: false, timeScale: 1 });
  body.velocityY = 0;
  for (let tick = 0; tick < 200; tick++) assert.equal((step(), physics.isAsleep(id)), false);
  settings.sleep = true;
  step(200);
  assert.equal(physics.isAsleep(id), true);
});

test('lists of shapes read back, and those that no body has are dropped', async () => {
  const { add, step } = await stage({ gravityY: 0 });
  const { body } = add(v(), [Shape.hull(CORNERS, { x: 1, mask: 6 })]);
  const [shape] = body.shapes;
  body.shapes = [{ ...shape, restitution: 0.5 }];
  assert.deepEqual(body.shapes, [{ ...shape, restitution: 0.5 }]);
  // Together these are more than the table holds.
  for (let i = 1; i <= 100; i++) {
    body.shapes = Array.from({ length: 100 }, (_, k) => Shape.sphere(i / 64, { x: k }));
    step();
  }
  assert.equal(body.shapes[99].radius, 100 / 64);
});

test('bad shapes and values are refused by name', async () => {
  const { add, step, physics } = await stage();
  const { id, body } = add(v());
  for (const [shape, message] of [
    [Shape.box(1, 1, undefined), /halfDepth/],
    [Shape.sphere(-1), /radius/],
    [Shape.sphere(1, { rotation: 2 }), /quaternion/],
    [Shape.sphere(1, { frictoin: 1 }), /friction/],
    [Shape.hull([v(), v(1), v(0, 1), v(1, 1)]), /one plane/],
    [Shape.hull([v(), v(), v(), v()]), /one plane/],
    [Shape.mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 3] }), /indices\[2\]/],
    [Shape.mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 1] }), /no triangle/],
    [Shape.mesh(LEVEL), /game's data/],
    [Shape.heightField([1, 2, 3, 4, 5], 2, 1), /groups of 2/],
    [null, /has a form/],
  ])
    assert.throws(() => (body.shapes = [shape]), message);
  assert.throws(() => physics.applyForce(id, { x: 1, y: 1 }), { code: 'BadBody' });
  assert.throws(() => physics.wake(77), { code: 'NoSuchEntity' });
  body.angularVelocityY = NaN;
  assert.throws(step, /entity 0: RigidBody.angularVelocityY is not finite/);
  const other = await stage();
  other.add(v(), [Shape.mesh(terrain(2))]);
  assert.throws(other.step, /dynamic body cannot have a mesh/);
});
