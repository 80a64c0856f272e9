import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type PlayerScript, simulateMatch, type VirtualMatch } from 'retick/testing';
import { Crowd } from './crowd.js';
import { quarryOf } from './quarry/game.js';
import { Aim, Walk } from './quarry/gen/core.js';
import { soak } from './soak.js';

test('a hundred matches, with all faults mixed, break no promise', () => {
  const { status, stdout, stderr } = soak('--matches', '100', '--json');
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), {
    matches: 100,
    desyncs: 0,
    falseAlarms: 0,
    lostInputs: 0,
    signalFaults: 0,
  });
});

test('128 players who move two sticks on every tick play on', async () => {
  const inputs: PlayerScript = (_tick, addRPC, { random }) => {
    for (const Stick of [Aim, Walk]) addRPC(Stick, { x: random(), y: random() });
  };
  const script = async (match: VirtualMatch) => {
    const leader = await match.join();
    const { inputs: types } = leader.runner.schema;
    const crowd = new Crowd(
      match,
      leader,
      ['Aim', 'Walk'].map((stick) => types.findIndex(({ name }) => name === stick)),
    );
    for (let count = 1; count < 128; count++) crowd.add();
    // Without checkpoints, the log would pass its limit before this.
    await match.run(22_000);
    assert.deepEqual(
      [leader.connection.state, leader.connection.stats.reconnects, crowd.closes],
      ['connected', 0, []],
    );
    assert.ok(match.log.length > 250 * 60 * 21, `${match.log.length} entries`);
    assert.ok((match.relay.room?.checkpoint?.tick ?? 0) > 900);
  };
  const link = { roundTripMs: 40, jitterMs: 5 };
  await simulateMatch({
    game: quarryOf(0),
    ...link,
    inputs,
    room: { maxPlayers: 128 },
    desyncEvidence: false,
    script,
  });
});
