import { Shape } from 'retick/physics3d';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PhysicsInspector } from '../../ts/simulation/inspection/physics-inspector.js';
import { Kinematic, near, nearPoint, stage, terrain, UNIT, v } from './stage.js';

const entitiesOf = (hits) => hits.map(({ entity }) => entity);

test('rays and casts see writes at once, and obey their filter', async () => {
  const { add, fixed, physics, entities } = await stage();
  const level = fixed(v(), Shape.mesh(terrain(8)));
  const box = add(v(9, 9), [Shape.sphere(0.1, { x: 3 }), Shape.box(1, 1, 1, { layer: 4 })]);
  const gate = fixed(v(0, 6), Shape.sphere(0.5, { sensor: true }));
  Object.assign(box.pose, { positionX: 0, positionY: 3 });
  const [from, to] = [v(0.1, 10), v(0.1, -10)];
  const hit = physics.raycast(from, to);
  assert.deepEqual([hit.entity, hit.shape], [box.id, 1]);
  nearPoint(hit.point, v(0.1, 4));
  near(hit.fraction, 0.3, 1e-4);
  assert.deepEqual(entitiesOf(physics.raycastAll(from, to, { sensors: true })), [gate.id, box.id, level.id]);
  for (const filter of [{ mask: 1 }, { ignore: box.id }])
    assert.equal(physics.raycast(from, to, filter).entity, level.id);
  assert.equal(physics.raycast(v(0, 3), to).entity, level.id);
  nearPoint(physics.raycast(to, from).normal, v(0, -1));

  const cast = physics.castShape(Shape.sphere(1), v(1.6, 10), v(1.6, 0));
  near(cast.fraction, 0.52, 1e-3);
  nearPoint(cast.point, v(1, 4));
  nearPoint(cast.normal, v(0.6, 0.8));
  assert.equal(physics.castShape(UNIT[0], v(0, 4.5), v(5, 4.5)), undefined);
  entities.removeEntity(box.id);
  near(physics.castShape(UNIT[0], from, to).fraction, 0.475, 1e-3);
  assert.throws(() => physics.raycast(from, { x: 0, y: 0 }), { code: 'BadValue' });
  assert.throws(() => physics.castShape(Shape.mesh(terrain(1)), from, to), /convex/);
});

test('overlaps give their depth, however deep in a large box', async () => {
  const { add, fixed, physics } = await stage();
  const [ground, box] = [fixed(v(0, -50), Shape.box(100, 50, 100)), add(v(0, 1))];
  const hits = physics.overlap(Shape.sphere(0.6), v(0, 0.4));
  assert.deepEqual(entitiesOf(hits), [ground.id, box.id]);
  near(hits[0].depth, 0.2);
  near(physics.overlap(Shape.sphere(0.5), v(0, -20))[0].depth, 20.5);
  assert.deepEqual(
    [v(0, 1), v(0, 0.2)].map((point) => entitiesOf(physics.overlapPoint(point))),
    [[box.id], []],
  );
});

for (const shape of [
  Shape.box(9, 1, 9, { y: -1 }),
  Shape.mesh(terrain(8)),
  Shape.heightField([0, 0, 0, 0], 2, 9),
])
  test(`a landing on a ${shape.form} has its events and its contact, and sleep ends nothing`, async () => {
    const { add, fixed, step, physics, entities } = await stage();
    const [ground, box] = [fixed(v(), shape), add(v(1, 2.3, 2))];
    const [begin, hit, ...rest] = step(240);
    assert.deepEqual(
      [begin.type, begin.a, begin.b, hit.type, rest],
      ['contactBegin', ground.id, box.id, 'hit', []],
    );
    near(hit.speed, 6, 0.3);
    nearPoint(hit.point, v(1, 0, 2), shape.form === 'box' ? 0.1 : 0.5);
    nearPoint(hit.normal, v(0, 1));
    nearPoint(physics.contactsOf(box.id)[0].normal, v(0, 1));
    nearPoint(physics.contactsOf(ground.id)[0].normal, v(0, -1));
    entities.removeEntity(box.id);
    assert.deepEqual(physics.contactsOf(ground.id), []);
    assert.deepEqual(
      step(3).map(({ type, a, b }) => [type, a, b]),
      [['contactEnd', ground.id, -1]],
    );
  });

test('a sensor reports solid shapes, and a ball bounces by the higher restitution', async () => {
  const { add, fixed, floor, step } = await stage();
  floor({ restitution: 0.8 });
  const ball = add(v(0, 5.5), [Shape.sphere(0.6, { sensor: true }), Shape.sphere(0.5)]);
  const gate = fixed(v(0, 3), Shape.box(1, 0.2, 1, { sensor: true }));
  add(v(50), [Shape.sphere(2)], { type: Kinematic });
  assert.deepEqual(
    step(55).map(({ type, a, b, shapeB }) => [type, a, b, shapeB]),
    ['sensorBegin', 'sensorEnd'].map((type) => [type, gate.id, ball.id, 1]),
  );
  near(Math.max(...Array.from({ length: 90 }, () => (step(), ball.at().y))), 0.5 + 5 * 0.64, 0.3);
});

test('the debug drawing outlines every form, and a large level only near what moves', async () => {
  const level = terrain(100);
  const { runner, add, fixed, step, physics } = await stage({}, { data: { level } });
  fixed(v(), Shape.mesh(level), Shape.heightField([0, 0, 0, 0], 2, 1, { y: -3 }));
  const shapes = [
    UNIT[0],
    Shape.sphere(0.5),
    Shape.capsule(0.2, 0.3),
    Shape.cylinder(0.5, 0.5),
    Shape.hull([v(0, -0.5), v(0.5, 0.5), v(-0.5, 0.5), v(0, 0.5, 0.5)]),
  ];
  const bodies = shapes.map((shape, i) => add(v(2 * i, 0.5), [shape]));
  physics.addJoint({ type: 'weld', b: bodies[0].id });
  step(2);
  const hash = runner.Simulation.hashAt(2);
  const ends = {};
  runner.get(PhysicsInspector).draw((stroke, from, to) => (ends[stroke] ??= []).push(from, to));
  assert.deepEqual(Object.keys(ends).sort(), ['awake', 'contact', 'joint', 'static']);
  for (const { at } of bodies) {
    const heights = ends.awake.filter(({ x }) => Math.abs(x - at().x) < 1).map(({ y }) => y);
    near(Math.min(...heights), 0);
    near(Math.max(...heights), 1);
  }
  assert.ok(
    ends.static.some(({ y }) => y === -3) && ends.static.every(({ x }) => Math.abs(x) < 20),
    'only what is near',
  );
  assert.equal(runner.Simulation.hashAt(2), hash);
});
