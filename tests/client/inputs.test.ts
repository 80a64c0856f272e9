import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RefusedInput } from 'retick/client';
import type { PlayerScript, VirtualClient } from 'retick/testing';
import { countingTaps, holdRight, idle, Move, Tally, Tap, Tapped, Walker } from './game/game.js';
import { lagOf, mean, reportOf, scenario, typeOf } from './scenario.js';

/** Sends what an altered client might, past the provider's own bookkeeping. */
function forge(
  client: VirtualClient,
  seq: number,
  tick: number,
  inputName: string,
  payloadBytes: number,
): void {
  const input = { seq, tick, type: typeOf(inputName), payload: new Uint8Array(payloadBytes) };
  client.provider.client.send({ type: 'Inputs', inputs: [input] });
}

test('no input is lost at a 500 ms round trip, in latency spikes, or while the delay adapts', async () => {
  const { inputs, counter } = countingTaps(1);
  const delays = new Set<number>();
  let walker: Walker | undefined;
  await scenario({}, async (match) => {
    const other = await match.join({ inputs: idle });
    const client = await match.join({ inputs, roundTripMs: 500 });
    for (const roundTripMs of [500, 20, 900, 20, 500]) {
      client.setRoundTrip(roundTripMs);
      client.addLatency(400, 700);
      for (let step = 0; step < 20; step++) {
        await match.run(500);
        delays.add(client.provider.inputDelay);
      }
    }
    const { sent } = counter;
    walker = other.runner.get(Walker);
    await match.run(1500);
    assert.ok(sent > 2500 && walker.lastTap[1] >= sent);
    assert.deepEqual([walker.taps[1], walker.outOfOrder[1]], [walker.lastTap[1], 0]);
    assert.ok(client.provider.stats.movedInputs > 0);
  });
  assert.ok(delays.size > 4, `delays: ${[...delays].join()}`);
});

test('on a steady link inputs land on the tick that the delay promises', async () => {
  for (const inputDelay of [0, 2, 7]) {
    const inputs: PlayerScript = (tick, addRPC) => tick > 150 && addRPC(Tap, { count: tick });
    await scenario({ inputs, inputDelay }, async (match) => {
      await match.join();
      await match.run(5000);
      const taps = match.log.filter(({ type }) => type === typeOf('Tap'));
      const delays = taps.map(
        ({ tick, payload }) => tick - new DataView(payload.slice().buffer).getUint32(0, true),
      );
      assert.deepEqual([...new Set(delays)], [inputDelay]);
    });
  }
});

test('inputs beyond the limit of a tick spill in order, and their sender predicts where', () => {
  let count = 0;
  const inputs: PlayerScript = (tick, addRPC) => {
    for (let index = 0; tick === 200 && index < 30; index++) addRPC(Tap, { count: ++count });
  };
  return scenario({ inputs }, async (match) => {
    const { runner } = await match.join();
    await match.run(3000);
    const { rollbacks } = runner.Simulation.stats;
    await match.run(1000);
    assert.deepEqual([runner.get(Walker).taps[0], runner.get(Walker).outOfOrder[0]], [30, 0]);
    assert.equal(
      new Set(match.log.filter(({ type }) => type === typeOf('Tap')).map(({ tick }) => tick)).size,
      4,
    );
    assert.equal(runner.Simulation.stats.rollbacks, rollbacks);
  });
});

test('an input that is held up stays in the prediction until it lands', () =>
  scenario({ inputs: (tick, addRPC) => tick === 100 && addRPC(Tap, { count: 1 }) }, async (match) => {
    const client = await match.join();
    const { taps } = client.runner.get(Walker);
    await match.runUntil(() => client.runner.Simulation.tick >= 98);
    client.stall(400, 'up');
    await match.runUntil(() => taps[0] === 1);
    for (let frame = 0; frame < 60; frame++) {
      await match.run(16);
      assert.equal(taps[0], 1);
    }
    assert.equal(client.provider.stats.movedInputs, 1);
  }));

test('NaN in an input becomes 0 everywhere, the sender included', () => {
  const inputs: PlayerScript = (_tick, addRPC) => {
    addRPC(Move, { x: NaN, y: Infinity });
    addRPC(Tap, { power: NaN });
  };
  return scenario({ inputs }, async (match) => {
    const clients = [await match.join(), await match.join()];
    for (let frame = 0; frame < 60; frame++) {
      await match.run(16);
      for (const { runner } of clients)
        assert.ok([...runner.get(Walker).x, ...runner.get(Walker).y].every((at) => at === 0));
    }
    assert.ok(clients[0].runner.get(Walker).taps[1] > 30);
  });
});

test('a game may reuse its input object', () => {
  const tap = { count: 0, power: 0 };
  const inputs: PlayerScript = (_tick, addRPC) => {
    tap.count++;
    tap.power = 0;
    addRPC(Tap, tap);
    tap.power = 99;
  };
  return scenario({}, async (match) => {
    const { runner } = await match.join({ inputs });
    await match.join();
    await match.run(2000);
    const { y, taps, outOfOrder } = runner.get(Walker);
    assert.deepEqual([y[0], outOfOrder[0], taps[0] > 100], [0, 0, true]);
  });
});

test('a server event from a client is refused', () =>
  scenario({ inputs: idle }, async (match) => {
    const [honest, forger] = [await match.join(), await match.join()];
    const refusals: string[] = [];
    forger.provider.client.onMessageSeen.subscribe(
      (seen) => seen.type === 'InputRefused' && refusals.push(seen.reason),
    );
    forge(forger, 1, match.sealedTick + 10, 'RoundStart', 1);
    await match.run(1000);
    assert.deepEqual([refusals, honest.runner.get(Tally).rounds], [['ServerOnly'], 0]);
  }));

