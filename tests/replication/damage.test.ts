import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type ECSRunner, RetickError } from 'retick';
import { Snapshot } from 'retick/replication';
import { damaged } from '../protocol/damage.js';
import { Died, Link, Look, PlayerState, Value } from './gen/core.js';
import { createRig, hashOf } from './rig.js';

const { server, entities, tick, addClient } = await createRig();
const client = await addClient();

function churn(now: number): void {
  const entity = entities.createEntity();
  server
    .get(Look)
    .set(entity, { name: [now, 2], nameLength: 2, angle: now * 2, badge: now, badgePresent: true });
  server.get(PlayerState).set(entity, { position: [now], health: now, inventory: [now], inventoryLength: 1 });
  server.get(Link).set(entity, { target: 0 });
  server.get(Value).set(0, { amount: now });
  server.get(Died).emit(now, { victim: entity });
  if (now % 3 === 0) entities.removeEntity(entity - 1);
}

for (let count = 0; count < 8; count++) tick(churn);
client.connected = false;
tick(churn);

function refusesAllDamage(runner: ECSRunner, good: Uint8Array, load: (bytes: Uint8Array) => void): void {
  const before = runner.Simulation.exportState();
  const refuses = (bytes: Uint8Array): void => {
    if (Buffer.from(good).equals(bytes)) return;
    assert.throws(() => load(bytes), RetickError);
  };
  for (let length = 0; length < good.length; length++) refuses(good.subarray(0, length));
  for (let bit = 0; bit < good.length * 8; bit++)
    refuses(good.with(bit >> 3, good[bit >> 3] ^ (1 << (bit % 8))));
  fc.assert(fc.property(damaged([good]), refuses), { seed: 8, numRuns: 3000 });
  // A tick that follows would save any stray write, which exporting a saved tick does not show.
  assert.equal(runner.Simulation.changedSinceSave(), undefined);
  assert.deepEqual(runner.Simulation.exportState(), before);
  const hash = hashOf(runner);
  load(good);
  assert.notEqual(hashOf(runner), hash);
}

test('a truncated or altered delta is refused with the state untouched', () => {
  refusesAllDamage(client.runner, client.deltas[8].bytes, (bytes) => client.receiver.apply(bytes));
});

for (const mode of ['replace', 'merge'] as const) {
  test(`a truncated or altered snapshot does not ${mode} anything`, async () => {
    const target = await createRig();
    target.tick(() => target.server.get(Value).set(target.entities.createEntity(), { amount: 77 }));
    refusesAllDamage(target.server, Snapshot.capture(server).bytes, (bytes) =>
      new Snapshot(bytes).restore(target.server, { mode }),
    );
  });
}

test('the error names the cause', () => {
  const { bytes } = Snapshot.capture(server);
  assert.throws(() => client.receiver.apply(bytes), { code: 'NotADelta' });
  assert.throws(() => new Snapshot(client.deltas[0].bytes).restore(server), { code: 'NotASnapshot' });
  assert.throws(() => new Snapshot(bytes.with(4, 2)).restore(server), { code: 'StateVersion' });
  assert.throws(() => new Snapshot(bytes.subarray(0, 99)).restore(server), { code: 'SnapshotDamaged' });
});
