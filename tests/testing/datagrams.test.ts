/** Play on a lane that loses, garbles and fails. The kit checks after each script that no input was lost. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  type LinkOptions,
  type MatchOptions,
  type PlayerScript,
  simulateMatch,
  type VirtualClient,
  type VirtualMatch,
} from 'retick/testing';
import { delay } from '../../bench/network/loss.js';
import * as scouts from '../referee/game/game.js';
import { countDroppedTicks, holdDig, quarryOf } from './quarry/game.js';
import { Blast } from './quarry/gen/core.js';

const digAndBlast: PlayerScript = (tick, addRPC, player) => {
  holdDig(tick, addRPC, player);
  if (tick % 3 === 0) addRPC(Blast, { count: tick });
};
const usual = { game: quarryOf(0), roundTripMs: 60, jitterMs: 0, inputs: digAndBlast } satisfies MatchOptions;

function runUntilOn(
  path: 'datagrams' | 'websocket',
  match: VirtualMatch,
  client: VirtualClient,
  timeoutMs: number,
): Promise<number> {
  return match.runUntil(() => client.connection.stats.path === path, timeoutMs);
}

test('5% loss delays inputs by at most 1.35 times on datagrams, and by more on the socket', async () => {
  const [clean, lossy, socket] = [
    await delay({ datagrams: true, loss: 0, seconds: 15 }),
    await delay({ datagrams: true, loss: 0.05, seconds: 15 }),
    await delay({ datagrams: false, loss: 0.05, seconds: 15 }),
  ].map(({ value }) => value);
  assert.ok(lossy <= 1.35 * clean && socket > 2 * clean, `${clean}, ${lossy} and ${socket} ms`);
});

test('the share of lost datagrams is reported', async () => {
  await simulateMatch({
    ...usual,
    async script(match) {
      const [clean, lossy] = [await match.join(), await match.join({ loss: 0.1 })];
      await match.run(15_000);
      assert.equal(clean.connection.stats.loss, 0);
      assert.ok(Math.abs(lossy.connection.stats.loss - 0.1) < 0.04, String(lossy.connection.stats.loss));
    },
  });
});

test('repeated and stale datagrams change nothing: the log is the same, entry for entry', async () => {
  const logWith = async (link: LinkOptions): Promise<unknown> => {
    let log;
    await simulateMatch({
      ...usual,
      ...link,
      async script(match) {
        const clients = [await match.join(), await match.join()];
        await match.run(10_000);
        for (const { connection } of clients) assert.equal(connection.stats.path, 'datagrams');
        log = match.log;
      },
    });
    return log;
  };
  assert.deepEqual(await logWith({ duplication: 1 }), await logWith({}));
});

for (const [name, game] of [
  ['clients that simulate', { game: usual.game }],
  ['replicas', { game: scouts, referee: true }],
] as const) {
  test(`damaged, repeated and overtaken datagrams cost ${name} no input, state or socket`, async () => {
    const { activity } = await simulateMatch({
      ...game,
      damage: 0.15,
      duplication: 0.3,
      reordering: 0.15,
      async script(match) {
        for (let count = 0; count < 3; count++) await match.join({ replica: 'referee' in game });
        await match.run(20_000);
        for (const { link, replica } of match.clients) {
          assert.ok(link.downlink.datagramBytes > 10_000 && link.uplink.datagramBytes > 2000);
          if (replica) assert.deepEqual([replica.stats.snapshots, replica.stats.refusedDeltas], [1, 0]);
        }
      },
    });
    assert.deepEqual([activity.reconnects, activity.reloads, activity.repairs], [0, 0, 0]);
  });
}

const OUTAGES: Record<string, (client: VirtualClient) => void> = {
  'is blocked both ways': (client) => client.blockLane(3000),
  'is blocked towards the relay': (client) => client.blockLane(3000, 'up'),
  'is blocked from the relay': (client) => client.blockLane(3000, 'down'),
  breaks: (client) => client.breakLane(),
};

for (const [name, cut] of Object.entries(OUTAGES)) {
  for (const roundTripMs of [20, 200]) {
    test(`play leaves a lane that ${name} and comes back, and no key is dropped, at ${roundTripMs} ms`, async () => {
      const { activity } = await simulateMatch({
        ...usual,
        roundTripMs,
        async script(match) {
          const [watcher, client] = [await match.join(), await match.join()];
          assert.equal(client.connection.stats.path, 'websocket');
          await match.run(600);
          const droppedTicks = countDroppedTicks(watcher.runner);
          for (let round = 0; round < 3; round++) {
            await runUntilOn('datagrams', match, client, 15_000);
            await match.run(1000 + 70 * round);
            cut(client);
            await runUntilOn('websocket', match, client, 1000);
          }
          await runUntilOn('datagrams', match, client, 15_000);
          assert.deepEqual(droppedTicks, [0, 0]);
        },
      });
      assert.equal(activity.reconnects, 0);
    });
  }
}

test('a client whose datagrams never pass, or that has none, plays on the socket', async () => {
  const { activity } = await simulateMatch({
    ...usual,
    async script(match) {
      const clients = [await match.join({ datagrams: false }), await match.join()];
      clients[1].blockLane(Infinity);
      await match.run(1000);
      const droppedTicks = countDroppedTicks(clients[0].runner);
      await match.run(70_000);
      assert.deepEqual(droppedTicks, [0, 0]);
      for (const { connection } of clients) assert.equal(connection.stats.path, 'websocket');
    },
  });
  assert.equal(activity.reconnects, 0);
});
