import assert from 'node:assert/strict';
import { test } from 'node:test';
import { networkOf } from '../../relay-server/core/address-limits.js';
import { ClientAddresses } from '../../relay-server/net/client-address.js';
import { MAX_MESSAGE_BYTES } from '../../ts/network/protocol/index.js';
import { Puppet } from './support/puppet.js';
import { Stage } from './support/stage.js';

test('cuts off a flood of messages or of bytes, but not the burst after a stall', () => {
  const stage = new Stage();
  const [stalled, chatty, bulky] = [stage.join(), stage.join(), stage.join()];
  for (let i = 0; i < 3000; i++) stalled.send({ type: 'Heartbeat' });
  for (let i = 0; i < 11_000; i++) chatty.send({ type: 'Heartbeat' });
  for (let i = 0; i < 50; i++)
    bulky.send({ type: 'Extension', channel: 'desync', data: new Uint8Array(60_000) });
  stage.run(1000);
  assert.deepEqual(
    [stalled, chatty, bulky].map((client) => client.closeReason),
    [undefined, 'Flooding', 'Flooding'],
  );
  assert.deepEqual([stalled.tick, stage.room.members.length], [60, 1]);
});

test('closes on a message that is too long, malformed or out of place', () => {
  const stage = new Stage();
  const [long, garbled, repeater] = [stage.join(), stage.join(), stage.join()];
  const hasty = stage.connect();
  long.send({ type: 'Extension', channel: 'desync', data: new Uint8Array(MAX_MESSAGE_BYTES) });
  garbled.socket?.send(Uint8Array.of(200));
  repeater.hello();
  hasty.input(1);
  stage.run(3);
  assert.deepEqual(
    [long, garbled, repeater, hasty].map((client) => client.closeReason),
    Array(4).fill('Malformed'),
  );
  assert.equal(garbled.last('Closing')?.message, 'Unknown message type 200.');
});

test('cuts off a client that stops reading, and holds its slot', () => {
  const stage = new Stage({ limits: { sendBufferBytes: 1000 } });
  const [reader, clogged] = [stage.join(), stage.join()];
  stage.wireOf(clogged).clogged = true;
  stage.run(10_000);
  assert.equal(clogged.closeReason, 'TooSlow');
  assert.ok(stage.wireOf(clogged).bufferedBytes < 1300);
  assert.deepEqual([reader.tick, stage.resume(clogged).welcome.resumed], [600, true]);
});

test('closes a connection that never says hello, and one that falls silent', () => {
  const stage = new Stage({ limits: { handshakeMs: 1000, idleMs: 3000 } });
  const [mute, silent] = [stage.connect(), stage.join()];
  silent.awake = false;
  stage.run(1300);
  assert.deepEqual([mute.closeReason, silent.closeReason], ['Idle', undefined]);
  stage.run(2000);
  assert.equal(silent.closeReason, 'Idle');
});

test('skips a checkpoint over either size limit without punishing the player', () => {
  for (const limits of [{ checkpointBytes: 8 }, { unpackedCheckpointBytes: 31 }]) {
    const stage = new Stage({ limits, room: { checkpointIntervalTicks: 60 } });
    const player = stage.join();
    stage.run(2000);
    assert.deepEqual([stage.room.checkpoint, player.closeReason], [undefined, undefined]);
    assert.ok(stage.logs.some(({ event }) => event === 'upload too large'));
  }
});

test('closes a room whose log outgrows the limit, but not one that can be made to checkpoint sooner', () => {
  const reasons = [true, false].map((votes) => {
    const stage = new Stage({ limits: { logBytes: 6000 }, room: { checkpointIntervalTicks: 100_000 } });
    const player = stage.join();
    player.awake = votes;
    for (let i = 0; i < 300; i++) {
      player.input(0);
      stage.run(50);
    }
    return player.closeReason;
  });
  assert.deepEqual(reasons, [undefined, 'RoomClosed']);
});

test('limits rooms and connections, in all and for each address', () => {
  const stage = new Stage({
    limits: { rooms: 3, connections: 6, roomsPerAddressPerMinute: 2, connectionsPerAddress: 3 },
  });
  const attempt = (address: string, room: string): string =>
    stage.join({ room }, new Puppet(), address).last('Closing')?.message ?? 'in';
  assert.deepEqual(
    ['a', 'b', 'c', 'a', 'a'].map((room) => attempt('192.0.2.1', room)),
    ['in', 'in', 'One address may open 2 rooms a minute.', 'in', 'One address may hold 3 connections.'],
  );
  assert.deepEqual(
    ['c', 'd', 'a', 'a'].map((room) => attempt('192.0.2.2', room)),
    ['in', 'The relay holds its limit of 3 rooms.', 'in', 'in'],
  );
  assert.equal(attempt('192.0.2.3', 'a'), 'The relay is full.');
});

