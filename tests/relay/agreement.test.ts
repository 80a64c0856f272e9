import assert from 'node:assert/strict';
import { test } from 'node:test';
import { digestInBackground } from '../../relay-server/core/state-digest.js';
import { checkpointDigest, NO_SLOT, pack } from '../../ts/network/protocol/index.js';
import { assertAgree, type Puppet } from './support/puppet.js';
import { Stage } from './support/stage.js';

const alarmsOf = (puppet: Puppet): number[][] =>
  puppet
    .all('HashVerdict')
    .flatMap(({ differing }) => (differing.length ? [differing.map(({ slot }) => slot)] : []));
const repairsOf = (puppet: Puppet): number =>
  puppet.all('Sync').filter(({ cause }) => cause === 'repair').length;

function play(stage: Stage, players: Puppet[], seconds: number): void {
  for (let i = 0; i < seconds * 4; i++) {
    for (const player of players) player.input(player.tick + 3);
    stage.run(250);
  }
}

function seat(stage: Stage, count: number): Puppet[] {
  return Array.from({ length: count }, () => stage.join());
}

test('a late joiner gets the checkpoint and a log that does not grow with the match, while all others sleep', () => {
  const stage = new Stage();
  const players = seat(stage, 2);
  play(stage, players, 125);
  for (const player of players) player.awake = false;
  const joiner = stage.join();
  assert.deepEqual(joiner.last('Sync'), {
    type: 'Sync',
    id: 1,
    cause: 'join',
    tick: 7200,
    hasState: true,
    position: 1006,
  });
  assert.ok(joiner.entries.length <= 2 * 4 * 5 + 2);
  assert.equal(stage.room.log.baseTick, 6600);
  stage.run(2000);
  assertAgree(joiner, ...players);
  assert.deepEqual(alarmsOf(joiner), []);
  assert.deepEqual(players[0].all('HashVerdict')[0].agreeing, [0, 1]);
});

test('a client that was away longer than the log reaches back resumes from the checkpoint', () => {
  const stage = new Stage({ room: { checkpointIntervalTicks: 60 } });
  const [other, away] = seat(stage, 3);
  stage.wireOf(away).drop();
  play(stage, [other], 20);
  assert.equal(stage.resume(away).last('Sync')?.hasState, true);
  assertAgree(other, away);
});

test('repairs the minority, even the longest-present player, with one alarm that everyone hears', () => {
  const told: unknown[] = [];
  const stage = new Stage({ hooks: { onDivergence: (_ctx, tick, slots) => told.push([tick, slots]) } });
  const players = seat(stage, 3);
  const spectator = stage.join({ role: 'spectator' });
  play(stage, players, 1.5);
  players[0].corrupt();
  play(stage, players, 5);
  assert.deepEqual(players.map(repairsOf), [1, 0, 0]);
  assert.deepEqual([...players, spectator].map(alarmsOf), Array(4).fill([[0]]));
  assert.deepEqual(told, [[120, [0]]]);
  assertAgree(spectator, ...players);
});

test('a tie that a rerun does not end goes to the longest-present player, whatever the spectators say', () => {
  const stage = new Stage();
  const players = seat(stage, 2);
  const spectators = [stage.join({ role: 'spectator' }), stage.join({ role: 'spectator' })];
  for (const puppet of [players[1], ...spectators]) puppet.corrupt();
  players[1].stubborn = true;
  play(stage, players, 3);
  assert.deepEqual([...players, ...spectators].map(repairsOf), [0, 1, 1, 1]);
  assert.deepEqual([alarmsOf(players[0]), alarmsOf(spectators[0])], [[[1]], [[1], [NO_SLOT]]]);
  assert.equal(players[0].all('HashVerdict')[0].tie, true);
  assertAgree(...players, ...spectators);
});

test('a tie goes to a referee, who may take its time', () => {
  let ready = false;
  const stage = new Stage({
    observeRoom: () => ({
      rule: (_tick, kind) => {
        const { state } = players[1];
        return !ready
          ? 'pending'
          : kind === 'digest'
            ? checkpointDigest(state)
            : Buffer.from(state).toString('hex', 0, 8);
      },
    }),
  });
  const players: Puppet[] = seat(stage, 2);
  players[0].corrupt();
  stage.run(1500);
  assert.deepEqual(alarmsOf(players[0]), []);
  ready = true;
  stage.run(1000);
  assert.deepEqual(players.map(repairsOf), [1, 0]);
});

