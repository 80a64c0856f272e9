import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { ECSRunner } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { Balls, Crates, Jump, Kick, Player, Run, Transform3d } from '../src/game/gen/core.js';
import * as game from '../src/game/index.js';
import { Places } from '../src/game/places.js';
import relay from '../src/relay.js';

/** A local game whose hero starts at a place of the test's choosing. */
async function startAt(t: TestContext, positionX: number, positionY: number, positionZ: number) {
  const runner = await ECSRunner.create(game);
  t.after(() => runner.dispose());
  runner.step(1);
  const hero = runner.get(Player).hero.get(0);
  Object.assign(runner.get(Transform3d).getCursor(hero), { positionX, positionY, positionZ });
  return {
    runner,
    at: (entity = hero) => runner.get(Places).of(entity),
    score: () => runner.get(Player).score[0],
    run: (x: number, z: number, ticks: number) => {
      runner.addRPC(Run, { x, z });
      runner.step(ticks);
    },
  };
}

test('the stairs and the ramp each lead to a star', async (t) => {
  for (const x of [-7.2, 7.2]) {
    const { run, score } = await startAt(t, x, 1, 1);
    run(0, -1, 110);
    assert.equal(score(), 1);
  }
});

test('the crag is too steep to climb, even with a jump', async (t) => {
  const { runner, run, at } = await startAt(t, 11, 1, 1.5);
  run(0, 1, 15);
  runner.addRPC(Jump, {});
  run(0, 0.5, 45);
  run(0, 0, 30);
  assert.ok(at().y < 1, `The hero is at a height of ${at().y}`);
});

test('the platform carries a hero to the prize', async (t) => {
  const { run, score } = await startAt(t, 0, 3.2, -14.7);
  run(0, 0, 280);
  run(0, -1, 60);
  assert.equal(score(), 5);
});

test('a hero pushes a crate', async (t) => {
  const { runner, run, at } = await startAt(t, -4.5, 1, -1.5);
  const crate = [...runner.get(Crates)].find((each) => at(each).x < 0);
  run(0, -1, 40);
  assert.ok(at(crate).z < -4.5, `The crate is at ${at(crate).z}`);
});

test('a ball that is kicked into the goal scores, and comes back', async (t) => {
  const { runner, run, at, score } = await startAt(t, 0, 1, 3);
  run(0, 0, 120);
  run(0, -1, 18);
  runner.addRPC(Kick, {});
  run(0, 0, 180);
  assert.equal(score(), 3);
  assert.ok(Math.abs(at(runner.get(Balls).entities[0]).z) < 0.1, 'The ball is in the middle again');
});

test('a hero who falls off the island comes back', async (t) => {
  const { run, at } = await startAt(t, 30, 1, 0);
  run(0, 0, 120);
  assert.deepEqual([at().x, at().y, at().z].map(Math.round), [-1, 1, 6]);
});

// A failure names the tick, system, entity and field that came out differently.
test('every tick gives the same result when it is run again', async () => {
  await syncTest({ game, players: 4, ticks: 300 });
});

// Real clients and the relay's real logic, on virtual time. A failure names the seed that repeats it.
test('players stay in step through lag, drops and refreshes', async () => {
  await simulateMatch({ game, hooks: relay.hooks, room: relay.room, seed: 1, players: 3, seconds: 8 });
});
