import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { rootDir } from '../../scripts/lib/project.js';
import { Tally, Walker } from '../client/game/game.js';
import { Player } from './support/player.js';
import { type RelayProcess, startRedis, startRelay } from './support/processes.js';
import { freePort, until } from './support/sockets.js';

const MAX_PAUSE_MS = 5000;

async function hostOf(relays: readonly RelayProcess[]): Promise<RelayProcess> {
  for (const relay of relays) {
    if (((await (await fetch(`${relay.httpUrl}/dev/rooms`)).json()) as unknown[]).length > 0) return relay;
  }
  return assert.fail('No relay has the room');
}

test('a match outlives a killed relay, a restart of Redis and a drained relay', async (t) => {
  const redisPort = await freePort();
  const redis = await startRedis(t, redisPort);
  const schemaPath = join(rootDir, 'tests/client/game/ecs.yaml');
  const flags = [
    '--schema',
    schemaPath,
    '--redis',
    `redis://127.0.0.1:${redisPort}`,
    '--dev',
    '--queues',
    'trio:3-3',
  ];
  let relays = await Promise.all([1, 2, 3].map(() => startRelay(t, flags)));
  const players = await Promise.all(
    relays.map(({ url }) => Player.join(t, { serverUrl: url, quickPlay: { mode: 'trio' } })),
  );

  const playOn = async (after: string, ticks: number): Promise<void> => {
    const target = Math.max(...players.map((player) => player.tick)) + ticks;
    await until(`all reach tick ${target} after ${after}`, () =>
      players.every((player) => player.tick >= target),
    );
    const pauseMs = Math.round(Math.max(...players.map((player) => player.longestPauseMs)));
    t.diagnostic(`Longest pause after ${after}: ${pauseMs} ms`);
    assert.ok(pauseMs < MAX_PAUSE_MS, `The match paused for ${pauseMs} ms after ${after}`);
    for (const player of players) player.longestPauseMs = 0;
  };
  const stopHost = async (signal: NodeJS.Signals): Promise<number | null> => {
    const host = await hostOf(relays);
    relays = relays.filter((relay) => relay !== host);
    return host.service.stop(signal);
  };

  await playOn('the start', 200);
  await stopHost('SIGKILL');
  await playOn('a kill', 60);
  await redis.stop('SIGKILL');
  await playOn('Redis went down', 120);
  await startRedis(t, redisPort);
  await playOn('Redis came back empty', 180);
  assert.equal(await stopHost('SIGTERM'), 0);
  await playOn('a drain', 60);

  for (const player of players) player.tapping = false;
  players.push(
    await Player.join(t, { serverUrl: relays[0].url, room: players[0].connection.room, spectator: true }),
  );
  players[3].tapping = false;
  await playOn('a spectator came', 90);
  for (const player of players) {
    for (const [tick, hash] of player.hashes)
      assert.equal(hash, players[0].hashes.get(tick) ?? hash, `Tick ${tick}`);
  }
  const [{ taps, outOfOrder }, { joins, leaves }] = [
    players[3].runner.get(Walker),
    players[3].runner.get(Tally),
  ];
  assert.deepEqual([joins, leaves], [3, 0]);
  for (const { connection, taps: sent } of players.slice(0, 3)) {
    assert.deepEqual([taps[connection.playerSlot], outOfOrder[connection.playerSlot]], [sent, 0]);
  }
  assert.match(relays[0].service.lines.join('\n'), /"room resumed".*"epoch":3/);
});
