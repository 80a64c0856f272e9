import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  computeStateHash,
  createHashReporter,
  type Divergence,
  DivergenceSignal,
  type GameModule,
  HashVerificationSystem,
} from 'retick';
import { simulateMatch, type VirtualClient } from 'retick/testing';
import {
  Bumped,
  countingTaps,
  game,
  gameWith,
  holdRight,
  Walker,
  idle,
  Move,
  Tally,
  Tap,
  Tapped,
} from './game/game.js';
import { forSeeds, lagOf, reportOf, scenario } from './scenario.js';

/** A build whose state goes wrong on one tick. */
function slipsOn(badTick: number): GameModule {
  return gameWith((tick, tally) => (tally.noise += Number(tick === badTick)));
}

function listenForDivergence({ runner }: VirtualClient): Divergence[] {
  const heard: Divergence[] = [];
  runner.get(DivergenceSignal).Verified.subscribe(({ data }) => heard.push(data));
  return heard;
}

test('the minority reloads the agreed state and plays on, and everyone hears of it', async () => {
  const report = await reportOf({ throwOnFailure: false }, async (match) => {
    const faulty = await match.join({ game: slipsOn(100) });
    const clients = [faulty, await match.join(), await match.join(), await match.join({ spectator: true })];
    const heard = clients.map(listenForDivergence);
    await match.run(5000);

    const told = heard.map((events) => events.map(({ slot, local }) => [slot, local]));
    assert.deepEqual(told, [[[0, true]], [[0, false]], [[0, false]], [[0, false]]]);
    assert.deepEqual(
      clients.map(({ provider }) => provider.stats.repairs),
      [1, 0, 0, 0],
    );
    assert.equal(faulty.runner.get(Tally).noise, 0);

    const { rows } = faulty.provider.hashes;
    const red = rows.filter(({ differing }) => differing.length > 0);
    assert.deepEqual(
      red.map(({ tick, hash }) => [tick, hash]),
      [[120, heard[0][0].hash]],
    );
    assert.deepEqual(rows.findLast(({ agreedHash }) => agreedHash)?.agreeing, [0, 1, 2]);
  });
  assert.match(
    report.problems.join('\n'),
    /^client 0: tick 100 has hash \w+, but the offline replay gives \w+$/,
  );
});

test('a spectator whose state differs is repaired, and troubles no player', () =>
  scenario({ throwOnFailure: false, room: { checkpointIntervalTicks: 120 } }, async (match) => {
    const player = await match.join();
    const watcher = await match.join({ spectator: true, game: slipsOn(100) });
    const heard = [player, watcher].map(listenForDivergence);
    await match.run(6000);
    assert.deepEqual(
      heard.map((events) => events.map(({ local }) => local)),
      [[], [true]],
    );
    assert.equal(watcher.runner.get(Tally).noise, 0);
  }));

test('a client that is always wrong never makes an honest majority take its state', async () => {
  const report = await reportOf(
    { throwOnFailure: false, room: { checkpointIntervalTicks: 60 } },
    async (match) => {
      const liar = await match.join({ game: gameWith((_tick, tally) => tally.noise++), roundTripMs: 2 });
      const honest = [await match.join(), await match.join()];
      await match.run(4000);
      honest[0].drop(1500);
      honest[1].stall(1500);
      await match.run(6000);
      honest.push(await match.join());
      await match.run(2000);
      assert.ok(liar.provider.stats.repairs > 2);
      for (const { runner } of honest) assert.equal(runner.get(Tally).noise, 0);
    },
  );
  assert.equal(report.desyncs, 1);
});

test('subscriptions outlive a state transfer, and no event is verified twice', async () => {
  const inputs = countingTaps(1).inputs;
  await scenario({ throwOnFailure: false }, async (match) => {
    await match.join({ inputs: (tick, addRPC) => addRPC(Tap, { count: tick }), inputDelay: 2 });
    await match.join({ inputs: idle });
    const { runner, provider } = await match.join({ game: slipsOn(100), inputs });
    const open = new Set<number>();
    const verifiedTicks: number[] = [];
    let openAtLoad: number[] = [];
    const cancelled = new Set<number>();
    runner.get(Tapped).Predicted.subscribe(({ id }) => open.add(id));
    runner.get(Tapped).Cancelled.subscribe(({ id }) => open.delete(id) && cancelled.add(id));
    runner.get(Tapped).Verified.subscribe(({ id, tick, data }) => {
      open.delete(id);
      if (data.slot === 0 && tick > 90) verifiedTicks.push(tick);
    });
    await match.runUntil(() => {
      if (provider.stats.repairs === 0) openAtLoad = [...open];
      return provider.stats.repairs === 1;
    });
    await match.run(1000);
    assert.ok(openAtLoad.length > 0 && openAtLoad.every((id) => cancelled.has(id)));
    assert.deepEqual(
      verifiedTicks,
      verifiedTicks.map((_tick, index) => 91 + index),
    );
    assert.ok(verifiedTicks.length > 90);
  });
});

