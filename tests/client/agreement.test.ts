import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Divergence, DivergenceSignal, type ECSRunner, type GameModule } from 'retick';
import { LeaveReason, type RoomHooks } from 'retick/server';
import type { VirtualClient, VirtualMatch } from 'retick/testing';
import { game, gameWith, Tally } from './game/game.js';
import { lagOf, scenario } from './scenario.js';

const alwaysWrong = gameWith((_tick, tally) => tally.noise++);
const brittle = gameWith((tick, tally) => {
  if (tick === 200) tally.noise = 1;
  assert.ok(tick < 210 || tally.noise === 0);
});

function alarmsOf({ runner }: VirtualClient): Divergence[] {
  const heard: Divergence[] = [];
  runner.get(DivergenceSignal).Verified.subscribe(({ data }) => heard.push(data));
  return heard;
}

const noiseOf = ({ runner }: { runner: ECSRunner }): number => runner.get(Tally).noise;

/** A build that goes wrong once, as a write from the console or a flipped bit would make it. */
function slipsOnce(badTick: number, noise: number): GameModule {
  let armed = true;
  const build = gameWith((tick, tally) => (tally.noise += armed && tick === badTick ? noise : 0));
  const setup = ({ Simulation }: ECSRunner): unknown =>
    Simulation.onVerified.subscribe((tick) => (armed &&= tick < badTick));
  return { ...build, setup };
}

async function seat(match: VirtualMatch, builds: GameModule[]): Promise<VirtualClient[]> {
  const clients = [];
  for (const build of builds) clients.push(await match.join({ game: build }));
  return clients;
}

for (const comeBack of ['wake', 'reload'] as const) {
  test(`a state that one player of three vouches for reaches neither of the two that ${comeBack}`, () =>
    scenario({ throwOnFailure: false }, async (match) => {
      const clients = await seat(match, [game, game, slipsOnce(900, 1000)]);
      const [faulty, hidden] = [clients[2], clients.slice(0, 2)];
      const heard = alarmsOf(faulty);
      await match.run(12_000);
      for (const client of hidden) client.hide(30_000);
      await match.run(29_000);
      assert.equal(noiseOf(faulty), 1000);
      if (comeBack === 'reload') for (const client of hidden) client.refresh();
      await match.run(6000);
      assert.deepEqual(clients.map(noiseOf), [0, 0, 0]);
      assert.deepEqual(
        heard.map(({ slot, tie }) => [slot, tie]),
        [[2, false]],
      );
    }));
}

test('nor does it reach a late joiner', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const [hidden, faulty] = await seat(match, [game, slipsOnce(300, 1000)]);
    hidden.hide(60_000);
    await match.run(30_000);
    const joiner = await match.join();
    await match.run(15_000);
    assert.deepEqual([joiner, faulty].map(noiseOf), [0, 0]);
  }));

test('a tab that was hidden for longer than the room waits still computes its own state', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const [hidden, faulty] = await seat(match, [game, slipsOnce(300, 1000)]);
    const heard = alarmsOf(hidden);
    hidden.hide(330_000);
    await match.run(329_000);
    assert.ok(match.relay.room?.checkpoint);
    await match.runUntil(() => heard.length > 0);
    assert.deepEqual([noiseOf(hidden), noiseOf(faulty), hidden.provider.stats.reloads], [0, 1000, 0]);
  }));

for (const cheat of [0, 1]) {
  test(`on a tie both run the log again, which undoes and names the write of player ${cheat}`, () => {
    const blamed: unknown[] = [];
    const hooks: RoomHooks = { onDivergence: (_ctx, _tick, slots) => blamed.push(slots) };
    return scenario({ hooks, throwOnFailure: false }, async (match) => {
      const clients = await seat(match, cheat ? [game, slipsOnce(700, 700)] : [slipsOnce(700, 700), game]);
      const heard = clients.map(alarmsOf);
      await match.run(15_000);
      assert.deepEqual(clients.map(noiseOf), [0, 0]);
      assert.deepEqual(blamed, [[cheat]]);
      assert.deepEqual(
        heard.map((events) => events.map(({ slot, local, tie }) => [slot, local, tie])),
        [[[cheat, cheat === 0, false]], [[cheat, cheat === 1, false]]],
      );
    });
  });
}

