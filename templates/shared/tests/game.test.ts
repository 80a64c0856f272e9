import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { Gems, Player, Position } from '../src/game/gen/core.js';
import * as game from '../src/game/index.js';
import relay from '../src/relay.js';

test('a puck that touches a gem scores', async () => {
  const runner = await ECSRunner.create(game);
  runner.step(1);
  const player = runner.get(Player);
  const position = runner.get(Position);
  const [gem] = runner.get(Gems);
  position.set(player.puck.get(0), { x: position.unsafe.x[gem], y: position.unsafe.y[gem] });

  runner.step(1);
  assert.equal(player.score[0], 1);
  runner.dispose();
});

// A failure names the tick, system, entity and field that came out differently.
test('every tick gives the same result when it is run again', async () => {
  await syncTest({ game, players: 4, ticks: 1200 });
});

// Real clients and the relay's real logic, on virtual time. A failure names the seed that repeats it.
test('players stay in step through lag, drops and refreshes', async () => {
  for (const seed of [1, 2, 3]) {
    await simulateMatch({ game, hooks: relay.hooks, room: relay.room, seed, players: 4, seconds: 20 });
  }
});
