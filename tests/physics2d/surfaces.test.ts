import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Shape } from 'retick/physics2d';
import { Kinematic, near, points, stage, Static, UNIT } from './stage.js';

const FORMS = {
  circle: Shape.circle(0.5),
  capsule: Shape.capsule(0.4, 0.5, { rotation: Math.PI / 2 }),
  box: Shape.box(0.5, 0.5),
  'rounded box': Shape.box(0.3, 0.3, { radius: 0.2 }),
  hexagon: Shape.polygon(points(-0.4, -0.5, 0.4, -0.5, 0.7, 0, 0.4, 0.5, -0.4, 0.5, -0.7, 0)),
};

const GROUNDS = {
  box: Shape.box(20, 1, { y: -1 }),
  capsule: Shape.segment({ x: -20, y: -1 }, { x: 20, y: -1 }, { radius: 1 }),
  segment: Shape.segment({ x: 20, y: 0 }, { x: -20, y: 0 }),
  chain: Shape.chain(Array.from({ length: 161 }, (_, i) => ({ x: i / 4 - 20, y: 0 }))),
  'chain the other way': Shape.chain(points(20, 0, 0, 0, -20, 0)),
  loop: Shape.loop(points(-20, 0, 0.1, 0, 20, 0, 20, 30, -20, 30, -20, 0)),
};

test('every shape comes to rest on every ground, whichever has the lower row', async () => {
  for (const [name, ground] of Object.entries(GROUNDS)) {
    const { add, step, physics } = await stage();
    const drop = (left: number) => Object.values(FORMS).map((form, i) => add(left + 3 * i, 1 + i, [form]));
    const first = drop(-15);
    add(0, 0, [ground], { type: Static });
    const dropped = [...first, ...drop(0)];
    step(200);
    for (const { id, pose } of dropped) {
      near(pose.positionY, 0.5, 0.005);
      near(pose.rotation, 0, 0.02);
      assert.ok(physics.isAsleep(id), `entity ${id} on the ${name}`);
    }
  }
});

test('nothing catches on the seams of a floor, a ceiling or a wall, or under a ledge', async () => {
  const outline = Array.from({ length: 81 }, (_, i) => ({ x: i / 2 - 10, y: 0 }));
  for (const form of Object.values(FORMS)) {
    for (const side of [1, -1]) {
      // Pressed in hard, and leaving over a corner that turns away from it.
      const { add, step } = await stage({ gravityY: -200 * side });
      add(0, 0, [Shape.chain([...outline, { x: 30, y: -5 * side }], { friction: 0 })], { type: Static });
      const { body, pose } = add(0, 0.5 * side, [form], { velocityX: 7, fixedRotation: true });
      while (pose.positionX < 29.5) {
        step();
        near(body.velocityX, 7, 1e-3);
      }
    }
  }
});

test('layers and masks must both agree', async () => {
  const { add, floor, step } = await stage();
  floor({ layer: 1, mask: 0b011 });
  const boxes = [{ layer: 2 }, { layer: 4 }, { layer: 2, mask: 2 }].map((filter, i) =>
    add(3 * i, 0.5, [Shape.box(0.5, 0.5, filter)]),
  );
  step(60);
  assert.deepEqual(
    boxes.map(({ pose }) => pose.positionY > 0),
    [true, false, false],
  );
});

test("a conveyor carries towards its body's +x, whichever way is up", async () => {
  for (const side of [1, -1]) {
    const { add, step } = await stage({ gravityY: -10 * side });
    const before = add(-9, side);
    add(0, 0, [Shape.box(50, 0.5, { surfaceSpeed: 2 })], { type: Static });
    const after = add(0, side);
    step(60);
    for (const { body } of [before, after]) near(body.velocityX, 2);
  }
});

test('a one-way shape lets a body up and through its side, and holds it from above at any speed', async () => {
  for (const platform of [
    Shape.box(5, 0.2, { y: -0.2, oneWay: true }),
    Shape.chain(points(-5, 0, 0, 0, 5, 0), { oneWay: true }),
  ]) {
    const { add, step } = await stage();
    add(0, 0, [platform], { type: Static });
    const landing = [
      add(0, -2, UNIT, { velocityY: 9 }),
      add(-2, 3, UNIT, { velocityY: -12 }),
      add(2, 9, UNIT, { velocityY: -200 }),
    ];
    const [short, sideways] = [
      add(4, -2, UNIT, { velocityY: 6.3 }),
      add(-7, 0, UNIT, { velocityX: 3, gravityScale: 0 }),
    ];
    step(50);
    near(sideways.body.velocityX, 3, 0);
    sideways.pose.positionX = -99;
    step(100);
    for (const { pose } of landing) near(pose.positionY, 0.5);
    assert.ok(short.pose.positionY < -3);
  }
});

/** Values from `low` to `high` that differ for each `i` and `salt`. */
const spread = (i: number, salt: number, low: number, high: number) =>
  low + (high - low) * ((i * Math.sqrt(salt)) % 1);

/** Bodies with these meet the ground, and not each other. */
const ALONE = { layer: 2, mask: 1 };