test('so they do when a vote finds the tie, with hash reports off', () =>
  scenario({ throwOnFailure: false, room: { hashIntervalTicks: 0 } }, async (match) => {
    const clients = await seat(match, [slipsOnce(100, 700), game]);
    const heard = alarmsOf(clients[1]);
    await match.run(13_000);
    assert.deepEqual(clients.map(noiseOf), [0, 0]);
    assert.deepEqual(
      heard.map(({ slot, tie }) => [slot, tie]),
      [[0, false]],
    );
  }));

test('if they still differ it is told as a tie, and the match goes on from one state', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const clients = await seat(match, [game, gameWith((tick, tally) => (tally.noise += +(tick === 100)))]);
    const heard = clients.map(alarmsOf);
    await match.run(6000);
    assert.deepEqual(
      heard.map((events) => events.map(({ tie }) => tie)),
      [[true], [true]],
    );
    assert.deepEqual(clients.map(noiseOf), [0, 0]);
  }));

for (const honest of [[game], [game, game]]) {
  test(`a stranger among ${honest.length} is closed once three repairs have not held`, () => {
    const left: unknown[] = [];
    const hooks: RoomHooks = { onPlayerLeave: (_ctx, { slot }, reason) => left.push([slot, reason]) };
    return scenario({ hooks, throwOnFailure: false }, async (match) => {
      const clients = await seat(match, [...honest, alwaysWrong]);
      const stranger = clients.pop() as VirtualClient;
      await match.run(30_000);
      assert.equal(stranger.provider.stats.repairs, 3);
      assert.equal(stranger.connection.error?.reason, 'Desynced');
      assert.match(stranger.connection.error.message, /3 repairs.*another build.*not deterministic/);
      assert.deepEqual(left, [[honest.length, LeaveReason.Desynced]]);
      for (const client of clients)
        assert.deepEqual([client.connection.state, noiseOf(client)], ['connected', 0]);
    });
  });
}

test('so is a spectator', () =>
  scenario({ throwOnFailure: false, room: { checkpointIntervalTicks: 120 } }, async (match) => {
    await match.join();
    const stranger = await match.join({ game: alwaysWrong, spectator: true });
    await match.run(15_000);
    assert.equal(stranger.connection.error?.reason, 'Desynced');
  }));

test('a client that goes wrong now and then is repaired each time', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const flaky = gameWith((tick, tally) => (tally.noise += Number(tick % 900 === 100)));
    const [client] = await seat(match, [flaky, game, game]);
    await match.run(80_000);
    assert.deepEqual([client.connection.state, client.provider.stats.repairs], ['connected', 6]);
  }));

test('a client that diverges and then throws is repaired, and plays on', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const [, client] = await seat(match, [game, brittle]);
    await match.run(8000);
    assert.equal(client.connection.state, 'connected');
    assert.ok(lagOf(client.runner, match) < 6);
  }));

test('so is one whose report of the failure is lost with its socket', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const [, client] = await seat(match, [game, brittle]);
    await match.runUntil(() => client.runner.Simulation.verifiedTick > 200);
    client.stall(5000, 'up');
    await match.runUntil(() => client.runner.Simulation.failure !== undefined);
    client.drop(300);
    await match.run(8000);
    assert.deepEqual([client.connection.state, client.provider.stats.repairs], ['connected', 1]);
    assert.ok(lagOf(client.runner, match) < 6);
  }));

test('clients that no state can help give up their slots, and are told which system threw', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const broken = gameWith((tick) => assert.ok(tick < 100, 'out of cheese'));
    const clients = await seat(match, [broken, broken]);
    await match.run(25_000);
    for (const { connection } of clients) {
      assert.equal(connection.error?.reason, 'SystemFailed');
      assert.match(connection.error.message, /ExtraSystem threw on tick 100.*out of cheese/);
    }
  }));

test('one that throws again after every repair is closed too', () =>
  scenario({ throwOnFailure: false }, async (match) => {
    const [healthy, broken] = await seat(match, [game, gameWith((tick) => assert.ok(tick < 100))]);
    await match.run(12_000);
    assert.equal(broken.connection.error?.reason, 'SystemFailed');
    assert.equal(healthy.runner.get(Tally).leaves, 1);
  }));
