import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import type { RelayInputProvider } from 'retick/client';
import { Snapshot } from 'retick/replication';
import type { RoomContext, VerifiedSignal } from 'retick/server';
import { game, gameThatSlips } from './game/game.js';
import { Match } from './game/gen/core.js';
import { RefereeLab } from './lab.js';
import { describeWorld } from './views.js';

test('the referee overrules a tie, a majority and a lone player', async () => {
  const wrong = gameThatSlips(100);
  for (const builds of [[wrong, game], [wrong, wrong, game], [wrong]]) {
    const accused = new Set<number>();
    const lab = new RefereeLab({
      hooks: { onDivergence: (_ctx, _tick, slots) => slots.forEach((slot) => accused.add(slot)) },
    });
    const clients = [];
    for (const lockstep of builds) clients.push(await lab.join({ lockstep }));
    await lab.run(5000);
    const repairs = builds.map((build) => Number(build === wrong));
    assert.deepEqual(
      builds.map((_, slot) => Number(accused.has(slot))),
      repairs,
    );
    assert.deepEqual(
      clients.map(({ runner }) => (runner.InputProviderInstance as RelayInputProvider).stats.repairs),
      repairs,
    );
    for (const { runner } of clients) assert.equal(runner.get(Match).noise, 0);
  }
});

test("a player joins replicas from the referee's checkpoint, and no client uploads one", async () => {
  const lab = new RefereeLab({ room: { checkpointIntervalTicks: 60 } });
  await lab.join();
  await lab.run(4500);
  const [room] = lab.core.rooms.values();
  assert.deepEqual([room.checkpoint?.tick, room.logBaseTick], [240, 180]);
  const { runner, connection } = await lab.join({ lockstep: game });
  assert.equal(runner.Simulation.verifiedTick, 240);
  await lab.run(3000);
  assert.ok((room.checkpoint?.tick ?? 0) >= 420, 'Checkpoints have stopped');
  assert.equal(lab.core.env.counters.divergences, 0);
  assert.ok(connection.stats.bytesSent < 2000, `${connection.stats.bytesSent} bytes were sent`);
});

test('hooks hear each signal once and then the final state, whenever the referee crashes', async () => {
  for (let crashFrame = 0; crashFrame < 14; crashFrame++) {
    const heard: (VerifiedSignal | number)[] = [];
    let room: RoomContext | undefined;
    const lab: RefereeLab = new RefereeLab({
      room: { checkpointIntervalTicks: 25 },
      hooks: {
        onRoomCreated: (ctx) => (room = ctx),
        onTick(ctx, tick) {
          if (tick === 49) ctx.endMatch();
          if (tick === 22 + 2 * crashFrame) lab.crashReferees();
        },
        onMatchEnd: () => crashFrame % 2 === 0 && lab.crashReferees(),
        onVerifiedSignal: (_ctx, signal) => signal.name === 'Beat' && heard.push(signal),
        onFinalState: (_ctx, { tick }) => heard.push(tick),
      },
    });
    const { beats } = await lab.join();
    await lab.run(1500);
    const signals = [1, 2, 3, 4, 5].map((count) => ({ name: 'Beat', tick: 10 * count, data: { count } }));
    assert.deepEqual([heard, beats, room?.tick], [[...signals, 50], [1, 2, 3, 4, 5], 50]);
  }
});

test('a replica that is away when the referee crashes still hears the signals since its checkpoint', async () => {
  const lab = new RefereeLab();
  const { link, beats } = await lab.join();
  await lab.run(1000);
  link.drop(2000, false);
  await lab.run(1000);
  lab.crashReferees();
  await lab.run(5000);
  assert.deepEqual(
    beats.slice(0, 40),
    Array.from({ length: 40 }, (_, index) => index + 1),
  );
});

test("a match goes on from the tick that the referee's setup restores, for replicas too", async () => {
  const saved = await ECSRunner.create(game);
  saved.step(312);
  const snapshot = Snapshot.capture(saved);
  const lab = new RefereeLab({ room: { checkpointIntervalTicks: 30 } });
  lab.setup = (runner) => snapshot.restore(runner);
  lab.onRefereeOpened = (runner) => lab.truth.set(runner.Simulation.tick, describeWorld(runner));
  const replica = await lab.join();
  const player = await lab.join({ lockstep: { ...game, setup: lab.setup } });
  await lab.run(300);
  lab.crashReferees();
  await lab.run(1500);
  assert.ok(replica.checkedTicks > 60 && replica.runner.Simulation.tick > 400);
  const { rows } = (player.runner.InputProviderInstance as RelayInputProvider).hashes;
  assert.deepEqual([rows[0].tick, rows[0].hash], [360, rows[0].agreedHash]);
  assert.equal(player.connection.refereeStatus, 'running');
});
