import { Quaternion } from 'retick/math';
import { Shape } from 'retick/physics3d';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Kinematic, near, nearPoint, stage, terrain, v } from './stage.js';

/** Each is 1.8 tall. */
const FEET = [Shape.capsule(0.5, 0.4), Shape.box(0.4, 0.9, 0.4), Shape.cylinder(0.9, 0.4)];
const STANDING = 0.91;

/** A side view, from left to right, as a mesh and as hulls. */
function profiles(...xy: number[]): Shape[][] {
  const points = xy.flatMap((x, i) => (i % 2 ? [] : [[x, xy[i + 1]]]));
  const positions = points.flatMap(([x, y]) => [x, y, -20, x, y, 20]);
  const indices = points.slice(1).flatMap((_, i) => [0, 1, 2, 1, 3, 2].map((k) => 2 * i + k));
  const hulls = points.slice(1).flatMap(([x, y], i) => {
    const [fromX, fromY] = points[i];
    return x === fromX
      ? []
      : Shape.hull([-20, 20].flatMap((z) => [v(fromX, fromY, z), v(x, y, z), v(x, -9, z), v(fromX, -9, z)]));
  });
  return [[Shape.mesh({ positions, indices })], hulls];
}

function onEach(name: string, profile: number[], check, values = { stepHeight: 0.3 }) {
  for (const shapes of profiles(...profile))
    for (const foot of FEET)
      test(`${name} (${foot.form} on ${shapes[0].form})`, async () => {
        const world = await stage();
        world.fixed(v(), ...shapes);
        const hero = world.character(v(0, 1), foot, values);
        hero.walk(20);
        check(hero, world);
      });
}

const grounded = (path) => assert.equal(JSON.stringify(path.find(({ onGround }) => !onGround)), undefined);

onEach(
  'it walks a slope up and down at its level speed, and stands still on it',
  [-5, 0, 2, 0, 6, 3, 30, 3],
  (hero) => {
    grounded(hero.walk(60, 4, 1));
    const [first, ...rest] = hero.walk(30);
    near(first.x, 4, 0.1);
    near(first.z, 1, 0.05);
    nearPoint(rest.at(-1), first, 0.003);
    grounded(hero.walk(60, 4));
    near(hero.at().y, 3 + STANDING, 0.01);
    grounded(hero.walk(120, -4));
    nearPoint(hero.at(), v(0, STANDING, 1), 0.15);
  },
);

const STAIRS = [
  -5,
  0,
  ...[1, 2, 3, 4].flatMap((i) => [0.6 + 0.4 * i, 0.25 * (i - 1), 0.6 + 0.4 * i, 0.25 * i]),
  30,
  1,
];
onEach('it takes stairs both ways, at a slant and slowly', STAIRS, (hero) => {
  for (const [speed, across] of [
    [4, 0],
    [3, 3],
    [0.5, 0],
  ]) {
    grounded(hero.walk(240 / speed, speed, across));
    near(hero.at().y, 1 + STANDING, 0.01);
    near(hero.at().x, 4, 0.5);
    grounded(hero.walk(240 / speed, -speed, -across));
    near(hero.at().y, STANDING, 0.01);
    hero.pose.positionX = 0;
  }
});

onEach('a high step is a wall, along which it slides', [-5, 0, 1, 0, 1, 0.38, 30, 0.38], (hero) => {
  const path = hero.walk(120, 3, 2);
  grounded(path);
  nearPoint(hero.at(), v(0.59, STANDING, 4), 0.06);
  for (const { x } of path.slice(20)) near(x, hero.at().x, 0.006);
  assert.equal(hero.state.onWall, true);
  near(hero.state.wallNormal.x, -1);
});

onEach('it cannot climb a steep slope, and slides down it', [-5, 0, 1, 0, 4, 6, 30, 6], (hero) => {
  hero.walk(90, 4);
  near(hero.at().y, STANDING, 0.05);
  Object.assign(hero.pose, { positionX: 2.5, positionY: 5.5 });
  hero.walk(120);
  near(hero.at().y, STANDING, 0.05);
});

onEach('it jumps, meets a ceiling and lands', [-5, 0, 30, 0], (hero, { fixed }) => {
  fixed(v(0, 3), Shape.box(2, 0.5, 2));
  hero.body.velocityY = 8;
  const ceilings = Array.from({ length: 60 }, () => [hero.walk(1)[0].y, hero.state.onCeiling]).filter(
    ([, on]) => on,
  );
  near(ceilings[0][0], 2.5 - STANDING);
  assert.equal(hero.state.onGround, true);
  assert.equal(hero.body.velocityY, 0);
});

