// A runner that is alone puts its columns on their classes. No other runner may ever see them there.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { EntitiesManager, Prefab } from 'retick';
import { Wait } from '../../bindings/constants.js';
import { Placed, Position, Velocity } from './gen/core.js';
import { localGame, system, type TestGame } from './harness.js';

const LONG = Wait.untilCompiled + 10;

const move = system((_, runner) => {
  const [{ x }, velocity] = [runner.get(Position).unsafe, runner.get(Velocity).unsafe];
  for (const entity of runner.get(Placed)) x[entity] += velocity.x[entity];
});

/** A world that can be told from the others by how many entities it has, and by their speed. */
function gameOf(size: number, systems = [move]): Promise<TestGame> {
  const prefab = Prefab.create().with(Position, { x: 0 }).with(Velocity, { x: size });
  return localGame({ systems, setup: (runner) => runner.get(EntitiesManager).spawn(prefab, size) });
}

function assertOwnState({ runner, entities }: TestGame, size: number, movedTicks: number): void {
  const { x } = runner.get(Position).unsafe;
  assert.deepEqual(
    [entities.count, Array.from(runner.get(Placed), (entity) => x[entity])],
    [size, Array<number>(size).fill(size * movedTicks)],
  );
}

const isConstant = (): boolean => Object.hasOwn(Position.prototype, 'unsafe');

test('each runner in turn has constants, and the disposed ones keep their own state', async () => {
  const neverOpened = await gameOf(1, []);
  neverOpened.runner.get(Position);
  neverOpened.runner.dispose();
  const neverAskedFor = await localGame();
  neverAskedFor.runner.dispose();
  const games = [];
  for (const size of [2, 3, 4]) {
    const game = await gameOf(size);
    games.push(game);
    game.runner.step(LONG);
    assert.equal(isConstant(), true);
    games.forEach((other, index) => assertOwnState(other, index + 2, LONG));
    assertOwnState(neverOpened, 1, 0);
    assert.equal(neverAskedFor.runner.get(Position).unsafe.x[0], 0);
    game.runner.dispose();
    assert.equal(isConstant(), false);
  }
});

test('a second runner ends them, in the middle of a loop too, and they come back when it has gone', async () => {
  const first = await gameOf(2);
  first.runner.step(LONG);
  const loop = first.runner.get(Placed)[Symbol.iterator]();
  assert.equal(loop.next().value, 0);
  const second = await gameOf(5);
  const unfinished = second.runner.get(Placed)[Symbol.iterator]();
  second.runner.step(LONG);
  assert.deepEqual([isConstant(), [...loop]], [false, [1]]);
  second.runner.dispose();
  first.runner.step(LONG);
  assert.deepEqual([isConstant(), [...unfinished]], [true, [0, 1, 2, 3, 4]]);
  assertOwnState(first, 2, 2 * LONG);
  assertOwnState(second, 5, LONG);
  first.runner.dispose();
});

test('a runner whose setup fails does not count as open', async () => {
  await assert.rejects(localGame({ setup: () => assert.fail('no level') }), /no level/);
  const { runner } = await gameOf(1);
  runner.step(2);
  assert.equal(isConstant(), true);
  runner.dispose();
});

test('the memory of a runner that is dropped and never disposed of is freed', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const memory = await gameOf(3).then(({ runner, simulation }) => {
    runner.step(LONG);
    assert.equal(isConstant(), true);
    return new WeakRef(simulation.mem.buffer);
  });
  for (let round = 0; round < 10; round++) {
    await setImmediate();
    collect();
  }
  assert.deepEqual([isConstant(), memory.deref()], [false, undefined]);
});

test("a frozen component does not stop a runner's disposal, or show a later runner's columns", async () => {
  const frozen = await gameOf(2);
  frozen.runner.step(LONG);
  Object.freeze(frozen.runner.get(Position));
  frozen.runner.dispose();
  (await gameOf(3)).runner.step(LONG);
  assertOwnState(frozen, 2, LONG);
});
