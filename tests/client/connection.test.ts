import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import type { ECSRunner } from 'retick';
import { RelayConnection, type RelayConnectionOptions, type ResumeStore, type Seat } from 'retick/client';
import { Refusal } from '../../relay-server/support/refusal.js';
import { encodeRelayMessage, pack } from '../../ts/network/protocol/index.js';
import { Move, Tally } from './game/game.js';
import { Lab } from './lab.js';

const serverUrl = 'ws://a.invalid/';
const inRoom = { serverUrl, room: 'den' };

function memoryStore(): ResumeStore {
  const seats = new Map<string, Seat>();
  return {
    take: (key) => seats.get(key),
    hold(keys, seat) {
      for (const key of keys) seats.set(key, seat);
      return () => undefined;
    },
  };
}

test('bad options are refused with their cause', () => {
  const cases: [Partial<RelayConnectionOptions>, RegExp][] = [
    [{ serverUrl: 'localhost:8080' }, /serverUrl must be a ws:/],
    [{ serverUrl: [] }, /serverUrl must be a ws:/],
    [{ room: 'é'.repeat(65) }, /room must be a string of at most 128 bytes/],
    [{ quickPlay: { mode: 'duel' } }, /either room or quickPlay/],
    [{ room: '', spectator: true }, /spectator must name the room/],
    [{ conditions: { latencyMs: NaN } }, /latencyMs must be from 0 to 5000/],
    [{ connectTimeoutMs: -1 }, /connectTimeoutMs must be/],
  ];
  for (const [options, message] of cases)
    assert.throws(() => new RelayConnection({ ...inRoom, ...options }), message);
});

test('creating a runner fails, and says why, when no relay answers in time', async () => {
  const lab = new Lab();
  const client = await lab.connect({ ...inRoom, connectTimeoutMs: 2000 });
  await lab.run(2100);
  await assert.rejects(client.created, { reason: 'Unreachable', message: /a\.invalid/ });
  assert.deepEqual(client.states, ['connecting', 'closed']);
  const { length } = lab.dials;
  await lab.run(5000);
  assert.equal(lab.dials.length, length);
});

test('retries are quick for five seconds, and then back off to at most five seconds apart', async () => {
  const lab = new Lab();
  const relay = lab.addRelay(serverUrl);
  const client = await lab.connect(inRoom);
  await lab.run(1000);
  relay.die();
  client.link.drop(0, false);
  await lab.run(120_000);
  const gaps = lab.dials
    .slice(2)
    .map(({ atMs }, index) => ({ atMs, gapMs: atMs - lab.dials[index + 1].atMs }));
  assert.ok(gaps.every(({ atMs, gapMs }) => gapMs < (atMs < 6000 ? 550 : 5050)));
  assert.ok(gaps.slice(-10).every(({ gapMs }) => gapMs > 2500));
  assert.equal(client.connection.state, 'reconnecting');
});

test('a client whose room is gone stops at the last verified tick, and does not open a new room', async () => {
  const lab = new Lab();
  const relay = lab.addRelay(serverUrl);
  const client = await lab.connect(inRoom);
  await lab.run(1000);
  relay.die();
  const restarted = lab.addRelay(serverUrl);
  await lab.run(5000);
  assert.deepEqual([client.connection.error?.reason, restarted.core.rooms.size], ['RoomNotFound', 0]);
  assert.equal(client.runner?.Simulation.tick, client.runner?.Simulation.verifiedTick);
});

test('the next address is tried when one does not answer', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const client = await lab.connect({ ...inRoom, serverUrl: ['ws://down.invalid', 'http://a.invalid'] });
  await lab.run(500);
  assert.deepEqual(
    lab.dials.map(({ url }) => url),
    ['ws://down.invalid/', serverUrl],
  );
  assert.equal(client.connection.state, 'connected');
});

test('two pages with one token do not fight: the newer plays, and the older stays closed', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const resume = memoryStore();
  const older = await lab.connect({ ...inRoom, resume });
  await lab.run(500);
  const newer = await lab.connect({ ...inRoom, resume });
  await lab.run(10_000);
  assert.equal(older.connection.error?.reason, 'Replaced');
  assert.deepEqual([newer.states, newer.connection.playerSlot], [['connecting', 'connected'], 0]);
});

