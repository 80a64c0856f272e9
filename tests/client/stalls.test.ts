import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulateMatch, type VirtualClient, type VirtualMatch } from 'retick/testing';
import { countingTaps, game, holdRight, idle, Tap, Tapped, Walker } from './game/game.js';
import { forSeeds, lagOf, mean, scenario } from './scenario.js';

const TICK_MS = 1000 / 60;

/** Runs until the client is level with the relay, and returns the most ticks that it simulated in 10 ms. */
async function recover(match: VirtualMatch, { runner }: VirtualClient, withinMs: number): Promise<number> {
  let [ticks, most] = [0, 0];
  const counting = runner.Simulation.observe({ afterTick: () => ticks++ });
  await match.runUntil(() => {
    [ticks, most] = [0, Math.max(most, ticks)];
    return lagOf(runner, match) < 10;
  }, withinMs);
  counting.unsubscribe();
  return most;
}

test('a client whose downlink stalls waits at the end of its window, then catches up', async () => {
  for (const stallMs of [1700, 2200, 4000]) {
    await scenario({}, async (match) => {
      await match.join();
      const client = await match.join();
      const simulation = client.runner.Simulation;
      await match.run(1000);
      client.stall(stallMs, 'down');
      await match.run(stallMs - 10);
      assert.equal(simulation.tick - simulation.verifiedTick, client.runner.config.predictionWindow);
      await recover(match, client, 1000);
    });
  }
});

test('a link that stalls for 130 or 300 ticks catches up, and one that stalls for 70,000 reloads', async () => {
  for (const [ticks, reloads] of [
    [130, 0],
    [300, 0],
    [70_000, 1],
  ]) {
    await scenario({ inputs: holdRight }, async (match) => {
      await match.join();
      const client = await match.join();
      await match.run(1000);
      client.stall(ticks * TICK_MS);
      await match.run(ticks * TICK_MS);
      assert.ok((await recover(match, client, 7000)) <= 160, 'work per frame is bounded');
      assert.equal(client.provider.stats.reloads, reloads);
    });
  }
});

test("a hidden tab's inputs count again within 2 s of its return", async () => {
  // One other player is too few to vouch for a checkpoint.
  for (const [hiddenMs, others, reloads] of [
    [8000, 1, 0],
    [25_000, 2, 0],
    [90_000, 2, 1],
    [90_000, 1, 0],
  ]) {
    await scenario({}, async (match) => {
      const other = await match.join();
      const client = await match.join({ inputs: countingTaps(1).inputs });
      if (others === 2) await match.join();
      await match.run(1000);
      client.hide(hiddenMs);
      await match.run(hiddenMs);
      const { taps } = other.runner.get(Walker);
      const tapsBefore = taps[1];
      assert.ok((await recover(match, client, 2000)) <= 160, 'work per frame is bounded');
      await match.runUntil(() => taps[1] > tapsBefore, 500);
      assert.ok(taps[1] - tapsBefore < 10, 'the missed ticks read no input');
      assert.deepEqual([client.provider.stats.reloads, client.connection.stats.reconnects], [reloads, 0]);
    });
  }
});

test("a hidden tab's backlog stays bounded", () => {
  const inputs = (_tick: number, addRPC: Parameters<typeof idle>[1]): void => {
    for (let index = 0; index < 8; index++) addRPC(Tap, {});
  };
  return scenario({}, async (match) => {
    await match.join({ inputs });
    const client = await match.join({ inputs: idle });
    await match.join({ inputs: idle });
    client.hide(100_000);
    await match.run(99_000);
    assert.ok(match.log.length > 45_000);
    assert.ok(client.provider.parts.reporter.source.log.untakenCount < 21_000);
  });
});

test('a window that is suspended for five minutes recovers, whether or not its clock stood still', async () => {
  for (const clockStops of [false, true]) {
    await scenario({ inputs: holdRight }, async (match) => {
      const other = await match.join();
      const client = await match.join();
      await match.run(1000);
      client.freeze(300_000, { clockStops });
      await match.run(300_000);
      await recover(match, client, 3000);
      await match.runUntil(() => other.runner.get(Walker).heldX[client.connection.playerSlot] === 1, 1000);
    });
  }
});

