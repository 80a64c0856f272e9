/** Thin links, large worlds, full rooms and slow machines. The kit's own checks run after each script. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import type { Pace } from 'retick/client';
import {
  type MatchOptions,
  type PlayerScript,
  simulateMatch,
  type VirtualClient,
  type VirtualMatch,
} from 'retick/testing';
import { countDroppedTicks, holdDig, quarryOf } from './quarry/game.js';
import { Blast, Miner } from './quarry/gen/core.js';

type Script = (match: VirtualMatch) => Promise<void>;

const idle: PlayerScript = () => undefined;

function play(
  rocks: number,
  options: Partial<MatchOptions>,
  script: Script,
): ReturnType<typeof simulateMatch> {
  const usual = { roundTripMs: 40, jitterMs: 5, inputs: holdDig, desyncEvidence: false };
  return simulateMatch({ game: quarryOf(rocks), ...usual, ...options, script });
}

function checkpointBytesOf(match: VirtualMatch): number {
  return match.relay.room?.checkpoint?.packed.length ?? 0;
}

/** Every figure that `connection.transfer` shows from now on. */
function watchTransfer(
  match: VirtualMatch,
  client: VirtualClient,
): NonNullable<VirtualClient['connection']['transfer']>[] {
  const seen: ReturnType<typeof watchTransfer> = [];
  const look = (): void => {
    if (client.connection.transfer) seen.push({ ...client.connection.transfer });
    match.after(50, look);
  };
  look();
  return seen;
}

/** Has one player on a perfect link give the room a checkpoint, after which the next is far off. */
async function agreeOnCheckpoint(match: VirtualMatch): Promise<number> {
  await match.join({ inputs: idle });
  await match.runUntil(() => checkpointBytesOf(match) > 0);
  return checkpointBytesOf(match);
}

for (const datagrams of [false, true]) {
  describe(datagrams ? 'with datagrams' : 'on the socket alone', () => {
    for (const [rocks, uplinkKbps] of [
      [100_000, 5000],
      [100_000, 1000],
      [10_000, 1000],
    ]) {
      test(`a held key is never dropped while ${rocks} entities are uploaded at ${uplinkKbps} kbit/s`, async () => {
        const { activity } = await play(rocks, { datagrams, uplinkKbps }, async (match) => {
          const clients = [await match.join(), await match.join()];
          const uploads = clients.map((client) => watchTransfer(match, client));
          await match.run(1000);
          const droppedTicks = countDroppedTicks(clients[0].runner);
          await match.runUntil(() => checkpointBytesOf(match) > 0);
          await match.run(2000);
          assert.ok(checkpointBytesOf(match) > 14 * rocks);
          assert.deepEqual(droppedTicks, [0, 0]);
          assert.ok(uploads.flat().some(({ direction, doneBytes }) => direction === 'up' && doneBytes > 0));
        });
        assert.equal(activity.reconnects, 0);
      });
    }

    test('joining 100,000 entities at 1 Mbit/s takes at most 1.25 times the transfer, and shows its progress', (t) =>
      play(100_000, { datagrams }, async (match) => {
        const bytes = await agreeOnCheckpoint(match);
        const joiner = match.addClient({ downlinkKbps: 1000 });
        const progress = watchTransfer(match, joiner);
        const joinMs = await match.runUntil(() => joiner.page.runner !== undefined);
        const transferMs = (bytes * 8) / 1000;
        t.diagnostic(
          `${bytes} bytes in ${joinMs} ms, ${(joinMs / transferMs).toFixed(3)} times the transfer`,
        );
        assert.ok(joinMs > transferMs && joinMs <= 1.25 * transferMs, `${joinMs} ms for ${transferMs}`);
        assert.equal(joiner.connection.stats.reconnects, 0);

        const done = progress
          .filter(({ totalBytes }) => totalBytes === bytes)
          .map(({ doneBytes }) => doneBytes);
        assert.ok(progress.every(({ direction }) => direction === 'down'));
        assert.deepEqual(
          done,
          done.toSorted((a, b) => a - b),
        );
        assert.ok(new Set(done).size > 100 && done[0] < 0.05 * bytes && done[done.length - 1] > 0.95 * bytes);
        assert.equal(joiner.connection.transfer, undefined);
      }).then(() => undefined));
  });
}

for (const silent of [false, true]) {
  test(`a download that breaks${silent ? ' silently' : ''} goes on from where it was`, async () => {
    await play(50_000, {}, async (match) => {
      const bytes = await agreeOnCheckpoint(match);
      const joiner = match.addClient({ downlinkKbps: 500 });
      const { connection } = joiner;
      await match.runUntil(() => (connection.transfer?.doneBytes ?? 0) > 0.6 * bytes);
      joiner.drop(500, { silent });
      await match.runUntil(() => joiner.page.runner !== undefined);
      assert.ok(
        connection.stats.bytesReceived < 1.1 * bytes,
        `${connection.stats.bytesReceived} bytes for ${bytes}`,
      );
    });
  });
}