test('a liar cannot win while the honest majority is disconnected for a few seconds', () => {
  const stage = new Stage({ room: { checkpointIntervalTicks: 120 } });
  const [liar, ...honest] = seat(stage, 3);
  const witness = stage.join({ role: 'spectator' });
  play(stage, honest, 1.5);
  liar.corrupt();
  for (const player of honest) stage.wireOf(player).drop();
  stage.run(6000);
  assert.equal(stage.room.checkpoint, undefined);
  for (const player of honest) stage.resume(player);
  play(stage, honest, 8);
  assert.deepEqual([liar, ...honest, witness].map(repairsOf), [1, 0, 0, 0]);
  assertAgree(witness, liar, ...honest);
});

test('a liar wins no vote alone, and is outvoted when the honest majority wakes', () => {
  const stage = new Stage();
  const [liar, ...honest] = seat(stage, 3);
  liar.corrupt();
  for (const player of honest) player.awake = false;
  stage.run(21_000);
  assert.equal(stage.room.checkpoint, undefined);
  for (const player of honest) player.awake = true;
  stage.run(5000);
  assert.deepEqual([liar, ...honest].map(repairsOf), [1, 0, 0]);
  assertAgree(liar, ...honest);
});

test('an upload that is not the state voted for is thrown out with its sender', () => {
  const stage = new Stage({ room: { checkpointIntervalTicks: 60 } });
  const [cheat, ...honest] = seat(stage, 3);
  cheat.tamperWithUpload = (state) => state.map((byte) => byte + 1);
  play(stage, honest, 6);
  assert.equal(cheat.closeReason, 'Malformed');
  const joiner = stage.join();
  assert.equal(joiner.last('Sync')?.hasState, true);
  assertAgree(joiner, ...honest);
});

test('checkpoints go on when one of two players stays hidden for five minutes, or the log grows long', () => {
  for (const [logBytes, waitSeconds, tick] of [
    [2 ** 24, 295, 18_600],
    [20_000, 35, 2400],
  ]) {
    const stage = new Stage({ limits: { idleMs: 600_000, logBytes } });
    const [hidden, active] = seat(stage, 2);
    hidden.awake = false;
    play(stage, [active], waitSeconds);
    assert.equal(stage.core.env.counters.checkpoints, 0);
    play(stage, [active], 20);
    assert.ok((stage.room.checkpoint?.tick ?? 0) >= tick);
    hidden.send({ type: 'Ping', clientTimeMs: 0 });
    stage.run(10);
    assert.equal(hidden.last('Pong')?.unvouched, true);
  }
});

test('with hash reports off, a vote still finds, announces and repairs a divergence', () => {
  const stage = new Stage({ room: { hashIntervalTicks: 0, checkpointIntervalTicks: 60 } });
  const players = seat(stage, 3);
  players[2].corrupt();
  stage.run(3000);
  assert.deepEqual([alarmsOf(players[0]), players.map(repairsOf)], [[[2]], [0, 0, 1]]);
});

test('ignores reports about the state that a repair replaced', () => {
  const stage = new Stage();
  const players = seat(stage, 3);
  players[2].corrupt();
  stage.run(2500);
  players[2].send({ type: 'HashReport', syncId: 1, hashes: [{ tick: 60, hash: 'f'.repeat(16) }] });
  stage.run(100);
  assert.equal(alarmsOf(players[0]).length, 1);
  players[2].send({ type: 'HashReport', syncId: 2, hashes: [{ tick: 60, hash: 'f'.repeat(16) }] });
  stage.run(100);
  assert.equal(alarmsOf(players[0]).length, 2);
});

test('answers reload requests at most once a second', () => {
  const stage = new Stage({ room: { checkpointIntervalTicks: 60 } });
  const player = stage.join();
  stage.run(1500);
  for (let i = 0; i < 50; i++) player.send({ type: 'ReloadRequest' });
  stage.run(5000);
  assert.equal(player.all('Sync').filter(({ cause }) => cause === 'reload').length, 2);
});

test('digests a large state in the background, and refuses one that lies about its size', async () => {
  const state = new Uint8Array(1 << 20).fill(7);
  const transfer = pack('state', 1, state);
  assert.equal(await digestInBackground(transfer), checkpointDigest(state));
  for (const unpackedBytes of [10, 1 << 19, 1 << 21]) {
    await assert.rejects(async () => digestInBackground({ ...transfer, unpackedBytes }));
  }
  await assert.rejects(async () =>
    digestInBackground({ ...transfer, packed: transfer.packed.subarray(0, 99) }),
  );
});
