// A whole relay with real clients, whose WebRTC is node-datachannel's.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { createRelay, type Relay, type RelayOptions, signTicket } from '../../relay-server/index.js';
import { rootDir } from '../../scripts/lib/project.js';
import { schema as gameSchema, Walker } from '../client/game/game.js';
import '../support/node-webrtc.js';
import { outputOf, runTypeScript } from '../support/process.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { isUdpPortFree } from '../support/udp-proxy.js';
import { Player } from './support/player.js';
import { startRedis, startRelay } from './support/processes.js';
import { schema } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

const KEYS = { ufrag: 'abcd', password: 'p'.repeat(22), fingerprint: Array(32).fill('AB').join(':') };
const OFFER = { type: 'LaneSignal', lane: 1, text: JSON.stringify(KEYS) } as const;

async function start(t: TestContext, options: Partial<RelayOptions> = {}): Promise<Relay> {
  const relay = await createRelay({ schema, datagrams: true, log: () => undefined, ...options });
  t.after(() => relay.close());
  return relay;
}

async function playOnDatagrams(players: readonly Player[]): Promise<void> {
  const target = Math.max(...players.map(({ tick }) => tick)) + 30;
  await until('all play on datagrams', () =>
    players.every(({ tick, connection }) => tick >= target && connection.stats.path === 'datagrams'),
  );
}

test('only a client that its ticket has admitted gets a lane', async (t) => {
  const ticketSecret = 'correct horse battery staple 1234';
  const { url } = await start(t, { ticketSecret });
  const [silent, forger] = await Promise.all([WsPuppet.open(url), WsPuppet.open(url)]);
  silent.send(OFFER);
  silent.hello();
  forger.hello({ ticket: await signTicket(ticketSecret.toUpperCase(), { subject: 'eve', room: 'room' }) });
  forger.send(OFFER);
  for (const stranger of [silent, forger]) {
    await stranger.closed();
    assert.deepEqual(
      stranger.received.map(({ type }) => type),
      ['Closing'],
    );
  }
  const member = await WsPuppet.join(url, {
    ticket: await signTicket(ticketSecret, { subject: 'ada', room: 'room' }),
  });
  member.send(OFFER);
  await until('the relay answers', () => member.last('LaneSignal'));
});

test('a bad signal costs its sender the lane, and nobody the match', async (t) => {
  const { url } = await start(t);
  const puppet = await WsPuppet.join(url);
  puppet.send({ ...OFFER, text: '{"ufrag":"\\r\\n"}' });
  puppet.send(OFFER);
  await puppet.playsOn();
  assert.equal(puppet.last('LaneSignal'), undefined);
  puppet.send({ ...OFFER, lane: 2 });
  await until('a new lane is answered', () => puppet.last('LaneSignal')?.lane === 2);
});

test('a relay on loopback offers no lane to the clients of a proxy, and says once what to do', async (t) => {
  const warnings: unknown[] = [];
  const { url } = await start(t, {
    log: (level, _event, { message }) => level === 'warn' && warnings.push(message),
  });
  const proxied = { headers: { 'x-forwarded-for': '198.51.100.9' } };
  const puppets = await Promise.all([proxied, proxied, {}].map((options) => WsPuppet.join(url, {}, options)));
  assert.deepEqual(
    puppets.map(({ welcome }) => welcome.offersLane),
    [false, false, true],
  );
  assert.equal(warnings.length, 1);
  assert.match(String(warnings[0]), /--datagram-address/);
});

test('a draining relay keeps its lanes until its rooms end, and then frees the port', async (t) => {
  const relay = await start(t, { schema: gameSchema });
  const { url: serverUrl, datagramPort = 0 } = relay;
  const [player, conservative] = await Promise.all(
    [true, false].map((datagrams) => Player.join(t, { serverUrl, room: 'last', datagrams })),
  );
  await playOnDatagrams([player]);
  const drained = relay.drain(60_000);
  await playOnDatagrams([player]);
  assert.equal(conservative.connection.stats.path, 'websocket');
  for (const { connection } of [player, conservative]) connection.close();
  await drained;
  assert.ok(await isUdpPortFree(datagramPort));
});

test('a process ends by itself once it has closed a relay with open and half-open lanes', async () => {
  const path = (file: string): string => JSON.stringify(join(rootDir, file));
  const cwd = tempDirInProject({
    'main.ts': `import { createRelay } from 'retick/server';
      import { schema } from ${path('tests/relay/support/schema.ts')};
      import { until, WsPuppet } from ${path('tests/relay/support/sockets.ts')};
      import { WebRtcLane } from ${path('ts/network/client/link/webrtc-lane.ts')};
      import { LoopbackPeer } from ${path('tests/support/node-webrtc.ts')};
      const relay = await createRelay({ schema, datagrams: true });
      const [whole, half] = await Promise.all([WsPuppet.join(relay.url), WsPuppet.join(relay.url)]);
      half.send(${JSON.stringify(OFFER)});
      const signal = (text) => whole.send({ type: 'LaneSignal', lane: 1, text });
      const lane = new WebRtcLane('', { signal, onDatagram() {}, onClose() {} });
      await until('both are answered', () => whole.last('LaneSignal') && half.last('LaneSignal'));
      lane.onSignal(whole.last('LaneSignal').text);
      await until('one is open', () => LoopbackPeer.latest.connectionState === 'connected');
      await relay.close();
      lane.close();
      setTimeout(() => process.exit(1), 5000).unref();`,
  });
  await outputOf(runTypeScript(['main.ts'], { cwd }));
});

test('a room that moves to another relay gets new lanes there, and loses no input', async (t) => {
  const redisPort = await freePort();
  await startRedis(t, redisPort);
  const flags = [
    '--schema',
    join(rootDir, 'tests/client/game/ecs.yaml'),
    '--redis',
    `redis://127.0.0.1:${redisPort}`,
  ];
  const [first, second] = await Promise.all([startRelay(t, flags), startRelay(t, flags)]);
  const players = await Promise.all(
    [1, 2].map(() => Player.join(t, { serverUrl: first.url, room: 'moving' })),
  );
  await playOnDatagrams(players);
  assert.equal(await first.service.stop('SIGTERM'), 0);
  await playOnDatagrams(players);
  await until('the second relay has both on datagrams', async () =>
    /^retick_connections_on_datagrams 2$/m.test(await (await fetch(`${second.httpUrl}/metrics`)).text()),
  );

  for (const player of players) player.tapping = false;
  await playOnDatagrams(players);
  const { taps, outOfOrder } = players[0].runner.get(Walker);
  await until('every tap has landed', () =>
    players.every((player) => taps[player.connection.playerSlot] === player.taps),
  );
  assert.deepEqual([outOfOrder[0], outOfOrder[1]], [0, 0]);
  for (const [tick, hash] of players[1].hashes) assert.equal(hash, players[0].hashes.get(tick) ?? hash);
});
