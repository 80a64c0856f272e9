import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Control, SERVER_SLOT } from '../../ts/network/protocol/index.js';
import { assertAgree, type Puppet } from './support/puppet.js';
import { move, Type } from './support/schema.js';
import { Stage } from './support/stage.js';

const ticksOf = (puppet: Puppet, type: number): number[] => puppet.entriesOf(type).map(({ tick }) => tick);

test('seals tick t at t frames, with one bundle for each, however quiet the room', () => {
  const stage = new Stage({ room: { fps: 50 } });
  const player = stage.join();
  stage.run(1998);
  assert.equal(player.tick, 99);
  stage.run(1);
  assert.deepEqual(
    player.all('Bundle').map(({ sealedTick }) => sealedTick),
    Array.from({ length: 100 }, (_, i) => i + 1),
  );
  player.send({ type: 'Ping', clientTimeMs: 7.5 });
  stage.run(2);
  assert.deepEqual(player.last('Pong'), {
    type: 'Pong',
    clientTimeMs: 7.5,
    roomTimeMs: 2002,
    checkpointTick: 0,
  });
});

test('passes an input on before its tick is sealed', () => {
  const stage = new Stage();
  const [sender, other] = [stage.join(), stage.join()];
  sender.input(20);
  stage.run(20);
  assert.deepEqual([other.tick, ticksOf(other, Type.Tap)], [1, [20]]);
});

test('moves a late input to the first open tick, and never puts a later input before an earlier', () => {
  const stage = new Stage();
  const player = stage.join();
  stage.run(1005);
  for (const tick of [0, 30, 70, 65]) player.input(tick);
  stage.run(500);
  assert.deepEqual(ticksOf(player, Type.Tap), [61, 61, 70, 70]);
});

test('spills inputs beyond the limit for a tick, and refuses those that would land too far ahead', () => {
  const stage = new Stage({ limits: { inputsPerTick: 2, inputLeadTicks: 11 } });
  const player = stage.join();
  for (let i = 0; i < 5; i++) player.input(10);
  stage.run(500);
  assert.deepEqual(ticksOf(player, Type.Tap), [10, 10, 11, 11]);
  assert.deepEqual(player.all('InputRefused'), [
    { type: 'InputRefused', seq: 5, inputType: Type.Tap, reason: 'TooFarAhead' },
  ]);
});

test('refuses what no player may send, and the sender plays on', () => {
  const stage = new Stage();
  const [player, spectator] = [stage.join(), stage.join({ role: 'spectator' })];
  player.input(2 ** 32 - 1);
  player.input(5, Type.Round);
  player.input(5, Type.PlayerLeft, Uint8Array.of(1, 0));
  player.input(5, Control.Leave, new Uint8Array(0));
  player.input(5, Type.Tap, Uint8Array.of(1, 2));
  player.input(5);
  spectator.input(5);
  stage.run(200);
  assert.deepEqual(
    player.all('InputRefused').map(({ reason }) => reason),
    ['TooFarAhead', 'ServerOnly', 'ServerOnly', 'UnknownType', 'WrongSize'],
  );
  assert.equal(spectator.last('InputRefused')?.reason, 'NotPlaying');
  assert.deepEqual(
    spectator.entries.map(({ slot, type }) => [slot, type]),
    [
      [0, Control.Join],
      [SERVER_SLOT, Type.PlayerJoined],
      [0, Type.Tap],
    ],
  );
});

test('logs inputs sanitised', () => {
  const stage = new Stage();
  const player = stage.join();
  player.input(2, Type.Move, move(NaN));
  player.input(3, Type.Move, move(9));
  stage.run(100);
  assert.deepEqual(
    player.entriesOf(Type.Move).map(({ payload }) => payload),
    [move(0), move(1)],
  );
});

test('applies a resent input once, and tells a returning client where to count on from', () => {
  const stage = new Stage();
  const player = stage.join();
  const seq = player.input(5);
  stage.run(2);
  stage.wireOf(player).drop();
  assert.equal(stage.resume(player).welcome.lastSeq, seq);
  player.send({ type: 'Inputs', inputs: [{ seq, tick: 6, type: Type.Tap, payload: Uint8Array.of(1) }] });
  stage.run(200);
  assert.deepEqual(ticksOf(player, Type.Tap), [5]);
});

test('sends no entry twice to a client that joins between two bundles', () => {
  const stage = new Stage();
  const first = stage.join();
  first.input(9);
  const second = stage.join();
  first.input(9);
  stage.run(200);
  assert.deepEqual(
    second.entriesOf(Type.Tap).map(({ seq }) => seq),
    [1, 2],
  );
  assertAgree(first, second);
});

test('releases a player once, after 500 ms without a heartbeat, and the others keep their rate', () => {
  const stage = new Stage();
  const [hidden, other] = [stage.join(), stage.join()];
  hidden.input(2, Type.Move, move(1));
  stage.run(3000);
  assert.deepEqual(ticksOf(other, Control.Release), []);

  hidden.awake = false;
  hidden.send({ type: 'Heartbeat' });
  stage.run(3000);
  const [release, ...more] = other.entriesOf(Control.Release);
  assert.deepEqual([release.slot, more, other.tick], [0, [], 360]);
  assert.ok(release.tick > 210 && release.tick <= 215, `released on tick ${release.tick}`);
});

test('on a disconnect, puts the release after all that was sent, and the resent value after the release', () => {
  const stage = new Stage();
  const player = stage.join();
  player.input(30, Type.Move, move(1));
  stage.run(2);
  stage.wireOf(player).drop();
  stage.resume(player).input(3, Type.Move, move(1));
  stage.run(100);
  assert.deepEqual([ticksOf(player, Type.Move), ticksOf(player, Control.Release)], [[30, 31], [30]]);
});

test('an eight-player client gets under 65 messages and 3 KB a second', () => {
  const stage = new Stage();
  const players = Array.from({ length: 8 }, () => stage.join());
  for (let change = 0; change < 4 * 30; change++) {
    for (const player of players) player.input(player.tick + 5, Type.Move, move(change % 2));
    stage.run(250);
  }
  assert.equal(players[0].entriesOf(Type.Move).length, 8 * 4 * 30);
  assert.ok(players[0].received.length / 30 < 62);
  assert.ok(players[0].receivedBytes / 30 < 700);
});

test('an input that overtakes an earlier one waits to be repeated, so neither is lost', () => {
  const stage = new Stage();
  const player = stage.join();
  const input = (seq: number) => ({ seq, tick: 0, type: Type.Tap, payload: Uint8Array.of(seq) });
  for (const seqs of [[2], [1], [1, 2]]) player.send({ type: 'Inputs', inputs: seqs.map(input) });
  stage.run(100);
  assert.deepEqual(
    player.entriesOf(Type.Tap).map(({ seq }) => seq),
    [1, 2],
  );
});