test('it catches on no seam of a mesh, a height field or a large box', async () => {
  for (const ground of [
    Shape.mesh(terrain(24)),
    Shape.heightField(new Float32Array(961), 31, 1),
    Shape.box(200, 1, 200, { y: -1 }),
  ])
    for (const foot of FEET) {
      const { fixed, character } = await stage();
      fixed(v(), ground);
      const hero = character(v(-10, 1, -5), foot);
      hero.walk(20);
      for (const [tick, at] of hero.walk(200, 6, 3).entries())
        nearPoint(at, v(-9.9 + tick / 10, STANDING, -4.95 + tick / 20), 0.01);
    }
});

test('it rides a platform that moves and turns', async () => {
  const { add, character } = await stage();
  const platform = add(v(0, -0.5), [Shape.box(3, 0.5, 3)], { type: Kinematic });
  const hero = character(v(2, 1));
  hero.walk(20);
  Object.assign(platform.body, { velocityX: 2, velocityY: 1, angularVelocityY: Math.PI / 2 });
  grounded(hero.walk(60));
  nearPoint(hero.at(), v(2, 1 + STANDING, -2), 0.03);
  Object.assign(platform.body, { velocityX: 0, velocityY: -3, angularVelocityY: 0 });
  grounded(hero.walk(60));
  near(hero.at().y, STANDING - 2);
  assert.equal(hero.state.ground, platform.id);
});

test('a kinematic body pushes it, but not into a wall', async () => {
  const { add, fixed, floor, character } = await stage();
  floor();
  fixed(v(3.5, 1), Shape.box(0.5, 2, 5));
  const hero = character(v(0, 1));
  add(v(-2, 1), [Shape.box(1, 2, 5)], { type: Kinematic, velocityX: 2 });
  near(hero.walk(60).at(-1).x, 1.4, 0.05);
  near(Math.max(...hero.walk(60).map(({ x }) => x)), 2.59);
});

test('it pushes a crate with the force that it has, and stands on one', async () => {
  for (const [pushForce, moves] of [
    [1e9, true],
    [2, false],
  ]) {
    const { add, floor, character } = await stage();
    floor();
    const [crate, hero] = [add(v(1.5, 0.5)), character(v(0, 1), FEET[0], { pushForce })];
    hero.walk(120, 2);
    assert.equal(crate.at().x > 3.5, moves, `${crate.at().x}`);
    near(hero.at().x, crate.at().x - 0.91, 0.06);
    hero.walk(30);
    Object.assign(hero.pose, { positionX: crate.at().x, positionY: 3 });
    hero.walk(120);
    near(hero.at().y, 1 + STANDING);
  }
});

test('characters block each other, pass through nothing, and set off sensors', async () => {
  const { fixed, floor, character, physics } = await stage();
  floor();
  const gate = fixed(v(0, 1), Shape.sphere(0.5, { sensor: true }));
  const [one, other] = [character(v(0, 1)), character(v(3, STANDING))];
  one.walk(1);
  assert.deepEqual(
    physics.events.map(({ type, a, b }) => [type, a, b]),
    [['sensorBegin', gate.id, one.id]],
  );
  one.walk(20);
  one.walk(60, 4);
  near(one.at().x, 2.19);
  fixed(
    v(9),
    Shape.mesh(terrain(10), { rotation: new Quaternion().setFromAxisAngle(v(0, 0, 1), Math.PI / 2) }),
  );
  other.walk(5, 390);
  near(other.at().x, 8.59);
});

test('a random walk over rough ground, among walls and rocks, never enters them or sticks', async () => {
  const level = terrain(24, (x, z) =>
    Math.max(Math.abs(x), Math.abs(z)) > 7 ? 9 : ((3 * x * x + 5 * z * z + x * z) % 7) / 12,
  );
  for (const foot of FEET) {
    const { fixed, character, physics } = await stage();
    const tilted = new Quaternion().setFromYawPitchRoll(0.4, 0.3, 0.2);
    fixed(
      v(),
      Shape.mesh(level),
      Shape.sphere(1.2, { x: 3, z: 3 }),
      Shape.box(1, 1, 2, { x: -3, rotation: tilted }),
    );
    const hero = character(v(0, 2), foot, { stepHeight: 0.3 });
    let travelled = 0;
    for (let leg = 0; leg < 30; leg++) {
      const [from, angle] = [hero.at(), leg * leg * 1.7];
      if (leg % 4 === 3 && hero.state.onGround) hero.body.velocityY = 5;
      for (const at of hero.walk(25, 8 * Math.cos(angle), 8 * Math.sin(angle))) {
        const hits = physics.overlap(foot, at, { ignore: hero.id });
        assert.ok(
          at.y > 0.8 && at.y < 5 && hits.every(({ depth }) => depth < 0.01),
          JSON.stringify([foot.form, at, hits]),
        );
      }
      travelled += Math.hypot(hero.at().x - from.x, hero.at().z - from.z);
    }
    assert.ok(travelled > 60, `a ${foot.form} went ${travelled} of 100 m`);
  }
});
