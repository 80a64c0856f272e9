import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request, type RequestOptions } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { WebSocket, WebSocketServer } from 'ws';
import { createRelay, type Relay, type RelayOptions } from '../../relay-server/index.js';
import { frameOf } from '../../relay-server/net/ws-frame.js';
import { MAX_MESSAGE_BYTES, toHex } from '../../ts/network/protocol/index.js';
import { Replay } from '../../ts/network/replay/replay.js';
import { tempDir } from '../support/temp-dir.js';
import { schema, Type } from './support/schema.js';
import { until, WsPuppet } from './support/sockets.js';

async function start(t: TestContext, options: Partial<RelayOptions> = {}): Promise<Relay> {
  const relay = await createRelay({ schema, log: () => undefined, ...options });
  t.after(() => relay.close());
  return relay;
}

const get = (relay: Relay, path: string): Promise<Response> => fetch(`http://127.0.0.1:${relay.port}${path}`);

test("listens on loopback, and gives clients the relay's seed, rate and size", async (t) => {
  const seed = new Uint8Array(16).fill(3);
  const relay = await start(t, { room: { maxPlayers: 3, fps: 30, seed } });
  assert.equal(relay.url, `ws://127.0.0.1:${relay.port}`);
  const [first, second] = [await WsPuppet.join(relay.url), await WsPuppet.join(relay.url)];
  assert.deepEqual(
    [second.slot, second.welcome.seed, second.welcome.fps, second.welcome.maxPlayers],
    [1, seed, 30, 3],
  );
  first.input(0);
  await until('the input arrives', () => second.entriesOf(Type.Tap).length === 1);
  await relay.close();
  assert.equal(await first.closed(), 'RoomClosed');
});

test('frames messages on both sides of each length that changes the header', async (t) => {
  const payloads = [0, 125, 126, 65_535, 65_536].map((length) => Buffer.alloc(length, length + 1));
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.after(() => server.close());
  server.on('connection', (_socket, { socket }) =>
    payloads.forEach((payload) => socket.write(frameOf(payload))),
  );
  await once(server, 'listening');
  const received: unknown[] = [];
  const client = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  t.after(() => client.terminate());
  client.on('message', (data) => received.push(data));
  await until('all have come', () => received.length === payloads.length);
  assert.deepEqual(received, payloads);
});

test('a malformed, text or oversized message closes that socket alone', async (t) => {
  const relay = await start(t);
  const bystander = await WsPuppet.join(relay.url);
  const codes: unknown[] = [];
  for (const message of [Uint8Array.of(6, 1), 'hello', new Uint8Array(MAX_MESSAGE_BYTES + 1)]) {
    const client = await WsPuppet.join(relay.url);
    client.ws.send(message);
    await client.closed();
    codes.push(client.closeReason ?? client.closeCode);
  }
  assert.deepEqual(codes, ['Malformed', 'Malformed', 1009]);
  await bystander.playsOn();
});

test('clients that flood or stop reading are cut off, and another room misses no tick', async (t) => {
  const reasons: unknown[] = [];
  const relay = await start(t, {
    limits: { idleMs: 3000 },
    log: (_level, event, { reason }) => event === 'connection closed' && reasons.push(reason),
  });
  const bystander = await WsPuppet.join(relay.url, { room: 'quiet' });
  const [flooder, pinger, deaf] = await Promise.all([1, 2, 3].map(() => WsPuppet.join(relay.url)));
  deaf.ws.pause();
  const heartbeats = setInterval(() => deaf.send({ type: 'Heartbeat' }), 100);
  t.after(() => clearInterval(heartbeats));
  for (let i = 0; i < 20_000; i++) flooder.send({ type: 'Heartbeat' });
  for (let i = 0; i < 200; i++) pinger.ws.ping();

  await until('all three are cut off', () => reasons.length === 3);
  assert.deepEqual(reasons, ['Flooding', 'Flooding', 'TooSlow']);
  deaf.ws.terminate();
  const clientTimeMs = 1;
  bystander.send({ type: 'Ping', clientTimeMs });
  await until('the pong comes', () => bystander.last('Pong'));
  const dueTick = Math.floor((bystander.last('Pong')?.roomTimeMs ?? 0) * 0.06);
  const seen = bystander.all('Bundle').length;
  await until('the next bundle comes', () => bystander.all('Bundle').length > seen);
  assert.ok(dueTick > 180 && bystander.tick >= dueTick);
});

test('lets in the listed origins and programs that have none', async (t) => {
  const relay = await start(t, { origins: ['https://Game.example/'] });
  assert.equal((await WsPuppet.join(relay.url, {}, { origin: 'https://game.example' })).slot, 0);
  assert.equal((await WsPuppet.join(relay.url)).slot, 1);
  for (const origin of ['https://game.example.evil.example', 'http://game.example', 'null']) {
    await assert.rejects(WsPuppet.open(relay.url, { origin }), /403/);
  }
});

