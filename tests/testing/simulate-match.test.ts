import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  FAULTS,
  MatchFailure,
  type MatchOptions,
  type MatchReport,
  simulateMatch,
  type VirtualClient,
  type VirtualMatch,
} from 'retick/testing';

import { countingTaps, game, holdRight, Tapped } from '../client/game/game.js';
import leaky from './leaky-game.js';

/** Plays two clients for a second, lets `sabotage` break the second one, and plays on. */
function sabotaged(
  sabotage: (client: VirtualClient) => void,
  options: Partial<MatchOptions> = {},
): Promise<MatchReport> {
  return simulateMatch({
    game,
    throwOnFailure: false,
    ...options,
    async script(match) {
      await match.join();
      const client = await match.join();
      await match.run(1000);
      sabotage(client);
      await match.run(3000);
    },
  });
}

test('a match with every fault passes, and its seed repeats it exactly', async () => {
  const options = { game, players: 6, spectators: 1, secondsBetweenFaults: 2, seed: 7 };
  const report = await simulateMatch(options);
  assert.deepEqual(report.problems, []);
  assert.equal(Object.keys(report.faults).length, FAULTS.length - 2);
  for (const [name, count] of Object.entries(report.activity))
    assert.ok(count > 0 || name === 'repairs' || name === 'reloads', name);
  assert.deepEqual(await simulateMatch(options), report);
  assert.notDeepEqual((await simulateMatch({ ...options, seed: 8 })).timeline, report.timeline);
});

test('a game that keeps state outside the arena fails, and the failure names its seed', async () => {
  await assert.rejects(simulateMatch({ game: leaky, seed: 41, seconds: 3 }), (error: MatchFailure) => {
    assert.ok(error instanceof MatchFailure);
    assert.match(error.message, /^The match with seed 41 failed:\n {2}client 0: tick \d+ has hash/);
    assert.ok((error.report?.desyncs ?? 0) > 0);
    return true;
  });
});

test("an error in a game's own code is reported with the seed too", async () => {
  const inputs = (): never => assert.fail('no gamepad');
  await assert.rejects(simulateMatch({ game, seed: 5, inputs }), { seed: 5, message: /no gamepad/ });
});

test("a system's own error is the cause of the failure, for its stack", async () => {
  const cause = new Error('no floor');
  class FallSystem {
    update(tick: number): void {
      if (tick === 30) throw cause;
    }
  }
  await assert.rejects(simulateMatch({ game: { ...game, systems: [FallSystem] }, players: 1, seconds: 1 }), {
    message: /FallSystem threw on tick 30/,
    cause,
  });
});

test('a game for two gets two players by default', async () => {
  const { timeline } = await simulateMatch({ game, room: { maxPlayers: 2 }, seconds: 1, faults: [] });
  assert.deepEqual(new Set(timeline.join().match(/client \d/g)), new Set(['client 0', 'client 1']));
});

test('it notices an input that is lost, and one that is doubled', async () => {
  for (const [copies, problem] of [
    [0, /1 inputs never reached the log/],
    [2, /1 inputs are in the log twice/],
  ] as const) {
    const report = await sabotaged(
      ({ provider }) => {
        const { own } = provider.client.follower;
        const add = own.add.bind(own);
        own.add = (tick, type, payload) => {
          own.add = add;
          for (let copy = 0; copy < copies; copy++) add(tick, type, payload);
        };
      },
      { inputs: countingTaps(5).inputs },
    );
    assert.equal(report.lostInputs, 1);
    assert.match(report.problems[0], problem);
  }
});

test('it notices a held input that is not sent again', async () => {
  const report = await sabotaged(
    (client) => {
      client.provider.client.follower.held.resendAll = () => undefined;
      client.hide(1000);
    },
    { inputs: holdRight },
  );
  assert.deepEqual(report.problems, [
    'client 1: 1 inputs are still held, but were zeroed and not sent again',
  ]);
});

test('it notices a false alarm', async () => {
  const report = await sabotaged(({ provider: { client } }) => {
    const send = client.send.bind(client);
    client.send = (message) => {
      if (message.type !== 'HashReport') return send(message);
      client.send = send;
      return send({ ...message, hashes: [{ ...message.hashes[0], hash: '0'.repeat(16) }] });
    };
  });
  assert.deepEqual([report.falseAlarms, report.desyncs], [1, 0]);
});

test('it notices a false alarm that a vote raised', async () => {
  const report = await sabotaged(
    ({ provider: { client } }) => {
      const send = client.send.bind(client);
      client.send = (message) => {
        if (message.type !== 'Vote') return send(message);
        client.send = send;
        return send({ ...message, digest: '0'.repeat(64) });
      };
    },
    { room: { checkpointIntervalTicks: 90 } },
  );
  assert.deepEqual([report.falseAlarms, report.desyncs], [1, 0]);
});

test('it notices a signal that the log does not explain', async () => {
  const report = await sabotaged(({ runner }) => runner.get(Tapped).announce(100, { slot: 9, x: 0 }));
  assert.equal(report.signalFaults, 1);
});

test('it notices a client that never catches up', async () => {
  const report = await sabotaged(({ provider }) => (provider.update = () => undefined));
  assert.match(report.problems.join(), /client 1 is stuck at tick/);
});

test('bad options are refused with their cause', async () => {
  const cases: [object, RegExp][] = [
    [{ seed: 0.5 }, /seed must be a whole number/],
    [{ players: 9 }, /players must be from 1 to maxPlayers \(8\)/],
    [{ seconds: NaN }, /seconds must be above 0/],
    [{ faults: ['stall'] }, /there is no fault "stall"; there are stalls, /],
    [{ script: (match: VirtualMatch) => match.run(NaN) }, /A duration in milliseconds must be/],
    [{ frameRate: 0 }, /frameRate must be/],
    [{ roundTripMs: [50, NaN] }, /roundTripMs must be/],
  ];
  for (const [options, message] of cases) await assert.rejects(simulateMatch({ game, ...options }), message);
});
