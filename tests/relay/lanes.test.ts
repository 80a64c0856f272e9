// The two ends of a lane on real UDP, with the test in the place of the socket between them.
import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test, type TestContext } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { DatagramEndpoint } from '../../relay-server/net/datagrams/datagram-endpoint.js';
import type { DatagramOptions } from '../../relay-server/options.js';
import type { Logger } from '../../relay-server/support/logger.js';
import { WebRtcLane } from '../../ts/network/client/link/webrtc-lane.js';
import type { Lane, LaneListener } from '../../ts/network/protocol/index.js';
import { LANE_OPEN_TIMEOUT_MS, type RelaySignal } from '../../ts/network/protocol/webrtc.js';
import { LoopbackPeer } from '../support/node-webrtc.js';
import { isUdpPortFree, LOOPBACK, UdpProxy, udpSocket } from '../support/udp-proxy.js';
import { until } from './support/sockets.js';

const KEYS = { ufrag: 'abcd', password: 'p'.repeat(22), fingerprint: Array(32).fill('AB').join(':') };

class End implements LaneListener {
  readonly lane: Lane;
  readonly signals: string[] = [];
  readonly datagrams: Uint8Array[] = [];
  closes = 0;
  other: End | undefined;

  constructor(open: (listener: LaneListener) => Lane) {
    this.lane = open(this);
  }

  signal(text: string): void {
    this.signals.push(text);
    this.other?.lane.onSignal(text);
  }

  onDatagram(bytes: Uint8Array): void {
    this.datagrams.push(bytes);
  }

  onClose(): void {
    this.closes++;
  }

  /** Sends until the bytes arrive. */
  async deliver(bytes: Uint8Array): Promise<void> {
    await until('a datagram arrives', () => {
      this.lane.send(bytes);
      return this.other?.datagrams.some((datagram) => Buffer.compare(datagram, bytes) === 0);
    });
  }
}

async function startEndpoint(t: TestContext, options: DatagramOptions = {}) {
  const causes: unknown[] = [];
  const log: Logger = (_level, _event, { message }) => causes.push(message);
  const datagrams = { host: LOOPBACK, port: 0, ...options };
  const endpoint = DatagramEndpoint.for({ datagrams }, createServer(), log) ?? assert.fail();
  await endpoint.start();
  const ends: End[] = [];
  const close = (): Promise<void> => {
    for (const end of ends) end.lane.close();
    return endpoint.close();
  };
  t.after(close);
  const accept = (): End => {
    ends.push(new End(endpoint.laneOpenerFor({ client: LOOPBACK, local: LOOPBACK }) ?? assert.fail()));
    return ends[ends.length - 1];
  };
  const connect = async (): Promise<{ client: End; relay: End }> => {
    const [client, relay] = [new End((listener) => new WebRtcLane(LOOPBACK, listener)), accept()];
    ends.push(client);
    [client.other, relay.other] = [relay, client];
    await Promise.all([client.deliver(Uint8Array.of(0)), relay.deliver(Uint8Array.of(0))]);
    return { client, relay };
  };
  return { port: endpoint.port ?? 0, causes, accept, connect, close };
}

test('carries the datagrams of many clients through one port, each to its own lane, and frees the port', async (t) => {
  const { port, connect, close } = await startEndpoint(t);
  const pairs = await Promise.all(Array.from({ length: 8 }, connect));
  for (const [i, { client, relay }] of pairs.entries()) {
    const largest = new Uint8Array(1200).fill(i + 1);
    await Promise.all([client.deliver(largest), relay.deliver(largest.subarray(7))]);
  }
  for (const [i, { client, relay }] of pairs.entries()) {
    assert.deepEqual(
      new Set([...client.datagrams, ...relay.datagrams].map(([first]) => first)),
      new Set([0, i + 1]),
    );
    const signals = relay.signals.map((text) => JSON.parse(text) as RelaySignal);
    assert.deepEqual(
      signals.map(({ addresses, iceServers }) => [addresses, iceServers]),
      [[[{ host: LOOPBACK, port }], []]],
    );
    assert.deepEqual(
      client.signals.map((text) => Object.keys(JSON.parse(text) as object)),
      [Object.keys(KEYS)],
    );
  }
  await close();
  assert.ok(await isUdpPortFree(port));
  assert.ok(pairs.every(({ relay }) => relay.closes === 0));
});

test('tells each end when the other closes', async (t) => {
  const { connect } = await startEndpoint(t);
  const [first, second] = await Promise.all([connect(), connect()]);
  first.client.lane.close();
  second.relay.lane.close();
  await until('both hear of it', () => first.relay.closes + second.client.closes === 2);
  assert.deepEqual([first.client.closes, second.relay.closes], [0, 0]);
});