test('limits how fast an address may guess at room codes, and forgives with time', () => {
  const stage = new Stage({ limits: { joinsPerAddressPerMinute: 2 } });
  const guess = (): unknown => stage.join({ mayCreate: false }).closeReason;
  assert.deepEqual([guess(), guess(), guess()], ['RoomNotFound', 'RoomNotFound', 'Busy']);
  stage.run(30_000);
  assert.equal(guess(), 'RoomNotFound');
});

test('limits how much of a long log an address may fetch, and leaves other addresses alone', () => {
  const stage = new Stage({ limits: { downloadBytesPerAddressPerMinute: 60_000 } });
  const player = stage.join();
  for (let i = 0; i < 600; i++) player.input(0);
  stage.run(2000);
  const watch = (address?: string): unknown =>
    stage.join({ role: 'spectator' }, new Puppet(), address).closeReason;
  assert.deepEqual(
    [watch(), watch(), watch(), watch('192.0.2.2')],
    [undefined, undefined, 'Busy', undefined],
  );
  stage.run(25_000);
  assert.equal(watch(), undefined);
});

test('counts an IPv6 /64 as one address', () => {
  assert.equal(networkOf('2001:db8::1'), networkOf('2001:0DB8:0:0:ffff::2'));
  assert.notEqual(networkOf('2001:db8::1'), networkOf('2001:db8:0:1::1'));
});

test('believes X-Forwarded-For only as far as trusted proxies wrote it', () => {
  const addresses = new ClientAddresses(['127.0.0.1', '10.0.0.0/8']);
  const from = (remoteAddress: string, forwarded?: string): string =>
    addresses.of({ socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } });
  assert.equal(from('192.0.2.9', '198.51.100.1'), '192.0.2.9');
  assert.equal(from('::ffff:127.0.0.1', '198.51.100.1, 192.0.2.9:4711, 10.1.2.3'), '192.0.2.9');
  assert.equal(from('127.0.0.1', '[2001:db8::1]:80'), '2001:db8::1');
  assert.equal(from('127.0.0.1', 'nonsense'), '127.0.0.1');
  assert.equal(from('127.0.0.1'), '127.0.0.1');
  for (const proxy of ['proxy.example', '10.0.0.0/33', '']) {
    assert.throws(() => new ClientAddresses([proxy]), /A trusted proxy is an address or a range/);
  }
});

test('by default believes one proxy on this machine, and a list replaces that', () => {
  const from = (trusted: string[] | undefined, remoteAddress: string | undefined): string =>
    new ClientAddresses(trusted).of({
      socket: { remoteAddress },
      headers: { 'x-forwarded-for': '192.0.2.9' },
    });
  // A Unix socket has no address.
  for (const proxy of ['127.0.0.1', '::ffff:127.0.0.1', '::1', undefined])
    assert.equal(from(undefined, proxy), '192.0.2.9');
  assert.equal(from(undefined, '10.0.0.1'), '10.0.0.1');
  assert.equal(from([], '127.0.0.1'), '127.0.0.1');
});

test('a limit that the game sets holds for this machine too', () => {
  const stage = new Stage({ limits: { connectionsPerAddress: 2 } });
  const reasons = [1, 2, 3].map(() => stage.join({}, undefined, '127.0.0.1').closeReason);
  assert.deepEqual(reasons, [undefined, undefined, 'Busy']);
});

test('names a mistake in the settings', () => {
  assert.throws(
    () => new Stage({ room: { maxPlayers: 256 } }),
    /room.maxPlayers must be a whole number from 1 to 255/,
  );
  assert.throws(() => new Stage({ room: { fps: NaN } }), /room.fps must be/);
  assert.throws(() => new Stage({ limits: { romos: 1 } as object }), /limits has no "romos"/);
  assert.throws(
    () => new Stage({ queues: { duel: { minPlayers: 3, maxPlayers: 2 } } }),
    /queues.duel.minPlayers/,
  );
});
