import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Stage } from './support/stage.js';

const LAST_TICK = 2 ** 31 - 2;

test('a first tick that no runner can reach is refused', () => {
  const stage = new Stage();
  const client = stage.join({ hasSetup: true });
  client.send({ type: 'SetUp', firstTick: LAST_TICK + 1 });
  stage.run(3);
  assert.equal(client.closeReason, 'Malformed');
});

test('a room keeps time from the latest first tick', () => {
  const stage = new Stage();
  const client = stage.join({ hasSetup: true });
  client.tick = LAST_TICK;
  client.send({ type: 'SetUp', firstTick: LAST_TICK });
  stage.run(2010);
  assert.equal(client.tick, LAST_TICK + 120);
});

test('a lobby starts on the tick that most of its players were set up to', () => {
  const stage = new Stage({ room: { readyBarrier: true, minPlayers: 3 } });
  const players = [stage.join({ hasSetup: true }), stage.join(), stage.join()];
  players[0].send({ type: 'SetUp', firstTick: 5 });
  for (const player of players) player.send({ type: 'Ready', ready: true });
  stage.run(500);
  assert.equal(players[1].last('Start')?.firstTick, 0);
});