test('when one of four tabs is hidden, the others keep full rate and its held input goes to zero', () =>
  scenario({ inputs: holdRight }, async (match) => {
    const clients = [await match.join(), await match.join(), await match.join(), await match.join()];
    const { heldX } = clients[0].runner.get(Walker);
    await match.run(2000);
    assert.equal(heldX[3], 1);
    const ticksBefore = clients.map(({ runner }) => runner.Simulation.tick);
    clients[3].hide(3000);
    await match.run(750);
    assert.deepEqual([...heldX.subarray(0, 4)], [1, 1, 1, 0]);
    await match.run(2250);
    for (const { runner, index } of clients.slice(0, 3)) {
      assert.ok(Math.abs(runner.Simulation.tick - ticksBefore[index] - 180) <= 1);
    }
    await match.runUntil(() => heldX[3] === 1, 500);
  }));

test('the ticks of a slow frame are new ticks; those after an absence are late and read no input', () => {
  const drained: number[] = [];
  return scenario({}, async (match) => {
    await match.join({ inputs: countingTaps(1).inputs });
    const client = await match.join({ inputs: (tick) => void drained.push(tick) });
    await match.run(1000);
    let lateEvents = 0;
    client.runner.get(Tapped).Predicted.subscribe(({ late }) => (lateEvents += Number(late ?? false)));
    const skipped = (): number => drained[drained.length - 1] - drained[0] + 1 - drained.length;

    client.freeze(250);
    await match.run(1000);
    assert.deepEqual([skipped(), lateEvents], [0, 0]);
    client.hide(2000);
    await match.run(3000);
    assert.ok(skipped() > 110 && lateEvents > 110, `${skipped()} ticks skipped, ${lateEvents} late events`);
  });
});

test('a machine that manages one frame a second still keeps up and plays', () =>
  scenario({}, async (match) => {
    const other = await match.join();
    await match.join({ frameRate: 1, inputs: countingTaps(1).inputs, catchUp: { maxMsPerFrame: 0 } });
    await match.run(12_000);
    assert.ok(other.runner.get(Walker).taps[1] >= 5, 'its inputs count');
    match.clients[1].leave();
  }));

test('three to eight clients with uneven delay and stalls agree', () =>
  forSeeds(6, async (seed) => {
    const options = { seed, players: seed + 2, seconds: 6, secondsBetweenFaults: 1.5 };
    const report = await simulateMatch({
      game,
      ...options,
      roundTripMs: [10, 350],
      faults: ['stalls', 'spikes'],
    });
    assert.ok((report.faults.stalls ?? 0) > 0 && report.activity.rollbacks > 50, `seed ${seed}`);
  }));

test('a start offset and 0.5% of clock drift leave mean rollback depths within one tick', () =>
  scenario({ inputs: countingTaps(1).inputs, roundTripMs: 150 }, async (match) => {
    match.addClient({ clockDrift: 0.005 });
    await match.run(400);
    match.addClient({ clockDrift: 0 });
    await match.run(5000);
    const depths = match.clients.map(({ runner }) => {
      const seen: number[] = [];
      runner.Simulation.onRollback.subscribe(({ from, to }) => seen.push(from - to));
      return seen;
    });
    await match.run(30_000);
    const [first, second] = depths.map(mean);
    assert.ok(first > 2 && Math.abs(first - second) < 1, `${first} against ${second}`);
  }));

test('the clock settles within 2 s, and then follows drift and a new route without a jump', () =>
  forSeeds(5, (seed) =>
    scenario({ seed, inputs: idle, roundTripMs: 100, jitterMs: 20 }, async (match) => {
      await match.join();
      const client = await match.join({ clockDrift: seed % 2 ? 0.005 : -0.005 });
      const simulation = client.runner.Simulation;
      const position = (): number => simulation.tick + simulation.interpolationFactor;
      await match.run(2000);
      // Each step is one of the client's frames.
      const { totals } = client.page;
      for (let frame = 0; frame < 3600; frame++) {
        const [before, framesBefore] = [position(), totals.frames];
        if (frame === 2400) client.setRoundTrip(200);
        await match.runUntil(() => totals.frames > framesBefore);
        assert.ok(
          Math.abs(position() - before - 1) < 0.101,
          `frame ${frame} moved ${position() - before} ticks`,
        );
        const errorTicks = position() - client.provider.stats.leadTicks - match.sealedTick;
        if (frame < 2400) assert.ok(Math.abs(errorTicks) < 1.5, `${errorTicks} ticks off`);
      }
    }),
  ));

test('a tab that stays hidden in a lobby keeps its place when its timers slow to one a minute', () =>
  scenario({ room: { readyBarrier: true, minPlayers: 2 } }, async (match) => {
    const hidden = await match.join();
    hidden.hide(600_000);
    await match.run(599_000);
    assert.deepEqual([hidden.connection.state, hidden.connection.stats.reconnects], ['lobby', 0]);
  }));
