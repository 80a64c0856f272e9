import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LeaveReason } from '../../relay-server/index.js';
import {
  closeCodeOf,
  Control,
  encodeClientMessage,
  fromHex,
  NO_SLOT,
} from '../../ts/network/protocol/index.js';
import { assertAgree } from './support/puppet.js';
import { build, move, Type } from './support/schema.js';
import { Stage } from './support/stage.js';

test('announces a join and a leave on the ticks of their control entries', () => {
  const stage = new Stage();
  const first = stage.join();
  stage.run(100);
  const second = stage.join();
  second.input(40);
  second.send({ type: 'Leave' });
  stage.run(1000);
  const joined = first.entriesOf(Type.PlayerJoined)[1];
  assert.deepEqual(joined.payload, Uint8Array.of(1, ...fromHex(second.welcome.playerId)));
  assert.deepEqual([joined.tick, first.entriesOf(Control.Join)[1].tick, second.welcome.joinTick], [7, 7, 7]);
  const [left] = first.entriesOf(Type.PlayerLeft);
  assert.deepEqual([left.tick, first.entriesOf(Control.Leave)[0].tick], [40, 40]);
  assert.deepEqual(left.payload, Uint8Array.of(1, LeaveReason.Left));
});

test('reuses a slot, but never leaves and joins it in one tick', () => {
  const stage = new Stage({ room: { maxPlayers: 2 } });
  const stayer = stage.join();
  const leaver = stage.join();
  assert.equal(stage.join().closeReason, 'RoomFull');
  leaver.socket?.close(closeCodeOf('Left'), '');
  const newcomer = stage.join();
  newcomer.input(0);
  stage.run(100);
  const slotOne = stayer.entries.filter(({ slot }) => slot === 1).map(({ tick, type }) => [tick, type]);
  assert.deepEqual(slotOne, [
    [1, Control.Join],
    [2, Control.Leave],
    [3, Control.Join],
    [3, Type.Tap],
  ]);
});

test('a reconnect within the grace period is no leave and no new player, and needs no state', () => {
  const stage = new Stage();
  const [other, player] = [stage.join(), stage.join()];
  stage.run(8000);
  stage.wireOf(player).drop();
  other.input(0);
  stage.run(5000);
  stage.resume(player);
  assert.deepEqual([player.slot, player.welcome.resumed], [1, true]);
  assert.deepEqual(player.last('Sync'), {
    type: 'Sync',
    id: 2,
    cause: 'resume',
    tick: 480,
    hasState: false,
    position: 6,
  });
  stage.run(100);
  const counts = [Type.PlayerJoined, Control.Release, Control.Join, Control.Leave].map(
    (type) => other.entriesOf(type).length,
  );
  assert.deepEqual(counts, [2, 1, 3, 0]);
  assertAgree(player, other);
});

test('after the grace period everyone sees the leave on one tick, and the token joins as a new player', () => {
  const stage = new Stage({ room: { graceMs: 1000 } });
  const [first, dropped, third] = [stage.join(), stage.join(), stage.join()];
  const spectator = stage.join({ role: 'spectator' });
  const { playerId } = dropped.welcome;
  stage.wireOf(dropped).drop();
  stage.run(990);
  assert.deepEqual(first.entriesOf(Control.Leave), []);
  stage.run(110);
  assert.deepEqual(spectator.entriesOf(Type.PlayerLeft)[0].payload, Uint8Array.of(1, LeaveReason.TimedOut));
  assert.equal(stage.resume(dropped).welcome.resumed, false);
  assert.notEqual(dropped.welcome.playerId, playerId);
  stage.run(50);
  assertAgree(first, dropped, third, spectator);
});

test('the newest socket wins, and what the old page held is released', () => {
  const stage = new Stage();
  const old = stage.join();
  old.input(2, Type.Move, move(1));
  stage.run(100);
  const refreshed = stage.join({ resumeToken: old.welcome.resumeToken });
  assert.deepEqual([old.closeReason, refreshed.slot, refreshed.welcome.lastSeq], ['Replaced', 0, 1]);
  assert.equal(refreshed.entriesOf(Control.Release).length, 1);
});