describe('a state of 9.6 MB, over checkpointBytes,', () => {
  const ROCKS = 680_000;
  const room = { checkpointIntervalTicks: 60, hashIntervalTicks: 10 };

  test('is not uploaded, and a client that diverges is repaired all the same', async () => {
    await play(ROCKS, { room: { ...room, checkpointIntervalTicks: 120 } }, async (match) => {
      const clients = [await match.join(), await match.join(), await match.join()];
      assert.ok(clients[0].runner.Simulation.exportState().length > 9.6e6);
      await match.run(2500);
      clients[2].diverge();
      await match.runUntil(() => !clients[2].page.awaitsRepair, 5000);
      for (const { connection } of clients) assert.ok(connection.stats.bytesSent < 100_000);
    });
  });

  test('has a client that keeps diverging told why it cannot be repaired', async () => {
    // The limit is lowered to the same end, since this client loads its state again and again.
    const options = { room, limits: { checkpointBytes: 100_000 }, throwOnFailure: false };
    const { problems } = await play(10_000, options, async (match) => {
      const clients = [await match.join(), await match.join(), await match.join()];
      const { runner, connection } = clients[2];
      runner.Simulation.observe({
        beforeSystem: (_name, tick) => void (tick === 100 && runner.get(Miner).blasts[7]++),
      });
      await match.runUntil(() => connection.state === 'closed');
      assert.equal(connection.error?.reason, 'Desynced');
      assert.match(connection.error.message, /checkpointBytes/);
    });
    assert.deepEqual(
      problems.filter((problem) => !problem.startsWith('client 2')),
      [],
    );
  });
});

for (const [tickMs, pace] of [
  [5, 'limited'],
  [15, 'limited'],
  [18, 'behind'],
] as const) {
  test(`a machine that needs ${tickMs} ms for a tick has no frame over 100 ms, and says that it is ${pace}`, async (t) => {
    const { longestFrameMs } = await play(0, { inputs: undefined, roundTripMs: 200 }, async (match) => {
      for (let count = 0; count < 3; count++) await match.join();
      const slow = await match.join({ tickMs, inputs: holdDig });
      const { provider, runner } = slow;
      const told: Pace[] = [];
      provider.onPaceChange.subscribe((news) => told.push(news));
      await match.run(2000);
      await match.runUntil(() => !provider.catchingUp);
      await match.run(1000);
      const { totals } = slow.page;
      const framesBefore = totals.frames;
      const droppedTicks = countDroppedTicks(match.clients[0].runner, [3]);
      let worstLag = 0;
      for (let step = 0; step < 300; step++) {
        await match.run(100);
        worstLag = Math.max(worstLag, match.sealedTick - runner.Simulation.verifiedTick);
      }
      t.diagnostic(
        `${((totals.frames - framesBefore) / 30).toFixed(1)} frames a second, at most ${worstLag} ticks behind`,
      );
      assert.deepEqual([told, provider.pace], [[pace], pace]);
      assert.ok(Math.abs(provider.stats.tickMs - tickMs) < 0.1);
      assert.deepEqual(droppedTicks, [0]);
      if (pace === 'limited') assert.ok(worstLag < 30, `${worstLag} ticks behind`);
    });
    t.diagnostic(`the longest frame took ${longestFrameMs.toFixed(0)} ms`);
    assert.ok(longestFrameMs <= 100, `a frame took ${longestFrameMs} ms`);
  });
}

for (const datagrams of [false, true]) {
  test(`of 20 inputs a tick ${datagrams ? 'on datagrams' : 'on the socket'}, the excess is refused locally`, async () => {
    let count = 0;
    const inputs: PlayerScript = (_tick, addRPC) => {
      for (let blast = 0; blast < 20; blast++) addRPC(Blast, { count: ++count });
    };
    let landed = (): number => 0;
    const { activity } = await play(0, { datagrams }, async (match) => {
      const { runner } = await match.join({ inputs: idle });
      const { connection } = await match.join({ inputs });
      landed = () => runner.get(Miner).blasts[1];
      await match.run(25_000);
      assert.deepEqual([connection.state, connection.stats.reconnects], ['connected', 0]);
    });
    assert.equal(landed() + activity.excessInputs, count);
    assert.ok(landed() > 7 * 60 * 25, `${landed()} landed`);
  });
}