test('repairs in the midst of every other fault lose no input and break no signal', async () => {
  let repairs = 0;
  await forSeeds(6, async (seed) => {
    let calls = 0;
    const flaky = gameWith((_tick, tally) => (tally.noise += Number(++calls % 1500 === 0)));
    const options = { seed, seconds: 15, secondsBetweenFaults: 2, throwOnFailure: false };
    const report = await simulateMatch({ game: flaky, ...options });
    const { lostInputs, signalFaults, stuckClients } = report;
    assert.deepEqual(
      [lostInputs, signalFaults, stuckClients],
      [0, 0, 0],
      `${seed}: ${report.problems.join('\n')}`,
    );
    repairs += report.activity.repairs;
  });
  assert.ok(repairs > 10, `${repairs} repairs`);
});

test('two equal signals in one tick both arrive, on every client', () => {
  const inputs: typeof idle = (tick, addRPC) => tick === 100 && [1, 2].forEach(() => addRPC(Tap, {}));
  return scenario({ inputs: idle }, async (match) => {
    const clients = [await match.join({ inputs }), await match.join()];
    const ids = clients.map(({ runner }) => {
      const heard = new Set<number>();
      runner.get(Tapped).Verified.subscribe(({ id }) => heard.add(id));
      return heard;
    });
    await match.run(2500);
    assert.deepEqual(
      ids.map(({ size }) => size),
      [2, 2],
    );
  });
});

test('a rollback to the very tick of a signal cancels it', () => {
  // Walking right from tick 100 hits the wall on tick 109, unless the walker stops on that very tick.
  const inputs: typeof idle = (tick, addRPC) => addRPC(Move, { x: Number(tick >= 100 && tick < 109) });
  return scenario({ inputDelay: 0, jitterMs: 0 }, async (match) => {
    await match.join({ inputs });
    const { runner } = await match.join({ inputs: idle });
    const heard: string[] = [];
    for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const) {
      runner.get(Bumped)[stream].subscribe(({ tick }) => heard.push(`${stream} ${tick}`));
    }
    await match.run(3000);
    assert.deepEqual(heard, ['Predicted 109', 'Cancelled 109']);
  });
});

test('constant mispredictions at 300 ms, with no delay and a hash every tick, raise no alarm', async () => {
  const inputs: typeof idle = (_tick, addRPC, { random }) => addRPC(Move, { x: random() });
  const options = { inputs, inputDelay: 0, roundTripMs: 300, room: { hashIntervalTicks: 1 } };
  const report = await reportOf(options, async (match) => {
    const [first] = [await match.join(), await match.join()];
    await match.runUntil(() => match.sealedTick > 10_000, 200_000);
    assert.ok(first.provider.hashes.rows.filter(({ agreeing }) => agreeing.length === 2).length > 30);
  });
  assert.ok(report.activity.rollbacks > 10_000);
});

test('the hash reporter and the verification system work as a game lists them', async () => {
  const listed = (build: GameModule): GameModule => ({
    ...build,
    systems: [...build.systems, HashVerificationSystem],
    signals: [DivergenceSignal],
  });
  await scenario({ game: listed(game), throwOnFailure: false }, async (match) => {
    const client = await match.join({
      inputs(tick, addRPC, { runner }) {
        const inputProvider = runner.InputProviderInstance;
        createHashReporter(runner, { inputProvider, ReportHashInput: Tap }).drain(tick, addRPC);
      },
    });
    await match.join({ game: listed(slipsOn(100)), inputs: idle });
    const heard = listenForDivergence(client);
    await match.run(4000);
    assert.deepEqual(
      heard.map(({ slot }) => slot),
      [1],
    );
    assert.deepEqual(
      createHashReporter(client.runner).rows.map(({ tick }) => tick),
      [60, 120, 180, 240],
    );
    assert.ok(
      match.log.every(({ type, slot }) => slot === 255 || type > 255),
      'no hash entered the log',
    );
  });
});

test('a system that throws on a verified tick stops its client, which tells the relay and is repaired', async () => {
  const told: unknown[] = [];
  const hooks = {
    onClientFailure: (_room: unknown, { slot }: { slot: number }, failure: object) =>
      told.push({ slot, ...failure }),
  };
  const broken = gameWith((tick) => assert.notEqual(tick, 100, 'out of cheese'));
  const report = await reportOf({ hooks, throwOnFailure: false }, async (match) => {
    const [healthy, failing] = [await match.join(), await match.join({ game: broken, inputs: holdRight })];
    await match.runUntil(() => told.length > 0);
    assert.equal(failing.runner.Simulation.tick, 99);
    assert.equal(
      computeStateHash(failing.runner.Simulation.mem.buffer),
      failing.runner.Simulation.hashAt(99),
    );
    await match.run(40_000);
    assert.equal(healthy.runner.get(Walker).heldX[1], 1);
    for (const { runner } of [healthy, failing]) assert.ok(lagOf(runner, match) < 6);
  });
  assert.match(
    JSON.stringify(told),
    /^\[{"slot":1,"tick":100,"system":"ExtraSystem","message":".*out of cheese"}\]$/,
  );
  assert.equal(report.stuckClients, 1);
});