test('a wrong token gets a new slot, and a spectator cannot turn its token into one', () => {
  const stage = new Stage({ room: { maxPlayers: 2 } });
  const owner = stage.join();
  assert.equal(stage.join({ resumeToken: 'f'.repeat(32) }).slot, 1);
  const spectator = stage.join({ role: 'spectator' });
  assert.equal(stage.join({ resumeToken: spectator.welcome.resumeToken }).closeReason, 'RoomFull');
  assert.equal(owner.closeCode, undefined);
});

test('spectators hold no slot, open no room, and have a limit of their own', () => {
  const stage = new Stage({ room: { maxPlayers: 1, maxSpectators: 1 } });
  assert.equal(stage.join({ role: 'spectator' }).closeReason, 'RoomNotFound');
  stage.join();
  const spectator = stage.join({ role: 'spectator' });
  assert.equal(spectator.slot, NO_SLOT);
  assert.equal(stage.join({ role: 'spectator' }).closeReason, 'RoomFull');
  stage.wireOf(spectator).drop();
  assert.equal(stage.join({ role: 'spectator' }).slot, NO_SLOT);
});

test('refuses another build, and says what differs', () => {
  const stage = new Stage();
  stage.join();
  const cases = [
    [{ schemaHash: '0'.repeat(16) }, 'SchemaMismatch', /schema is "0{16}", but the relay's is/],
    [{ gameVersion: '2' }, 'GameVersionMismatch', /game version is "2", but the room's is "1"/],
    [{ maxEntities: 5 }, 'ConfigMismatch', /maxEntities is 5, but the room's is 100/],
    [{ shards: [50, 50] }, 'ConfigMismatch', /shard layout is \[50,50\]/],
  ] as const;
  for (const [difference, reason, message] of cases) {
    const client = stage.join({ build: { ...build, ...difference } });
    assert.equal(client.closeReason, reason);
    assert.match(client.last('Closing')?.message ?? '', message);
  }
  assert.equal(new Stage({ room: { gameVersion: '7' } }).join().closeReason, 'GameVersionMismatch');

  const future = stage.connect();
  const hello = encodeClientMessage({ type: 'Hello', build, room: 'room', mayCreate: true, role: 'player' });
  future.socket?.send(Uint8Array.of(...hello.subarray(0, 5), 9, 0xff));
  stage.run(3);
  assert.equal(future.closeReason, 'ProtocolMismatch');
  assert.match(future.last('Closing')?.message ?? '', /version 9, and the relay version 3/);
});

test('a private room gets a code, and a mistyped code opens nothing', () => {
  const stage = new Stage();
  const { room } = stage.join({ room: '' }).welcome;
  assert.match(room, /^K7XW[0-9A-Y](-[0-9A-Y]{5}){2}$/);
  assert.equal(stage.join({ room, mayCreate: false }).slot, 1);
  assert.equal(stage.join({ room: room.slice(1), mayCreate: false }).closeReason, 'RoomNotFound');
  assert.equal(stage.core.rooms.size, 1);
});

test('an empty room closes, and a client from it is not let into a new match of the same name', () => {
  const stage = new Stage({ room: { graceMs: 100 } });
  const player = stage.join();
  stage.wireOf(player).drop();
  stage.run(2300);
  assert.equal(stage.core.rooms.size, 0);
  assert.equal(stage.resume(player).closeReason, 'RoomNotFound');
  assert.notDeepEqual(stage.join().welcome.seed, player.welcome.seed);
  assert.equal(stage.resume(player).closeReason, 'RoomNotFound');
});

test('replicas get in only where an observer serves them, and get neither seed nor log', () => {
  assert.equal(new Stage().join({ role: 'replica' }).closeReason, 'Refused');
  const stage = new Stage({ observeRoom: () => ({ servesReplicas: true }) });
  const replica = stage.join({ role: 'replica' });
  stage.run(100);
  assert.deepEqual(
    replica.received.map(({ type }) => type),
    ['Welcome'],
  );
  assert.deepEqual(replica.welcome.seed, new Uint8Array(16));
});

test('a client that keeps joining and leaving cannot put off the join of the next player', () => {
  const stage = new Stage({ room: { maxPlayers: 2 }, limits: { inputLeadTicks: 16 } });
  stage.join();
  for (let i = 0; i < 100; i++) stage.join().send({ type: 'Leave' });
  stage.run(300);
  const { joinTick } = stage.join().welcome;
  assert.ok(joinTick <= stage.room.log.sealedTick + 16, `joins on tick ${joinTick}`);
});
