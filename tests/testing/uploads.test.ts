/** Who uploads a checkpoint, how often, and what a broken upload costs. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulateMatch, type VirtualClient, type VirtualMatch } from 'retick/testing';
import { holdDig, quarryOf } from './quarry/game.js';

const usual = { roundTripMs: 40, jitterMs: 5, inputs: holdDig, desyncEvidence: false };

/** Runs until the room has its next checkpoint, and gives that one's size. */
async function nextCheckpoint(match: VirtualMatch, limitMs = 120_000): Promise<number> {
  const before = match.relay.room?.checkpoint;
  await match.runUntil(() => match.relay.room?.checkpoint !== before, limitMs);
  return match.relay.room?.checkpoint?.packed.length ?? 0;
}

function isUploading({ connection }: VirtualClient): boolean {
  return connection.transfer?.direction === 'up';
}

test('an upload that breaks goes on from where it was', async () => {
  await simulateMatch({
    ...usual,
    game: quarryOf(20_000),
    async script(match) {
      const client = await match.join({ uplinkKbps: 300 });
      const { connection } = client;
      await match.runUntil(() => (connection.transfer?.doneBytes ?? 0) > 150_000);
      client.drop(500);
      const bytes = await nextCheckpoint(match);
      assert.equal(connection.stats.reconnects, 1);
      assert.ok(
        connection.stats.bytesSent < 1.15 * bytes,
        `${connection.stats.bytesSent} bytes for ${bytes}`,
      );
    },
  });
});

test('checkpoints fill at most a quarter of a thin link', async () => {
  await simulateMatch({
    ...usual,
    game: quarryOf(10_000),
    async script(match) {
      const uplinkKbps = 150;
      const client = await match.join({ uplinkKbps });
      const bytes = await nextCheckpoint(match);
      const receiptMs = await match.runUntil(() => !isUploading(client));
      const restMs = receiptMs + (await match.runUntil(() => isUploading(client), 120_000));
      assert.ok(restMs >= (3 * bytes * 8) / uplinkKbps, `a rest of ${restMs} ms after ${bytes} bytes`);
    },
  });
});

test('an upload that trickles is overtaken by a quicker link', async () => {
  await simulateMatch({
    ...usual,
    game: quarryOf(20_000),
    async script(match) {
      const clients = [await match.join({ uplinkKbps: 40 }), await match.join({ uplinkKbps: 40 })];
      const quick = await match.join();
      await match.runUntil(() => clients.some(isUploading));
      const bytes = await nextCheckpoint(match, 45_000);
      assert.ok(quick.connection.stats.bytesSent > bytes);
      await match.run(2000);
      assert.ok(!clients.some(isUploading));
    },
  });
});
