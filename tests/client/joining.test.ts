import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DivergenceSignal } from 'retick';
import { Control } from '../../ts/network/protocol/index.js';
import { countingTaps, game, holdRight, idle, Move, schema, Tally, Tap, Walker } from './game/game.js';
import { forSeeds, lagOf, scenario } from './scenario.js';

test('a player who joins while others move agrees with them', () =>
  forSeeds(20, (seed) =>
    scenario({ seed, roundTripMs: [20, 200], room: { checkpointIntervalTicks: 60 } }, async (match) => {
      await match.join();
      await match.join();
      await match.run(1200 + seed * 53);
      const late = await match.join();
      assert.ok(late.runner.Simulation.verifiedTick >= 60, 'it starts from a checkpoint');
      await match.run(500);
    }),
  ));

test('a player who reconnects while others move keeps the slot and does not join twice', () =>
  forSeeds(20, (seed) =>
    scenario({ seed, roundTripMs: [20, 200] }, async (match) => {
      const [first, second] = [await match.join(), await match.join()];
      await match.run(500);
      const states: string[] = [];
      second.connection.onStateChange.subscribe((state) => states.push(state));
      second.drop(seed * 100);
      await match.run(seed * 100 + 2000);
      assert.deepEqual(states, ['reconnecting', 'connected']);
      assert.equal(second.connection.playerSlot, 1);
      assert.deepEqual([first.runner.get(Tally).joins, first.runner.get(Tally).leaves], [2, 0]);
    }),
  ));

test('four players who connect within 300 ms agree', () =>
  forSeeds(20, (seed) =>
    scenario({ seed, roundTripMs: [20, 200] }, async (match) => {
      for (let index = 0; index < 4; index++) match.after((index * seed * 5) % 300, () => match.addClient());
      await match.run(1500);
      assert.deepEqual(match.clients.map(({ connection }) => connection.playerSlot).sort(), [0, 1, 2, 3]);
    }),
  ));

test('a join while nobody moves raises no alarm', () =>
  forSeeds(10, (seed) =>
    scenario(
      { seed, inputs: idle, room: { hashIntervalTicks: 1, checkpointIntervalTicks: 60 } },
      async (match) => {
        const first = await match.join();
        let alarms = 0;
        first.runner.get(DivergenceSignal).Verified.subscribe(() => alarms++);
        await match.run(seed * 217);
        await match.join();
        await match.run(1500);
        assert.equal(alarms, 0);
        assert.ok(
          first.provider.hashes.rows.some(({ agreeing }) => agreeing.length === 2),
          'hashes were compared',
        );
      },
    ),
  ));

test('a join needs no peer to be awake, however many inputs have piled up', () =>
  scenario({ inputs: countingTaps(1).inputs }, async (match) => {
    const [hidden, stalled] = [await match.join(), await match.join()];
    await match.run(6000);
    hidden.hide(4000);
    stalled.stall(2000);
    assert.ok(match.log.length > 600);
    const late = await match.join();
    assert.ok((await match.runUntil(() => lagOf(late.runner, match) < 10)) < 500);
  }));

test('joining costs the same in an old match as in a young one', async () => {
  const costs: { bytes: number; ticks: number }[] = [];
  await scenario({}, async (match) => {
    await match.join();
    for (const tick of [900, 9900]) {
      await match.runUntil(() => match.sealedTick >= tick, 200_000);
      const late = await match.join();
      costs.push({ bytes: late.connection.stats.bytesReceived, ticks: lagOf(late.runner, match) });
      late.leave();
    }
  });
  const [young, old] = costs;
  assert.ok(old.bytes < young.bytes * 1.5 && old.ticks < young.ticks + 30, JSON.stringify(costs));
});

test('a new socket wins over one that still looks open, in the same slot', () =>
  scenario({}, async (match) => {
    const [first, second] = [await match.join(), await match.join()];
    const { playerId } = second.connection;
    await match.run(500);
    second.drop(0, { silent: true });
    await match.runUntil(() => second.connection.stats.reconnects === 1, 4000);
    assert.deepEqual([second.connection.playerSlot, second.connection.playerId], [1, playerId]);
    await match.run(500);
    assert.equal(first.runner.get(Tally).joins, 2);
  }));