test('a seat in a match that is gone does not keep a page out of the room', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const resume: ResumeStore = { ...memoryStore(), take: () => ({ room: 'den', resumeToken: 'stale' }) };
  const client = await lab.connect({ ...inRoom, resume });
  await lab.run(500);
  assert.equal(client.connection.state, 'connected');
});

test('disposing of the runner leaves at once, and a connection serves one runner', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const [stays, goes] = [await lab.connect(inRoom), await lab.connect(inRoom)];
  await lab.run(500);
  await assert.rejects(lab.connect(stays.connection), /serves one runner/);
  lab.dispose(goes);
  await lab.run(300);
  assert.deepEqual([stays.runner?.get(Tally).leaves, stays.connection.state], [1, 'connected']);
  assert.equal(goes.connection.error?.reason, 'Left');
});

test('added latency shows in the round trip, and a simulated disconnect heals', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const { connection, states } = await lab.connect(inRoom, (tick, addRPC) => addRPC(Move, { x: tick % 2 }));
  await lab.run(1000);
  assert.equal(Math.round(connection.stats.roundTripMs), 40);
  connection.setConditions({ latencyMs: 200, jitterMs: 60 });
  await lab.run(7000);
  assert.ok(
    connection.stats.roundTripMs > 250 && connection.stats.roundTripMs < 300 && connection.stats.jitterMs > 0,
  );
  connection.setConditions({ latencyMs: 0, jitterMs: 0 });
  connection.simulateDisconnect(1000);
  await lab.run(950);
  assert.equal(connection.state, 'reconnecting');
  await lab.run(300);
  assert.deepEqual(states, ['connecting', 'connected', 'reconnecting', 'connected']);
});

test('a ticket is fetched for each attempt, a failed fetch is tried again, and a refusal is final', async () => {
  const lab = new Lab();
  const seen: unknown[] = [];
  lab.addRelay(serverUrl, {
    authenticate({ ticket }) {
      seen.push(ticket);
      if (ticket === 'forged') throw new Refusal('Unauthorized', 'That ticket is not ours.');
      return { subject: 'one' };
    },
  });
  let fetches = 0;
  const ticket = (): Promise<string> =>
    ++fetches === 1 ? Promise.reject(new Error('offline')) : Promise.resolve(`t${fetches}`);
  const client = await lab.connect({ ...inRoom, ticket });
  const forger = await lab.connect({ ...inRoom, ticket: 'forged' });
  await lab.run(1000);
  client.connection.simulateDisconnect();
  await lab.run(1000);
  assert.deepEqual([seen.slice(0, 2), fetches, client.connection.state], [['forged', 't2'], 3, 'connected']);
  await assert.rejects(forger.created, { reason: 'Unauthorized' });
});

test('a ticket over the limit closes the connection before anything is sent', async () => {
  const lab = new Lab();
  const client = await lab.connect({ ...inRoom, ticket: 'x'.repeat(4097) });
  await assert.rejects(client.created, { reason: 'Unauthorized', message: /over 4096 bytes/ });
  assert.deepEqual([client.states, lab.dials], [['closed'], []]);
});

test('a checkpoint that cannot be loaded fails the join with its cause', async () => {
  const lab = new Lab();
  const { core } = lab.addRelay(serverUrl);
  await lab.connect(inRoom);
  await lab.run(1000);
  core.rooms.get('den')?.supplyCheckpoint(pack('state', 30, new Uint8Array(64)));
  const late = await lab.connect(inRoom);
  await assert.rejects(lab.run(500), { code: 'NotAState' });
  assert.equal(late.connection.error?.reason, 'Malformed');
});

test('step runs only ticks that are due, and no more than it is asked for', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const client = await lab.connect(inRoom);
  await lab.run(3000);
  const runner = client.runner as ECSRunner;
  const { tick } = runner.Simulation;
  runner.step(100);
  assert.equal(runner.Simulation.tick, tick);
  lab.clock.advance(100);
  runner.step(2);
  assert.equal(runner.Simulation.tick, tick + 2);
  runner.step(100);
  assert.equal(runner.Simulation.tick, tick + 6);
});

