import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { Physics } from 'retick/physics2d';
import { simulateMatch, syncTest } from 'retick/testing';
import 'retick/register';
import * as gen from '../../examples/playground/game/gen/core.js';
import { BRIDGE, MAX_TOYS, RESET_COOLDOWN_TICKS } from '../../examples/playground/game/rules.js';
import { PhysicsInspector } from '../../ts/simulation/inspection/physics-inspector.js';

const game = await import('../../examples/playground/game/index.js');

async function yard() {
  const runner = await ECSRunner.create(game);
  runner.step(RESET_COOLDOWN_TICKS);
  const { positionX, positionY } = runner.get(gen.Transform2d).unsafe;
  const toys = () => [...runner.get(gen.Toys)].map((id) => ({ id, x: positionX[id], y: positionY[id] }));
  const pyramidHeight = () => Math.max(...toys().flatMap(({ x, y }) => (x > 23 || x < 12 ? [] : y)));
  return { runner, toys, pyramidHeight, positionX, positionY };
}

test('left alone, hundreds of bodies stand and fall asleep', async () => {
  const { runner, toys, pyramidHeight } = await yard();
  assert.ok(toys().length > 250, `${toys().length} toys`);
  assert.ok(Math.abs(pyramidHeight() - 12.4) < 0.1, `${pyramidHeight()} m`);
  assert.deepEqual(
    toys().filter(({ id }) => !runner.get(Physics).isAsleep(id)),
    [],
  );
});

test('a car crosses the bridge', async () => {
  const { runner, positionX, positionY } = await yard();
  const car = runner.get(gen.Player).car.get(0);
  runner.addRPC(gen.Drive, { throttle: 1 });
  for (let tick = 0; tick < 300 && positionX[car] < BRIDGE.right; tick++) runner.step();
  assert.ok(positionX[car] >= BRIDGE.right && positionY[car] > 0, `at ${positionX[car]}, ${positionY[car]}`);
});

test('a hand swings the ball into the pyramid, and a reset builds it again', async () => {
  const { runner, pyramidHeight } = await yard();
  for (const [x, y, pressed, ticks] of [
    [7, 4.5, true, 2],
    [-6, 17, true, 120],
    [-6, 17, false, 400],
  ] as const) {
    runner.addRPC(gen.Hand, { x, y, pressed });
    runner.step(ticks);
  }
  assert.ok(pyramidHeight() < 9, `${pyramidHeight()} m`);
  runner.addRPC(gen.Reset);
  runner.step(2);
  assert.ok(pyramidHeight() > 12, `${pyramidHeight()} m`);
});

test('a hand stacks one toy on another', async () => {
  const { runner, toys, positionX, positionY } = await yard();
  const top = toys().find(({ x, y }) => x > 12 && y > 12)!;
  const roof = Math.max(...toys().flatMap(({ x, y }) => (x < -20 ? y : [])));
  const moves = [
    [top.x, top.y],
    [top.x, 20],
    [-23.5, 20],
    [-23.5, roof + 0.6],
  ];
  for (const [x, y] of moves) {
    runner.addRPC(gen.Hand, { x, y, pressed: true });
    runner.step(90);
  }
  runner.addRPC(gen.Hand, { x: 0, y: 0, pressed: false });
  runner.step(240);
  assert.ok(Math.abs(positionX[top.id] + 23.5) < 1.5, `x is ${positionX[top.id]}`);
  assert.ok(Math.abs(positionY[top.id] - (roof + 0.54)) < 0.05, `y is ${positionY[top.id]}`);
});

test('toys stop at their limit, and no blast throws one out of the yard', async () => {
  const { runner, toys } = await yard();
  for (let tick = 0; tick < 500; tick++) {
    runner.addRPC(gen.Hand, { x: ((tick * 7) % 58) - 29, y: (tick % 30) - 8, pressed: false });
    runner.addRPC(gen.Drop);
    runner.addRPC(gen.Blast);
    runner.step();
  }
  assert.equal(toys().length, MAX_TOYS);
  assert.deepEqual(
    toys().filter(({ x, y }) => Math.abs(x) > 30 || y > 23 || y < (Math.abs(x) > 9.5 ? 0 : -7.5)),
    [],
  );
  runner.addRPC(gen.Reset);
  runner.step(2);
  assert.ok(toys().length < 300, `${toys().length} toys after a reset`);
});

test('it passes the sync test, with its physics drawn between ticks', async () => {
  const strokes = new Set();
  await syncTest({
    game,
    ticks: 660,
    depth: 3,
    players: 8,
    view(runner) {
      if (runner.Simulation.tick % 20 === 0)
        runner.get(PhysicsInspector).draw((stroke) => strokes.add(stroke));
    },
  });
  assert.deepEqual([...strokes].sort(), ['asleep', 'awake', 'contact', 'joint', 'static']);
});

test('a match over a bad network agrees', async () => {
  const { activity } = await simulateMatch({ game, players: 3, seconds: 12 });
  assert.ok(activity.rollbacks > 100, `${activity.rollbacks} rollbacks`);
});
