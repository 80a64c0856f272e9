import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { ECSRunner } from 'retick';
import {
  FAULTS,
  MatchFailure,
  type MatchOptions,
  type MatchReport,
  simulateMatch,
  type VirtualClient,
  type VirtualMatch,
} from 'retick/testing';

import { countingTaps, game, holdRight, idle, Tapped } from '../client/game/game.js';
import * as scouts from '../referee/game/game.js';
import { Beat, Match } from '../referee/game/gen/core.js';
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
  assert.equal(Object.keys(report.faults).length, FAULTS.length - 6);
  for (const [name, count] of Object.entries(report.activity))
    assert.ok(count > 0 || ['repairs', 'reloads', 'excessInputs'].includes(name), name);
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
        const stream = provider.client.inputs as unknown as { add(type: number, payload: Uint8Array): void };
        const add = stream.add.bind(stream);
        stream.add = (type, payload) => {
          stream.add = add;
          for (let copy = 0; copy < copies; copy++) add(type, payload);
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
      client.provider.client.inputs.held.resendAll = () => undefined;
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

test("a signal's entity may have died by the time that it is verified", async () => {
  await simulateMatch({ game: scouts, players: 2, seconds: 5, faults: [] });
});

test('it notices a client that never catches up', async () => {
  const report = await sabotaged(({ provider }) => (provider.update = () => undefined));
  assert.match(report.problems.join(), /client 1 is stuck at tick/);
});

test('a tick takes its time on a slow machine, which does nothing else meanwhile', async () => {
  const report = await simulateMatch({
    game,
    inputs: idle,
    async script(match) {
      const client = await match.join({ tickMs: 5 });
      const { clock } = client.connection.session.context;
      const { Simulation } = client.runner;
      let [tickEndMs, worldMs, calls] = [0, 0, 0];
      Simulation.observe({ afterTick: () => ([tickEndMs, worldMs] = [clock.now(), match.timeMs]) });
      const look = (): void => {
        calls++;
        assert.ok(
          match.timeMs >= worldMs + 5 && clock.now() >= tickEndMs,
          `a timer ran ${match.timeMs - worldMs} ms into a tick`,
        );
        timer = clock.schedule(look, 1);
      };
      await match.run(500);
      let timer = clock.schedule(look, 1);
      await match.run(1000);
      timer.cancel();
      assert.ok(calls > 600 && calls < 800, `${calls} timers ran`);
    },
  });
  assert.ok(report.longestFrameMs >= 5);
});

test('a client that diverges on purpose is no failure once it is repaired', async () => {
  const report = await sabotaged((client) => client.diverge());
  assert.deepEqual([report.problems, report.faults], [[], { divergences: 1 }]);
  const planned = await simulateMatch({ game, faults: [], seconds: 5, divergences: 1 });
  assert.equal(planned.activity.repairs, 1);
});

test('it notices a client that diverges on purpose and is not repaired', async () => {
  const room = { hashIntervalTicks: 0, checkpointIntervalTicks: 100_000 };
  const report = await sabotaged((client) => client.diverge(), { room });
  assert.deepEqual(report.problems, ['client 1 diverged on purpose, and was never repaired']);
});

test('replicas play through every fault, alone or beside clients that simulate', async () => {
  const options = { game: scouts, players: 3, seconds: 15, secondsBetweenFaults: 2 };
  const report = await simulateMatch({ ...options, replicas: 3 });
  assert.ok(report.activity.verifiedTicks > 1000 && report.activity.rollbacks === 0);
  assert.deepEqual(await simulateMatch({ ...options, replicas: 3 }), report);
  await simulateMatch({ ...options, replicas: 1, room: { replicasOnly: false } });
});

test('it notices a replica that shows a wrong value, or a signal that it was not sent', async () => {
  const spoilt = (spoil: (runner: ECSRunner) => void): Promise<MatchReport> =>
    simulateMatch({
      game: scouts,
      referee: true,
      throwOnFailure: false,
      async script(match) {
        const { runner } = await match.join({ replica: true });
        await match.run(500);
        spoil(runner);
        await match.run(500);
      },
    });
  const wrong = await spoilt((runner) => runner.get(Match).noise++);
  assert.match(wrong.problems.join(), /^client 0: tick \d+ is not what its slot sees of the offline replay$/);
  const loud = await spoilt((runner) => runner.get(Beat).announce(runner.Simulation.tick, { count: 99 }));
  assert.deepEqual([loud.signalFaults, loud.desyncs], [1, 0]);
});

test('bad options are refused with their cause', async () => {
  const cases: [object, RegExp][] = [
    [{ seed: 0.5 }, /seed must be a whole number/],
    [{ players: 9 }, /players must be from 1 to maxPlayers \(8\)/],
    [{ seconds: NaN }, /seconds must be above 0/],
    [{ faults: ['stall'] }, /there is no fault "stall"; there are stalls, /],
    [{ script: (match: VirtualMatch) => match.run(NaN) }, /A duration in milliseconds must be/],
    [{ loss: 5 }, /loss must be from 0 to 1/],
    [{ uplinkKbps: [100, Infinity] }, /uplinkKbps must be/],
    [{ tickMs: -1 }, /tickMs must be/],
    [{ replicas: 5 }, /replicas must be from 0 to players \(4\)/],
    [
      { script: (match: VirtualMatch) => match.join({ replica: true }) },
      /needs a match with `referee: true`/,
    ],
    [{ frameRate: 0 }, /frameRate must be/],
    [{ roundTripMs: [50, NaN] }, /roundTripMs must be/],
  ];
  for (const [options, message] of cases) await assert.rejects(simulateMatch({ game, ...options }), message);
});
