import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RoomHooks } from 'retick/server';
import { Tally, Tap, Tapped } from './game/game.js';
import { Lab } from './lab.js';

const serverUrl = 'ws://a.invalid/';
const queues = { duel: { minPlayers: 2, maxPlayers: 2 } };
const endsOnTick120: RoomHooks = { onTick: (room, tick) => tick === 119 && room.endMatch({ winner: 1 }) };

test('quick play queues, finds a room, and starts both players on one tick', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl, { queues });
  const first = await lab.connect({ serverUrl, quickPlay: { mode: 'duel' } });
  await lab.run(20_000);
  assert.deepEqual([first.connection.state, first.connection.queue?.waiting], ['queued', 1]);

  const second = await lab.connect({ serverUrl, quickPlay: { mode: 'duel' } });
  await lab.run(3000);
  assert.deepEqual(first.states, ['connecting', 'queued', 'connecting', 'lobby', 'connected']);
  assert.equal(first.connection.room, second.connection.room);
  assert.equal(first.runner?.get(Tally).joins, 2);
  assert.ok(first.hashes.has(1) && first.hashes.get(1) === second.hashes.get(1));
});

test('a private room gets a code that others can join, and a wrong code can be told from it', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const host = await lab.connect({ serverUrl });
  await lab.run(200);
  const guest = await lab.connect({ serverUrl, room: host.connection.room, create: false });
  const lost = await lab.connect({ serverUrl, room: 'mistyped', create: false });
  await lab.run(200);
  assert.equal(guest.connection.playerSlot, 1);
  await assert.rejects(lost.created, { reason: 'RoomNotFound' });
});

test('the ready barrier holds tick 1 until all are ready, and readiness survives a reconnect', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl, { room: { readyBarrier: true, minPlayers: 2, countdownMs: 1000 } });
  const eager = await lab.connect({ serverUrl, room: 'den' });
  const slow = await lab.connect({ serverUrl, room: 'den', autoReady: false });
  await lab.run(1000);
  eager.connection.simulateDisconnect();
  await lab.run(1000);
  assert.deepEqual(
    slow.connection.lobby?.players.map(({ ready }) => ready),
    [true, false],
  );

  slow.connection.setReady();
  await lab.run(900);
  assert.deepEqual([eager.connection.state, eager.runner?.Simulation.tick], ['connected', 0]);
  await lab.run(1000);
  const ticks = [eager, slow].map(({ runner }) => runner?.Simulation.tick ?? 0);
  assert.ok(ticks[0] > 40 && Math.abs(ticks[0] - ticks[1]) <= 1, ticks.join());
});

test('a match ends on one tick for all, cancels what was predicted past it, and can be played again', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl, { hooks: endsOnTick120, room: { countdownMs: 0 } });
  const options = { serverUrl, room: 'den', conditions: { latencyMs: 200 } };
  const clients = [
    await lab.connect(options, (_tick, addRPC) => addRPC(Tap, {})),
    await lab.connect(options),
  ];
  await lab.run(1000);
  await assert.rejects(clients[0].connection.rematch(), /needs a match that has ended/);
  const cancelledTicks: number[] = [];
  clients[0].runner?.get(Tapped).Cancelled.subscribe(({ tick }) => cancelledTicks.push(tick));
  await lab.run(2000);
  for (const { connection, runner } of clients) {
    assert.deepEqual([connection.state, connection.result], ['ended', { winner: 1 }]);
    assert.deepEqual([runner?.Simulation.tick, runner?.Simulation.verifiedTick], [120, 120]);
  }
  assert.ok(cancelledTicks.includes(121));

  const asked = [clients[0].connection.rematch()];
  await lab.run(500);
  assert.deepEqual(
    [clients[1].connection.rematchStatus?.slots, clients[1].connection.rematchStatus?.needed],
    [[0], 2],
  );
  asked.push(clients[1].connection.rematch());
  await lab.run(500);
  for (const client of clients) lab.dispose(client);
  const [first, second] = await Promise.all(asked);
  const again = [await lab.connect(first), await lab.connect(second)];
  await lab.run(1800);
  assert.deepEqual(
    again.map(({ connection }) => [connection.state, connection.playerSlot]),
    [
      ['connected', 0],
      ['connected', 1],
    ],
  );
  assert.equal(again[0].runner?.get(Tally).joins, 2);
});

test('a rematch that never comes rejects when the room closes', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl, { hooks: endsOnTick120, room: { rematchMs: 2000 } });
  const [client] = [
    await lab.connect({ serverUrl, room: 'den' }),
    await lab.connect({ serverUrl, room: 'den' }),
  ];
  await lab.run(2500);
  const refused = assert.rejects(client.connection.rematch(), { reason: 'RoomClosed' });
  await lab.run(2500);
  await refused;
});

test('a page whose seat in a quick match has run out queues again', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl, { queues });
  const options = { serverUrl, quickPlay: { mode: 'duel' } };
  const [player] = [await lab.connect(options), await lab.connect(options)];
  await lab.run(2000);
  const seat = { room: player.connection.room, resumeToken: 'expired' };
  const late = await lab.connect({ ...options, resume: { take: () => seat, hold: () => () => undefined } });
  await lab.run(1000);
  assert.equal(late.connection.state, 'queued');
});