test('a greeting that was given up on, and arrives after its successor, does not end the session', () =>
  scenario({ roundTripMs: 100, jitterMs: 0 }, async (match) => {
    const client = await match.join();
    client.connection.simulateDisconnect();
    await match.run(90);
    client.addLatency(3000, 15);
    await match.run(20);
    client.connection.simulateDisconnect();
    await match.run(3000);
    assert.deepEqual([client.connection.state, client.connection.stats.reconnects], ['connected', 2]);
  }));

test('a refreshed page takes its slot again and counts its inputs on', () => {
  const { inputs, counter } = countingTaps(7);
  return scenario({}, async (match) => {
    const first = await match.join();
    const second = await match.join({ inputs });
    await match.run(1000);
    second.refresh(400);
    const sentBefore = counter.sent;
    await match.run(2000);
    assert.equal(second.connection.playerSlot, 1);
    assert.equal(first.runner.get(Tally).joins, 2);
    assert.ok(first.runner.get(Walker).lastTap[1] > sentBefore + 5);
  });
});

test('a refreshed page that presses nothing does not keep what the old page held', () => {
  let pressing = true;
  return scenario({ inputs: (_tick, addRPC) => pressing && addRPC(Move, { x: 1 }) }, async (match) => {
    const client = await match.join();
    await match.run(500);
    client.drop(0, { silent: true });
    client.refresh();
    pressing = false;
    await match.run(1000);
    assert.equal(client.runner.get(Walker).heldX[0], 0);
  });
});

test('three players and a spectator see a dropped player leave on the same tick, and the slot is reused', () =>
  scenario({ roundTripMs: [20, 200], room: { graceMs: 1000 } }, async (match) => {
    const clients = [await match.join(), await match.join(), await match.join()];
    const watcher = await match.join({
      spectator: true,
      inputs: () => assert.fail('a spectator has no inputs'),
    });
    assert.equal(watcher.connection.playerSlot, -1);
    clients[1].drop(5000);
    await match.run(2500);
    const leave = match.log.find(({ type }) => type === Control.Leave);
    assert.equal(leave?.slot, 1);
    for (const { runner } of [clients[0], clients[2], watcher])
      assert.equal(runner.get(Tally).lastLeaveTick, leave.tick);

    assert.equal((await match.join()).connection.playerSlot, 1);
    await match.runUntil(() => clients[1].connection.state === 'connected');
    assert.equal(clients[1].connection.playerSlot, 3, 'after the grace period it is a new player');
  }));

test('a spectator on a steady link never rolls back', () =>
  scenario({ jitterMs: 0 }, async (match) => {
    await match.join({ inputs: (tick, addRPC) => addRPC(Tap, { count: tick }) });
    const { runner } = await match.join({ spectator: true });
    await match.run(2000);
    const before = runner.Simulation.stats.rollbacks;
    await match.run(3000);
    assert.equal(runner.Simulation.stats.rollbacks, before);
    assert.ok(lagOf(runner, match) < 6);
  }));

test("the relay's seed, fps and maxPlayers win over the game's", () =>
  scenario({ inputs: holdRight, room: { fps: 30, maxPlayers: 3 } }, async (match) => {
    const first = await match.join();
    const second = await match.join({
      game: { ...game, config: { ...game.config, fps: 120, maxPlayers: 2 } },
    });
    assert.deepEqual([second.runner.config.fps, second.runner.config.maxPlayers], [30, 3]);
    assert.deepEqual(second.runner.config.seed, first.runner.config.seed);
  }));

test('a refusal says which part of the build differs, or that the room is full', () =>
  scenario({ room: { maxPlayers: 1 } }, async (match) => {
    await match.join();
    const builds = {
      SchemaMismatch: { ...game, schema: { ...schema, hash: '0123456789abcdef' } },
      GameVersionMismatch: { ...game, config: { ...game.config, gameVersion: 'beta-2' } },
      ConfigMismatch: { ...game, config: { maxEntities: 64 } },
    };
    const messages = [/schema/, /beta-2/, /64/];
    for (const [reason, build] of Object.entries(builds)) {
      await assert.rejects(match.join({ game: build }), {
        name: 'ConnectionError',
        reason,
        message: messages.shift(),
      });
    }
    await assert.rejects(match.join(), { reason: 'RoomFull' });
  }));
