import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, ReplayInputProvider, ReplayRecorder, verifyReplay } from 'retick';
import type { RoomHooks } from 'retick/server';
import { simulateMatch, syncTest } from 'retick/testing';
import { game, RoundStart, Tally } from './game/game.js';
import { DEADLINE_TICK, resumedAt } from './game/resumed.js';
import { forSeeds, scenario } from './scenario.js';

const resumed = await resumedAt(312);

test('a snapshot restored in setup goes on from its tick, and so do its replay and the sync test', async () => {
  const runner = await ECSRunner.create(resumed);
  const recorder = new ReplayRecorder(runner);
  assert.deepEqual([runner.Simulation.tick, runner.Simulation.verifiedTick], [312, 312]);
  runner.step(DEADLINE_TICK - 312);
  assert.equal(runner.get(Tally).noise, 1);

  const verdict = await verifyReplay(recorder.bytes(), resumed);
  assert.deepEqual([verdict.ok, verdict.tick], [true, DEADLINE_TICK]);
  const provider = new ReplayInputProvider(recorder.bytes());
  const viewer = await ECSRunner.create({ ...resumed, inputProvider: provider });
  provider.seek(DEADLINE_TICK);
  provider.seek(0);
  assert.deepEqual([viewer.Simulation.tick, viewer.get(Tally).noise], [312, 0]);
  assert.equal((await syncTest({ game: resumed, ticks: 40 })).ticks, 40);
});

for (const room of [{}, { readyBarrier: true, minPlayers: 2 }]) {
  test(`so does a room${room.readyBarrier ? ' with a lobby' : ''}, with what its hooks emitted before the start`, () => {
    const startTicks: number[] = [];
    const hooks: RoomHooks = {
      onRoomCreated: (ctx) => ctx.emitServerEvent(RoundStart, { round: 1 }),
      onMatchStart: (ctx) => startTicks.push(ctx.tick),
    };
    return scenario({ game: resumed, hooks, room }, async (match) => {
      const first = await match.join();
      assert.equal(first.connection.state, room.readyBarrier ? 'lobby' : 'connected');
      const clients = [first, await match.join(), await match.join({ spectator: true })];
      await match.run(2500);
      assert.deepEqual(startTicks, [312]);
      assert.ok(match.sealedTick > DEADLINE_TICK && match.sealedTick < 312 + 200);
      for (const { runner } of clients) {
        const { noise, rounds, joins } = runner.get(Tally);
        assert.deepEqual({ noise, rounds, joins }, { noise: 1, rounds: 1, joins: 1 + 2 });
      }
    });
  });
}

test('it survives every fault', () =>
  forSeeds(4, (seed) => simulateMatch({ game: resumed, seed, seconds: 15, secondsBetweenFaults: 2 })));

test('a client that misses the start carries on from the same tick', () =>
  scenario({ game: resumed }, async (match) => {
    const client = await match.join();
    await match.runUntil(() => match.sealedTick > 0);
    client.drop(500);
    await match.run(2000);
    assert.equal(client.runner.get(Tally).noise, 1);
  }));

test('a client whose setup leaves another tick is told so', () =>
  scenario({ game: resumed }, async (match) => {
    await match.join();
    await match.run(200);
    await assert.rejects(match.join({ game }), {
      reason: 'ConfigMismatch',
      message: /leaves tick 0, but the match began on tick 312/,
    });
  }));