test('an input stamped with tick 0 is moved, and one stamped 2^32 - 1 is refused', async () => {
  const report = await reportOf({ inputs: idle, throwOnFailure: false }, async (match) => {
    const [honest, forger] = [await match.join(), await match.join()];
    await match.run(1000);
    const { sealedTick } = match;
    forge(forger, 1, 0, 'Tap', 8);
    forge(forger, 2, 2 ** 32 - 1, 'Tap', 8);
    await match.run(1000);
    const taps = match.log.filter(({ type }) => type === typeOf('Tap'));
    assert.deepEqual(
      taps.map(({ seq, tick }) => [seq, tick > sealedTick]),
      [[1, true]],
    );
    assert.ok(honest.runner.Simulation.stats.lastRollbackDepth < 16);
  });
  assert.deepEqual(report.problems, ['client 1: 1 inputs are in the log twice, or were never made']);
});

test("an input that a hook refuses is taken back from its sender's prediction", () => {
  const inputs: PlayerScript = (tick, addRPC) => tick === 100 && addRPC(Tap, { count: 1 });
  return scenario({ inputs, inputDelay: 0, hooks: { onInput: () => false } }, async (match) => {
    const { runner, provider } = await match.join();
    const heard: unknown[] = [];
    const refusals: RefusedInput[] = [];
    provider.onInputRefused.subscribe((refusal) => refusals.push(refusal));
    for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const) {
      runner.get(Tapped)[stream].subscribe(({ tick }) => heard.push(`${stream} ${tick}`));
    }
    await match.run(3000);
    assert.deepEqual(heard, ['Predicted 100', 'Cancelled 100']);
    assert.deepEqual(refusals, [{ type: typeOf('Tap'), seq: 1, reason: 'Hook' }]);
    assert.equal(runner.get(Walker).taps[0], 0);
  });
});

test('a held value that a hook refused counts once the hook allows it', () =>
  scenario({ inputs: holdRight, hooks: { onInput: (room) => room.tick > 120 } }, async (match) => {
    const { runner, provider } = await match.join();
    await match.run(3000);
    assert.equal(runner.get(Walker).heldX[0], 1);
    assert.ok(provider.stats.refusedInputs <= 4, 'it does not ask again on every tick');
  }));

test('a held input is sent once, and correct predictions cause no rollback', () =>
  scenario({ inputs: holdRight }, async (match) => {
    const clients = [await match.join(), await match.join(), await match.join()];
    const rollbacks = (): number[] => clients.map(({ runner }) => runner.Simulation.stats.rollbacks);
    await match.run(1000);
    const before = rollbacks();
    await match.run(5000);
    assert.deepEqual(rollbacks(), before);
    assert.equal(match.log.filter(({ type }) => type === typeOf('Move')).length, 3);
  }));

test('the verified tick lags no more in a quiet room than in a busy one', async () => {
  const lags: number[][] = [];
  for (const inputs of [idle, countingTaps(1).inputs]) {
    await scenario({ inputs, jitterMs: 0 }, async (match) => {
      const [{ runner }] = [await match.join(), await match.join()];
      const seen: number[] = [];
      lags.push(seen);
      await match.run(1000);
      while (seen.push(lagOf(runner, match)) < 200) await match.run(10);
    });
  }
  const [quiet, busy] = lags;
  assert.ok(mean(quiet) <= mean(busy) && Math.max(...quiet) <= 4);
});

/** Each player turns every quarter of a second, on ticks of its own. */
const turning: PlayerScript = (tick, addRPC, { index, random }) => {
  if ((tick + index * 4) % 15 === 0) addRPC(Move, { x: random() * 2 - 1, y: random() * 2 - 1 });
};

test('four players who turn four times a second at 100 ms roll back on at most 25% of frames', async (t) => {
  const { activity } = await reportOf({ inputs: turning, inputDelay: 2, roundTripMs: 100 }, async (match) => {
    const clients = [await match.join(), await match.join(), await match.join(), await match.join()];
    await match.run(30_000);
    const shares = clients.map(({ page: { totals } }) => totals.rollbackFrames / totals.frames);
    t.diagnostic(`${(mean(shares) * 100).toFixed(1)}% of frames rolled back`);
    assert.ok(Math.max(...shares) <= 0.25 && Math.min(...shares) > 0.1, shares.join());
  });
  assert.ok(activity.cancelledSignals > 0);
});

for (const datagrams of [false, true]) {
  test(`one of eight such players receives at most 65 messages and 3 KB a second ${datagrams ? 'on datagrams' : 'on the socket'}`, (t) =>
    scenario({ inputs: turning, roundTripMs: 100, datagrams }, async (match) => {
      for (let index = 0; index < 8; index++) await match.join();
      await match.run(1000);
      const before = match.clients.map(({ connection }) => connection.stats);
      await match.run(30_000);
      const most = (key: 'messagesReceived' | 'bytesReceived'): number =>
        Math.max(
          ...match.clients.map(({ connection, index }) => connection.stats[key] - before[index][key]),
        ) / 30;
      t.diagnostic(
        `${most('messagesReceived').toFixed(1)} messages and ${most('bytesReceived').toFixed(0)} bytes a second`,
      );
      assert.ok(most('messagesReceived') <= 65 && most('bytesReceived') <= 3000);
    }));
}