test('relays that redirect to each other are not dialled in a tight loop, nor is a non-WebSocket address', async () => {
  const lab = new Lab();
  let target = serverUrl;
  lab.servers.set(serverUrl, (_url, socket) => ({
    onMessage: () => socket.send(encodeRelayMessage({ type: 'Redirect', url: target })),
    onClose: () => undefined,
  }));
  const looping = await lab.connect(inRoom);
  await lab.run(10_100);
  await assert.rejects(looping.created, { reason: 'Unavailable', message: /keep redirecting/ });
  assert.ok(lab.dials.length < 60);

  target = 'file:///relay';
  const misled = await lab.connect(inRoom);
  await lab.run(200);
  await assert.rejects(misled.created, { reason: 'Malformed' });
});

test('a damaged message from the relay never throws out of a frame or a socket handler', async () => {
  const damage = fc.record({ message: fc.nat(40), at: fc.nat(), flip: fc.integer({ min: 0, max: 255 }) });
  const property = fc.asyncProperty(damage, async ({ message, at, flip }) => {
    const lab = new Lab();
    lab.addRelay(serverUrl);
    const accept = lab.servers.get(serverUrl);
    let sent = 0;
    lab.servers.set(serverUrl, (url, socket) =>
      accept?.(url, {
        bufferedBytes: 0,
        close: (code, reason) => socket.close(code, reason),
        send(bytes) {
          const index = at % bytes.length;
          const damaged = flip === 0 ? bytes.slice(0, index) : bytes.with(index, bytes[index] ^ flip);
          socket.send(sent++ === message + 3 ? damaged : bytes);
        },
      }),
    );
    const client = await lab.connect(inRoom, (tick, addRPC) => addRPC(Move, { x: tick % 2 }));
    await lab.run(1000);
    assert.ok(client.connection.state !== 'closed' || client.connection.error?.message);
    lab.dispose(client);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a reconnect does not wait on a ticket service that is down or hangs', async () => {
  for (const broken of [
    () => Promise.reject(new Error('offline')),
    () => new Promise<string>(() => undefined),
  ]) {
    const lab = new Lab();
    lab.addRelay(serverUrl, { authenticate: ({ ticket }) => ticket === 'good' });
    let fetchTicket = (): Promise<string> => Promise.resolve('good');
    const { connection } = await lab.connect({ ...inRoom, ticket: () => fetchTicket() });
    await lab.run(500);
    fetchTicket = broken;
    connection.simulateDisconnect();
    await lab.run(6000);
    assert.deepEqual([connection.state, connection.stats.reconnects], ['connected', 1]);
  }
});

test('a client that has lost its seat keeps trying until it can get a ticket', async () => {
  const lab = new Lab();
  let online = true;
  let valid = 'first';
  lab.addRelay(serverUrl, { room: { graceMs: 500 }, authenticate: ({ ticket }) => ticket === valid });
  const ticket = (): Promise<string> =>
    online ? Promise.resolve(valid) : Promise.reject(new Error('offline'));
  await lab.connect({ ...inRoom, ticket });
  const { connection } = await lab.connect({ ...inRoom, ticket });
  await lab.run(500);
  [online, valid] = [false, 'second'];
  connection.simulateDisconnect(1000);
  await lab.run(3000);
  assert.equal(connection.state, 'reconnecting');
  online = true;
  await lab.run(2000);
  assert.equal(connection.state, 'connected');
});

test('added latency does not turn a subscriber that throws into a lost socket', async () => {
  const lab = new Lab();
  lab.addRelay(serverUrl);
  const { connection } = await lab.connect({ ...inRoom, conditions: { latencyMs: 50 } });
  const subscription = connection.onStateChange.subscribe(() => assert.fail('a bug in the UI'));
  await assert.rejects(lab.run(500), /a bug in the UI/);
  subscription.unsubscribe();
  await lab.run(4000);
  assert.deepEqual([connection.state, connection.stats.reconnects], ['connected', 0]);
});
