import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { Shape } from 'retick/physics2d';
import { Kinematic, near, points, stage, Static, UNIT } from './stage.js';

const FEET = { box: Shape.box(0.3, 0.5), capsule: Shape.capsule(0.2, 0.3) };

const isStill = (path: { x: number; y: number }[]) =>
  path.every(({ x, y }) => x === path[0].x && y === path[0].y);

for (const [name, shape] of Object.entries(FEET)) {
  describe(`a ${name}`, () => {
    async function on(ground: Shape[], values = {}, x = 0, y = 0.51) {
      const world = await stage();
      world.add(0, 0, ground, { type: Static });
      const hero = world.character(x, y, shape, values);
      hero.walk(10);
      return { ...world, ...hero };
    }
    const chain = (...numbers: number[]) => [Shape.chain(points(...numbers))];

    test('lands, stands still, jumps and bumps its head', async () => {
      const { walk, state, body, pose } = await on(chain(-5, 0, 5, 0, 5, 2, -5, 2), {}, 0, 1);
      walk(30);
      assert.ok(isStill(walk(30)) && state.onGround && !state.onWall);
      assert.deepEqual([state.ground, state.groundNormal.y, body.velocityY], [0, 1, 0]);
      near(pose.positionY, 0.5, 0.005);
      body.velocityY = 20;
      assert.ok(walk(4).every(({ onGround }) => !onGround));
      near(pose.positionY, 1.5);
      assert.ok(body.velocityY <= 0);
    });

    test('keeps its speed over the seams of chains and of separate boxes', async () => {
      const boxes = Array.from({ length: 200 }, (_, i) => Shape.box(0.25, 0.5, { x: i / 2 - 5, y: -0.5 }));
      for (const ground of [
        boxes,
        [Shape.chain(Array.from({ length: 300 }, (_, i) => ({ x: i / 3 - 5, y: 0 })))],
      ]) {
        for (const speed of [0.05, 1.01, 7, 40]) {
          const { walk } = await on(ground);
          walk(120, speed).forEach(({ x, y, onGround }, tick) => {
            near(x, (speed * (tick + 1)) / 60, 0.001);
            near(y, 0.5, 0.005);
            assert.ok(onGround);
          });
        }
      }
    });

    test('slides down a wall of tiles at the speed of a fall', async () => {
      const { walk, state, body } = await on(
        Array.from({ length: 60 }, (_, i) => Shape.box(0.5, 0.25, { x: 1, y: 2 - i / 2 })),
      );
      walk(80, 5);
      near(body.velocityY, -15, 0.001);
      assert.deepEqual([state.onWall, state.wallNormal.x, state.onGround], [true, -1, false]);
    });

    test('follows hills up and down without leaving them, and does not slide', async () => {
      const { walk } = await on(chain(-5, 0, 1, 0, 4, 3, 5, 3, 7, 1, 9, 2, 12, -1, 30, -1));
      const path = [...walk(30, 5), ...walk(1, 0)];
      assert.ok(isStill(walk(30, 0)));
      path.push(...walk(150, 5));
      assert.ok(path.every(({ onGround }) => onGround));
      near(path.at(-1)!.x, 15, 0.02);
    });

    test('cannot climb past maxSlope, and slides down it', async () => {
      const steep = chain(-9, 0, 1, 0, 4, 6);
      const { walk, pose, state } = await on(steep, { stepHeight: 0.3 });
      walk(60, 6);
      assert.ok(isStill(walk(30, 6)) && state.onWall && state.onGround);
      near(pose.positionY, 0.5);
      Object.assign(pose, { positionX: 2, positionY: 4 });
      walk(90, 0);
      near(pose.positionY, 0.5);
      state.maxSlope = 1.2;
      assert.ok(walk(30, 3).at(-1)!.y > 2);
    });

    test('takes stairs at any speed, and stops at a step that is too high', async () => {
      const stairs = [
        Shape.box(20, 0.5, { y: -0.5 }),
        ...[1, 2, 3].map((i) => Shape.box(3 - i / 2, 0.125, { x: 4, y: i / 4 - 0.125 })),
        Shape.box(1, 0.2, { x: 10, y: 0.2 }),
      ];
      for (const speed of [0.8, 5]) {
        const { walk, pose } = await on(stairs, { stepHeight: 0.3 });
        const path = walk(Math.round(660 / speed), speed);
        near(Math.max(...path.map(({ y }) => y)), 1.25);
        assert.ok(path.every(({ onGround }) => onGround));
        near(pose.positionX, 8.7, 0.02);
        assert.ok(isStill(walk(30, speed)));
      }
    });

    test('is still in a wedge and under a sloping roof', async () => {
      const wedge = await on(chain(-2, 6, 0, 0, 2, 6), {}, 0.2, 4);
      wedge.walk(120);
      assert.ok(isStill(wedge.walk(30)));
      assert.equal(wedge.state.onGround, true);
      const roof = await on(chain(-9, 0, 9, 0, -9, 3), {}, -5);
      roof.walk(180, 4);
      assert.ok(isStill(roof.walk(30, 4)));
    });

    test('jumps through a one-way platform, stands on it, and drops through it', async () => {
      for (const platform of [
        Shape.box(3, 0.2, { y: 1, oneWay: true }),
        Shape.chain(points(-3, 1.2, 0.1, 1.2, 3, 1.2), { oneWay: true }),
      ]) {
        const { walk, body, state, pose } = await on([...chain(-9, 0, 9, 0), platform]);
        body.velocityY = 4.5;
        walk(70, 0.3);
        near(pose.positionY, 0.5);
        body.velocityY = 6;
        walk(70, -0.3);
        near(pose.positionY, 1.7);
        state.dropThrough = true;
        walk(70, 0.3);
        near(pose.positionY, 0.5);
      }
    });

    test('walks over a one-way hill at any speed', async () => {
      const hill = Shape.chain(points(0.5, 0, 1.5, 1, 2.5, 1, 3, 1.5, 4.5, 0), { oneWay: true });
      for (const speed of [0.7, 5]) {
        const { walk } = await on([...chain(-9, 0, 9, 0), hill]);
        const path = walk(Math.round(330 / speed), speed);
        assert.ok(
          path.every(({ onGround }) => onGround),
          'it fell',
        );
        near(Math.max(...path.map(({ y }) => y)), 2, 0.02);
      }
    });

    test('drops through a one-way lift that rises or sinks', async () => {
      for (const velocityY of [3, -3, -12]) {
        const { add, character } = await stage();
        const lift = add(0, -0.25, [Shape.box(2, 0.25, { oneWay: true })], { type: Kinematic });
        const { walk, state, pose } = character(0, 0.51, shape);
        walk(10);
        lift.body.velocityY = velocityY;
        walk(5);
        state.dropThrough = true;
        walk(40);
        assert.ok(pose.positionY < lift.pose.positionY, `it is still on the lift at ${velocityY}`);
      }
    });

    test('is carried by a conveyor, up to a wall', async () => {
      const belt = Shape.chain(points(-9, 0, 9, 0), { surfaceSpeed: 2 });
      const { walk, pose, body } = await on([belt, ...chain(4, 0, 4, 3)]);
      const start = pose.positionX;
      near(walk(60, 0).at(-1)!.x - start, 2);
      near(walk(60, -2).at(-1)!.x - start, 2);
      walk(90, 0);
      assert.ok(isStill(walk(10, 0)), 'it shakes');
      near(pose.positionX, 3.7);
      assert.equal(body.velocityX, 0);
    });

    if (name === 'capsule') {
      test('steps onto the corner of a crate', async () => {
        const { walk, add, pose } = await on(chain(-9, 0, 1, 0, 1, -0.8, 9, -0.8), { stepHeight: 0.25 });
        add(1.51, -0.3);
        walk(90, 1);
        near(pose.positionX, 1.5, 0.1);
        near(pose.positionY, 0.7);
      });
    }

    test('is still when it pushes a crate against a wall', async () => {
      const { walk, add, state } = await on(chain(-9, 0, 3, 0, 3, 5));
      const crate = add(1.5, 0.5);
      walk(180, 5);
      const places = walk(60, 5).map(({ x }) => x);
      near(Math.max(...places), Math.min(...places), 0.001);
      near(crate.pose.positionX, 2.5, 0.02);
      near(crate.pose.positionY, 0.5, 0.02);
      assert.ok(state.onGround && state.onWall, 'it has lost its contacts');
    });

    test('rides a platform with no lag, however that is moved, and a wall scrapes it off', async () => {
      const { add, character, physics, step } = await stage();
      const lift = add(0, -0.25, [Shape.box(2, 0.25, { oneWay: true })], { type: Kinematic });
      const { walk, pose, id } = character(0, 0.51, shape);
      walk(10);
      for (const [velocityX, velocityY] of [
        [3, 6],
        [-3, -9],
        [0, 3],
      ]) {
        Object.assign(lift.body, { velocityX, velocityY });
        for (let i = 0; i < 30; i++) {
          assert.ok(walk(1, 0)[0].onGround);
          near(pose.positionX, lift.pose.positionX, 1e-3);
          near(pose.positionY, lift.pose.positionY + 0.75);
        }
      }
      lift.body.velocityY = 0;
      add(1, 1.1, UNIT, { type: Static });
      for (let i = 0; i < 10; i++) {
        lift.pose.positionX += 0.1;
        physics.move(id);
        step();
      }
      near(pose.positionX, 0.2);
    });

    test('pushes a crate that it is strong enough for, and stands on one', async () => {
      for (const [pushForce, moves] of [
        [1e9, true],
        [30, true],
        [3, false],
      ] as const) {
        const { walk, add, pose } = await on(chain(-9, 0, 30, 0), { pushForce });
        const crate = add(2, 0.5);
        walk(120, 3);
        assert.equal(crate.pose.positionX > 6, moves);
        near(crate.pose.positionX - pose.positionX, 0.8, 0.07);
        near(crate.pose.rotation, 0);
        walk(30, 0);
        Object.assign(pose, { positionX: crate.pose.positionX, positionY: 3 });
        assert.ok(walk(60, 0).at(-1)!.onGround);
        near(pose.positionY, 1.5);
      }
    });

    test('is pushed by a piston, but not through a wall', async () => {
      const { walk, add, pose } = await on(chain(-9, 0, 2, 0, 2, 9));
      add(-2, 0.6, UNIT, { type: Kinematic, velocityX: 2 });
      walk(60, 0);
      near(pose.positionX, 0.8, 0.05);
      assert.ok(walk(120, 0).every(({ x, y }) => x < 1.71 && y > 0.49));
    });

    test('with no gravity slides along walls, and meets other characters where they now are', async () => {
      const { add, character, physics } = await stage({ gravityY: 0 });
      add(0, 0, chain(0, 2, 9, 2), { type: Static });
      const [first, second] = [character(1, 0, shape), character(3, -5, shape)];
      for (let i = 0; i < 60; i++) {
        first.body.velocityY = 3;
        first.walk(1, 2);
      }
      near(first.pose.positionX, 3);
      near(first.pose.positionY, 1.5);
      assert.deepEqual([first.state.onWall, first.state.onGround], [true, false]);
      second.body.velocityY = 900;
      physics.move(second.id);
      near(second.pose.positionY, 0.5);
    });

    test('stays out of solid ground on random maps', async () => {
      const int = (min: number, max: number) => fc.integer({ min, max });
      const cells = fc.array(fc.tuple(int(-6, 6), int(0, 6), int(0, 5)), { minLength: 15, maxLength: 45 });
      const moves = fc.array(fc.tuple(int(-30, 30), int(-40, 40), int(1, 12)), {
        minLength: 20,
        maxLength: 30,
      });
      const property = fc.asyncProperty(cells, moves, async (tiles, presses) => {
        const corners = points(-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5);
        const solids = tiles
          .filter(([x, y]) => x !== 0 || y !== 0)
          .map(([x, y, cut]) =>
            Shape.polygon(
              corners.filter((_, i) => i !== cut),
              { x, y: y + 0.52 },
            ),
          );
        const { walk, body, physics, id, runner } = await on(
          [...solids, Shape.loop(points(-7, 0, 7, 0, 7, 8, -7, 8))],
          { stepHeight: 0.3 },
        );
        for (const [speed, jump, ticks] of presses) {
          if (jump % 2) body.velocityY = jump;
          for (const at of walk(ticks, speed % 5 ? speed / 3 : speed * 9)) {
            assert.deepEqual(physics.overlap(shape, at, { ignore: id }), []);
            assert.ok(Math.abs(at.x) < 7 && at.y > 0 && at.y < 8);
          }
        }
        runner.dispose();
      });
      await fc.assert(property, { seed: 19, numRuns: Number(process.env.RETICK_SEEDS ?? 40) });
    });
  });
}

test('move says what a character lacks', async () => {
  const { add, character, physics } = await stage();
  assert.throws(() => physics.move(add(0, 0).id), /it has no Character/);
  const { id, body } = character(5, 0);
  body.velocityX = NaN;
  assert.throws(() => physics.move(id), /velocity is not finite/);
  Object.assign(body, { velocityX: 0, shapes: [] });
  assert.throws(() => physics.move(id), /needs a shape/);
  body.type = Static;
  assert.throws(() => physics.move(id), /must be Kinematic/);
});