test('a bad signal ends its lane and no other, and not at once', async (t) => {
  const { accept, connect, causes } = await startEndpoint(t);
  const bystander = await connect();
  const withKey = (change: object): string[] => [JSON.stringify({ ...KEYS, ...change })];
  const cases: [string[], RegExp][] = [
    [[''], /not JSON/],
    [['v=0\r\n'], /not JSON/],
    [['null'], /null/],
    [['[]'], /ufrag is malformed/],
    [withKey({ ufrag: ['abcd'] }), /ufrag is malformed/],
    [withKey({ ufrag: 'a'.repeat(5000) }), /ufrag is malformed/],
    [withKey({ password: `${KEYS.password}\r\na=mid:1` }), /password is malformed/],
    [withKey({ fingerprint: 'AB:CD' }), /fingerprint is malformed/],
    [[...withKey({}), ...withKey({})], /one signal/],
  ];
  for (const [signals, cause] of cases) {
    const end = accept();
    for (const signal of signals) end.lane.onSignal(signal);
    assert.deepEqual([end.closes, end.signals], [0, []]);
    await until('the lane ends', () => end.closes === 1);
    assert.match(String(causes.pop()), cause);
  }
  await bystander.client.deliver(Uint8Array.of(9));
});

test('sends nothing to an address that a client names', async (t) => {
  const { accept, connect } = await startEndpoint(t);
  const named = await udpSocket(t);
  const { port } = named.address();
  const packets: string[] = [];
  named.on('message', (packet) => packets.push(String(packet)));
  const candidate = `candidate:1 1 udp 2130706431 ${LOOPBACK} ${port} typ host`;
  const extras = {
    candidate,
    addresses: [{ host: LOOPBACK, port }],
    iceServers: [{ urls: `stun:${LOOPBACK}:${port}` }],
  };
  const [answered, smuggler] = [accept(), accept()];
  answered.lane.onSignal(JSON.stringify({ ...KEYS, ...extras }));
  smuggler.lane.onSignal(JSON.stringify({ ...KEYS, ufrag: `abcd\r\na=${candidate}` }));
  // A whole handshake takes longer than a first check would.
  await connect();
  named.send('last', port, LOOPBACK);
  await until('the socket has heard itself', () => packets.includes('last'));
  assert.deepEqual([packets, answered.signals.length, smuggler.closes], [['last'], 1, 1]);
});

test('ends a lane whose client opens a second channel', async (t) => {
  const { connect, causes } = await startEndpoint(t);
  const { relay } = await connect();
  for (let i = 0; i < 20; i++) LoopbackPeer.latest.createDataChannel('extra');
  await until('the lane ends', () => relay.closes === 1);
  assert.deepEqual(causes, ['A lane has one channel.']);
});

test('ends a lane that is flooded', async (t) => {
  const { connect, causes } = await startEndpoint(t);
  const { client, relay } = await connect();
  const nowMs = performance.now();
  t.mock.method(performance, 'now', () => nowMs);
  while (relay.closes === 0 && relay.datagrams.length < 20_000) {
    for (let i = 0; i < 100; i++) client.lane.send(Uint8Array.of(1));
    await setImmediate();
  }
  assert.deepEqual(causes, ['5000 datagrams came within 1000 ms.']);
});

test('gives up a lane that never opens, at both ends', async (t) => {
  const { accept, causes } = await startEndpoint(t);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const [relay, client] = [accept(), new End((listener) => new WebRtcLane(LOOPBACK, listener))];
  relay.lane.onSignal(JSON.stringify(KEYS));
  await Promise.resolve();
  t.mock.timers.tick(LANE_OPEN_TIMEOUT_MS);
  t.mock.timers.reset();
  assert.deepEqual([relay.closes, client.closes, causes], [1, 1, ['The lane did not open in time.']]);
});

test('keeps little for a client that takes nothing, and goes on when it does again', async (t) => {
  const proxy = await UdpProxy.start(t);
  const { port, connect } = await startEndpoint(t, { publicAddress: `${LOOPBACK}:${proxy.port}` });
  proxy.target = port;
  const { client, relay } = await connect();
  proxy.loss = 1;
  for (let i = 0; i < 10_000; i++) relay.lane.send(new Uint8Array(1000).fill(1));
  proxy.loss = 0;
  await relay.deliver(Uint8Array.of(2));
  const late = client.datagrams.filter(([first]) => first === 1).length;
  assert.ok(late > 0 && late <= 64, `${late} of 10,000 datagrams were kept`);
});

test("learns its address from the operator's STUN server, and hands clients the TURN server", async (t) => {
  const [proxy, stun] = await Promise.all([UdpProxy.start(t), udpSocket(t)]);
  // A binding response of RFC 8489, whose XOR-MAPPED-ADDRESS is the proxy's.
  stun.on('message', (request, { address, port }) => {
    const response = Buffer.from(`0101000c${request.toString('hex', 4, 20)}00200008000100005e12a443`, 'hex');
    response.writeUInt16BE(proxy.port ^ 0x2112, 26);
    stun.send(response, port, address);
  });
  const server = `${LOOPBACK}:${stun.address().port}`;
  const { accept } = await startEndpoint(t, { iceServers: [`stun:${server}`, `turn:ada:secret@${server}`] });
  const relay = accept();
  relay.lane.onSignal(JSON.stringify(KEYS));
  await until('the relay has its address', () => relay.signals.length === 2);
  const [first, second] = relay.signals.map((text) => JSON.parse(text) as RelaySignal);
  assert.deepEqual(first.iceServers, [
    { urls: `stun:${server}` },
    { urls: `turn:${server}`, username: 'ada', credential: 'secret' },
  ]);
  assert.deepEqual(second, { addresses: [{ host: LOOPBACK, port: proxy.port }] });
});