test('a one-way shape holds what lands on it tumbling, or just before a seam', async () => {
  const line = Array.from({ length: 401 }, (_, i) => ({ x: i / 2 - 100, y: 0 }));
  for (const platform of [
    [Shape.box(100, 0.1, { y: -0.1, oneWay: true })],
    [Shape.chain(line, { oneWay: true })],
    line.map(({ x }) => Shape.box(0.25, 0.1, { x, y: -0.1, oneWay: true })),
  ]) {
    const { add, step } = await stage();
    add(0, 0, platform, { type: Static });
    const forms = [FORMS.box, FORMS.circle, FORMS.capsule];
    const thrown = Array.from({ length: 150 }, (_, i) =>
      add(spread(i, 2, -30, 30), spread(i, 3, 1, 6), [{ ...forms[i % 3], ...ALONE }], {
        velocityX: spread(i, 5, -12, 12),
        angularVelocity: spread(i, 7, -15, 15),
      }),
    );
    step(100);
    for (const { id, pose } of thrown) assert.ok(pose.positionY > 0, `entity ${id}`);
  }
});

test('a one-way direction turns with its body', async () => {
  const { add, step } = await stage({ gravityY: 0 });
  add(0, 0, [Shape.box(9, 0.1, { oneWay: { x: 0, y: 1 } })], { type: Static, rotation: -Math.PI / 2 });
  const [held, through] = [add(3, 2, UNIT, { velocityX: -3 }), add(-3, -2, UNIT, { velocityX: 3 })];
  step(120);
  near(held.pose.positionX, 0.6);
  near(through.pose.positionX, 3);
});

test('a moving platform carries what stands on it', async () => {
  const { add, step } = await stage();
  add(0, 0, [Shape.box(3, 0.5)], { type: Kinematic, velocityX: 0.01, velocityY: 0.02 });
  const { pose } = add(0, 1);
  step(600);
  near(pose.positionX, 0.1);
  near(pose.positionY, 1.2);
});

test('no fast body passes a wall, static or moving, even when it spins', async () => {
  for (const wall of [{ type: Static }, { type: Kinematic, velocityX: -2 }]) {
    const { add, step } = await stage({ gravityY: 0 });
    const { pose: line } = add(20, 0, [Shape.chain(points(0, -900, 0, 3, 0, 900))], wall);
    const forms = [...Object.values(FORMS), Shape.box(1, 0.02), Shape.circle(0.002)];
    const thrown = Array.from({ length: 70 }, (_, i) =>
      add(i % 9, i * 4 - 140, [{ ...forms[i % 7], mask: 1, layer: 2 }], {
        velocityX: 20 + 14 * i,
        angularVelocity: i % 3 ? 0 : 3 * i,
      }),
    );
    step(90);
    for (const { id, pose } of thrown) assert.ok(pose.positionX < line.positionX, `entity ${id}`);
  }
});

test('a falling loop, or a dumbbell that spins, stays above a thin floor', async () => {
  const { add, step } = await stage();
  add(0, 0, [Shape.box(900, 0.05, { y: -0.05 })], { type: Static });
  const forms = [
    [Shape.loop(points(-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5), ALONE)],
    [-1, 1].map((x) => Shape.circle(0.1, { x, ...ALONE })),
  ];
  const thrown = Array.from({ length: 200 }, (_, i) =>
    add(spread(i, 2, -99, 99), spread(i, 3, 2, 4), forms[i % 2], {
      velocityY: spread(i, 5, -200, 0),
      angularVelocity: spread(i, 7, -200, 200),
    }),
  );
  step(60);
  for (const { id, pose } of thrown)
    assert.ok(pose.positionY > (id % 2 ? 0.3 : Math.abs(Math.sin(pose.rotation)) - 0.1), `entity ${id}`);
});

test('a light body is not squeezed through a thin floor', async () => {
  const { add, step } = await stage();
  add(0, 0, [GROUNDS.segment], { type: Static });
  const light = add(0, 0.1, [Shape.box(0.1, 0.1)]);
  add(0, 3, [Shape.box(2, 0.5, { density: 1e5 })], { velocityY: -10 });
  step(300);
  assert.ok(light.pose.positionY > 0);
});

test('a bullet hits a thin dynamic body that another fast body misses', async () => {
  const { add, step } = await stage({ gravityY: 0 });
  const shoot = (y: number, bullet: boolean, velocityX = 0) => {
    add(0, y, [Shape.circle(0.05)], { velocityX: 300, bullet });
    return add(12, y, [Shape.box(0.02, 1)], { velocityX }).body;
  };
  const [hit, missed, oncoming] = [shoot(0, true), shoot(9, false), shoot(18, true, -40)];
  step(10);
  assert.ok(hit.velocityX > 20 && oncoming.velocityX > -20);
  assert.equal(missed.velocityX, 0);
});

test('a box that lands flat bounces with no spin', async () => {
  const { add, floor, step } = await stage();
  floor({ restitution: 1 });
  const { body, pose } = add(0, 3);
  step(60);
  assert.ok(body.velocityY > 3);
  near(pose.rotation, 0, 0.002);
});