test('serves health always, and metrics and development routes only when asked', async (t) => {
  const plain = await start(t, { requestListener: (_request, response) => response.writeHead(418).end() });
  const statuses = ['/healthz', '/metrics', '/dev/rooms'].map(
    async (path) => (await get(plain, path)).status,
  );
  assert.deepEqual(await Promise.all(statuses), [200, 418, 418]);

  const relay = await start(t, { metrics: true, devRoutes: true });
  const player = await WsPuppet.join(relay.url);
  player.input(0);
  player.input(2 ** 30);
  await until('the refusal comes', () => player.last('InputRefused'));
  await player.playsOn();
  await get(relay, '/metrics');
  const metrics = await (await get(relay, '/metrics')).text();
  for (const line of ['retick_rooms 1', 'retick_inputs_moved_total 1', 'retick_inputs_refused_total 1']) {
    assert.ok(metrics.split('\n').includes(line), line);
  }
  assert.match(metrics, /^retick_seal_lateness_seconds_count [1-9]/m);
  assert.match(await (await get(relay, '/dev/rooms')).text(), /"code":"room"/);
});

test('shows room codes to this machine alone, and metrics too unless they are meant for all', async (t) => {
  const statusOf = (relay: Relay, path: string, options: RequestOptions): Promise<unknown> =>
    new Promise((resolve) => {
      const target = { host: '127.0.0.1', port: relay.port, path, ...options };
      request(target, (response) => resolve(response.resume().statusCode)).end();
    });
  const local = await start(t, { metrics: 'local', devRoutes: true });
  const open = await start(t, { metrics: true });
  const visitors: [RequestOptions, number][] = [
    [{}, 200],
    [{ headers: { host: 'localhost:7700' } }, 200],
    [{ localAddress: '127.0.1.1' }, 403],
    [{ headers: { 'x-forwarded-for': '127.0.0.1' } }, 403],
    [{ headers: { 'x-real-ip': '192.0.2.9' } }, 403],
    [{ headers: { host: 'rebound.example' } }, 403],
  ];
  for (const [visitor, status] of visitors) {
    const statuses = await Promise.all([
      statusOf(local, '/dev/rooms', visitor),
      statusOf(local, '/metrics', visitor),
      statusOf(open, '/metrics', visitor),
    ]);
    assert.deepEqual(statuses, [status, status, 200], JSON.stringify(visitor));
  }
});

test('a draining relay fails its health check, opens no room, and closes when its match ends', async (t) => {
  const relay = await start(t, { limits: { emptyRoomMs: 0 } });
  const player = await WsPuppet.join(relay.url);
  const drained = relay.drain(120_000);
  assert.equal((await get(relay, '/healthz')).status, 503);
  assert.equal((await WsPuppet.join(relay.url, { room: 'new' })).closeReason, 'Unavailable');
  await player.playsOn();
  player.send({ type: 'Leave' });
  await drained;
});

test("takes the WebSockets of one path on the game's own server, and leaves it running", async (t) => {
  const server = createServer((_request, response) => response.end('page')).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const relay = await start(t, { server, path: '/relay' });
  assert.equal((await WsPuppet.join(`${relay.url}?v=1`)).slot, 0);
  await assert.rejects(WsPuppet.open(`${relay.url}/other`), /404/);
  await relay.close();
  assert.equal(await (await get(relay, '/healthz')).text(), 'page');
});

test('records a replay with the log, hashes and checkpoints, under a name that no client chose', async (t) => {
  const replayDirectory = join(tempDir(), 'replays');
  const relay = await start(t, {
    replayDirectory,
    room: { hashIntervalTicks: 10, checkpointIntervalTicks: 20 },
  });
  const player = await WsPuppet.join(relay.url, { room: '../escape' });
  player.input(0);
  await until('a second vote is called', () => player.all('VoteCall').length >= 2);
  await relay.close();
  await player.closed();

  const replay = Replay.parse(readFileSync(join(replayDirectory, `${player.welcome.matchId}.replay`)));
  const [tap] = player.entriesOf(Type.Tap);
  assert.deepEqual(
    [replay.complete, replay.lastTick, replay.inputCount],
    [true, player.tick, player.entries.length],
  );
  assert.deepEqual(replay.inputsAt(tap.tick)?.find(({ type }) => type === Type.Tap)?.seq, tap.seq);
  const [checkpoint] = replay.checkpoints;
  assert.equal(replay.hashes.get(checkpoint.tick), toHex(checkpoint.unpack().subarray(0, 8)));
});

test('refuses options that cannot be meant, and leaves nothing listening', async () => {
  const mistakes: [object, RegExp][] = [
    [{ ticketSecrets: 'x' }, /no option "ticketSecrets"/],
    [{ schema: undefined }, /needs the game's schema/],
    [{ ticketSecret: '' }, /at least 32 bytes/],
    [{ origins: ['game.example'] }, /An origin looks like/],
    [{ room: { fps: 0 } }, /room.fps/],
    [{ redis: 'localhost' }, /must look like redis:/],
    [{ redis: 'redis://127.0.0.1', host: '0.0.0.0' }, /needs a public URL/],
  ];
  for (const [options, message] of mistakes)
    await assert.rejects(createRelay({ schema, ...options }), message);
});
