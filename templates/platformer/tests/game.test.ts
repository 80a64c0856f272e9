import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, LocalInputProvider } from 'retick';
import { findLayer } from 'retick/maps';
import { simulateMatch, syncTest } from 'retick/testing';
import { Character, Fighter, Jump, Player, Punch, Steer, Transform2d } from '../src/game/gen/core.js';
import * as game from '../src/game/index.js';
import relay from '../src/relay.js';

/** Two fighters who have landed and can be hit. The second is a bot unless a player takes it. */
async function duel(rival: 'bot' | 'player') {
  const inputProvider = new LocalInputProvider();
  const runner = await ECSRunner.create({
    ...game,
    inputProvider,
    config: { ...game.config, maxPlayers: 2 },
  });
  if (rival === 'player') inputProvider.addPlayer();
  runner.step(rival === 'player' ? 120 : 1);
  const [me, other] = [0, 1].map((slot) => runner.get(Player).fighter.get(slot));
  return { runner, me, other, pose: runner.get(Transform2d).getCursor(me) };
}

test('a held jump goes higher than a tap, and one pressed just before landing counts', async () => {
  const { runner, me, pose } = await duel('player');
  const ground = pose.positionY;
  const heights = (ticks: number) =>
    Array.from({ length: ticks }, () => (runner.step(), ground - pose.positionY));
  const [tapped, held] = [false, true].map((holdsJump) => {
    runner.addRPC(Steer, { holdsJump });
    runner.addRPC(Jump, {});
    return heights(60);
  });
  assert.ok(Math.max(...held) > 2 * Math.max(...tapped), 'holding should double the height');

  runner.addRPC(Jump, {});
  runner.step(held.findIndex((height) => height < 1) - 3);
  runner.get(Fighter).set(me, { canAirJump: false });
  runner.addRPC(Jump, {});
  assert.ok(heights(20)[19] > 64, 'it should be in the air again');
  runner.dispose();
});

test('a jump just after running off an edge is still one from the ground', async () => {
  const { runner, me } = await duel('player');
  runner.addRPC(Steer, { x: -1 });
  for (let tick = 0; tick < 600 && runner.get(Character).unsafe.onGround[me]; tick++) runner.step();
  runner.step(3);
  runner.addRPC(Jump, {});
  runner.step();
  assert.deepEqual(runner.get(Fighter).getCursor(me).groundedUntil, 0);
  assert.equal(runner.get(Fighter).getCursor(me).canAirJump, true);
  runner.dispose();
});

test('a punch knocks a badly damaged fighter out, and scores', async () => {
  const { runner, me, other, pose } = await duel('player');
  runner.get(Transform2d).set(other, { positionX: pose.positionX - 24, positionY: pose.positionY });
  runner.get(Fighter).set(me, { facing: -1 });
  runner.get(Fighter).set(other, { damage: 150 });
  runner.addRPC(Punch, {});
  runner.step(120);
  assert.deepEqual([...runner.get(Player).score], [1, 0]);
  runner.dispose();
});

// After an edit to the map, this says whether there is a place to hide.
test('a bot finds a player on every stretch of ground', async () => {
  const { columns, tileWidth, tileHeight } = game.data.level;
  const { tiles } = findLayer(game.data.level, 'Ground', 'tiles');
  const isFloor = (cell: number): boolean => tiles[cell] > 0 && tiles[cell - columns] === 0;
  for (const cell of tiles.keys()) {
    if (!isFloor(cell) || isFloor(cell - 1)) continue;
    const { runner, me, pose } = await duel('bot');
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    Object.assign(pose, { positionX: (column + 0.5) * tileWidth, positionY: (row - 0.6) * tileHeight });
    const { damage } = runner.get(Fighter).unsafe;
    for (let tick = 0; tick < 1200 && damage[me] === 0; tick++) runner.step();
    assert.notEqual(damage[me], 0, `No bot came to column ${column}, row ${row}`);
    runner.dispose();
  }
});

// A failure names the tick, system, entity and field that came out differently.
test('every tick gives the same result when it is run again', async () => {
  await syncTest({ game, players: 2, ticks: 600 });
});

// Real clients and the relay's real logic, on virtual time. A failure names the seed that repeats it.
test('players and bots stay in step through lag, drops and refreshes', async () => {
  await simulateMatch({ game, room: relay.room, seed: 1, players: 3, seconds: 20 });
});
