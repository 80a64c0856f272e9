import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChangeTracker, type Delta, DeltaReceiver, Owner } from 'retick/replication';
import { ManualProvider } from '../core/harness.js';
import {
  Conditions,
  Frozen,
  Link,
  Look,
  Marked,
  Match,
  Orders,
  Ownership,
  Player,
  PlayerState,
  Value,
  Valued,
} from './gen/core.js';
import { type Client, codecs, createRig, hashOf, holds } from './rig.js';

const last = ({ deltas }: Client): Delta => deltas[deltas.length - 1];

test('an idle first tick is an envelope with no base', async () => {
  const rig = await createRig();
  const client = await rig.addClient();
  rig.tick();
  rig.tick();
  assert.deepEqual(
    client.deltas.map(({ tick, baseTick, bytes }) => [tick, baseTick, bytes.length]),
    [
      [1, undefined, 32],
      [2, 1, 32],
    ],
  );
});

test('a spawn carries its first value, and two writes are one change', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const client = await addClient();
  tick(() => server.get(Value).set(entities.createEntity(), { amount: 100 }));
  assert.deepEqual([last(client).spawns, last(client).additions, last(client).changes], [1, 1, 1]);
  assert.ok(holds(last(client).bytes, '0000c842'));
  tick(() => [1, 2].forEach((amount) => server.get(Value).set(0, { amount })));
  assert.deepEqual([last(client).spawns, last(client).changes], [0, 1]);
  assert.equal(client.runner.get(Value).unsafe.amount[0], 2);
  tick(() => server.get(Value).set(0, { amount: NaN, local: 9 }));
  tick(() => server.get(Value).set(0, { amount: -NaN }));
  assert.equal(last(client).changes, 0);
  assert.deepEqual({ ...client.runner.get(Value).unsafe.local.subarray(0, 1) }, { 0: 0 });
});

test('removals, tags and despawns reach the filters, and a reused row is a new entity', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const client = await addClient();
  const valued = (): number[] => [...client.runner.get(Valued)];
  tick(() => [1, 2, 3].forEach((amount) => server.get(Value).set(entities.createEntity(), { amount })));
  tick(() => [Frozen, Marked].forEach((Tag) => server.get(Tag).set(1, {})));
  assert.deepEqual(valued(), [0, 2]);
  assert.equal(client.runner.get(Marked).has(1), false);
  tick(() => entities.removeComponent(1, Frozen));
  assert.deepEqual([last(client).removals, valued()], [1, [0, 1, 2]]);

  client.tracker.paused = true;
  tick(() => entities.removeEntity(0));
  client.tracker.paused = false;
  tick(() => server.get(Frozen).set(entities.createEntity(), {}));
  assert.deepEqual([last(client).despawns, last(client).spawns, valued()], [1, 1, [1, 2]]);
  assert.equal(client.entities.handle(0), entities.handle(0));
  assert.equal(client.runner.Simulation.verifiedTick, 5);
});

test('each condition reaches its recipients, field by field', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const [owner, other] = [await addClient({ slot: 1 }), await addClient({ slot: 2 })];
  const columns = Object.entries(server.get(Conditions).unsafe);
  const hidden = ({ runner }: Client, entity: number): string[] =>
    Object.entries(runner.get(Conditions).unsafe).flatMap(([name, column]) =>
      column[entity] === 7 ? [] : name,
    );
  tick(() => {
    for (const slot of [Owner.Server, 1, Owner.Shared]) {
      const entity = entities.createEntity();
      server.get(Ownership).set(entity, { slot });
      server.get(Conditions).set(entity, Object.fromEntries(columns.map(([name]) => [name, 7])));
    }
  });
  const ownersFields = ['ownerOnly', 'autonomousOnly'];
  assert.deepEqual(
    [0, 1, 2].map((entity) => hidden(owner, entity)),
    [ownersFields, ['skipOwner', 'simulatedOnly'], []],
  );
  assert.deepEqual(
    [0, 1, 2].map((entity) => hidden(other, entity)),
    [ownersFields, ownersFields, []],
  );

  tick(() => server.get(Ownership).set(1, { slot: 2 }));
  assert.deepEqual([hidden(owner, 1), hidden(other, 1)], [ownersFields, ['skipOwner', 'simulatedOnly']]);
});

test('the owner of a PlayerState gets its ammo, others its health, and both its inventory once', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const clients = [await addClient({ slot: 1 }), await addClient({ slot: 2 })];
  const state = server.get(PlayerState);
  tick(() => {
    server.get(Ownership).set(entities.createEntity(), { slot: 1 });
    state.set(0, {
      position: [1, 2, 3],
      health: 50,
      ammo: 30,
      inventory: [7, 99],
      inventoryLength: 1,
      secret: 5,
    });
  });
  assert.ok(holds(last(clients[0]).bytes, '010000000100000007'));
  tick(() => state.set(0, { position: [4, 5, 6], health: 40, ammo: 29, inventory: [8] }));
  const seen = clients.map(({ runner }) => {
    const { position, health, ammo, inventory, inventoryLength, secret } = runner
      .get(PlayerState)
      .getCursor(0);
    return [[...position], health, ammo, [...inventory], inventoryLength, secret];
  });
  assert.deepEqual(seen, [
    [[4, 5, 6], 0, 29, [7, 0, 0, 0], 1, 0],
    [[4, 5, 6], 40, 0, [7, 0, 0, 0], 1, 0],
  ]);
});

test('a component or an entity with nothing to show is itself hidden', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const [owner, other] = [await addClient({ slot: 0 }), await addClient({ slot: 1 })];
  tick(() => {
    for (const entity of [entities.createEntity(), entities.createEntity()]) {
      server.get(Ownership).set(entity, { slot: 0 });
      server.get(Orders).set(entity, { goal: 3 });
    }
    server.get(Value).set(0, {});
  });
  assert.deepEqual([owner.entities.count, owner.runner.get(Orders).has(0)], [2, true]);
  assert.deepEqual([other.entities.count, other.runner.get(Orders).has(0)], [1, false]);
});

test('singletons and player resources follow the same rules', async () => {
  const { server, tick, addClient } = await createRig();
  const { runner } = await addClient({ slot: 1 });
  tick(() => {
    Object.assign(server.get(Match), { round: 3, plot: 8 });
    server.get(Player).score.set([1, 2]);
    server.get(Player).gold.set([10, 20]);
  });
  assert.deepEqual([runner.get(Match).round, runner.get(Match).plot], [3, 0]);
  assert.deepEqual(
    [[...runner.get(Player).score], [...runner.get(Player).gold]],
    [
      [1, 2, 0, 0],
      [0, 20, 0, 0],
    ],
  );
});

test('strings, options, asset ids and opaque values arrive, and no stale tail with them', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const client = await addClient();
  const seen = (): unknown[] => {
    const { name, nameLength, badge, badgePresent, mesh, angle } = client.runner.get(Look).getCursor(0);
    return [Buffer.from(name).toString(), nameLength, badge, badgePresent, [...mesh], angle];
  };
  const values = {
    name: Buffer.from('Margaret'),
    nameLength: 900,
    badge: 4,
    badgePresent: true,
    mesh: [1, 2],
    angle: 91,
  };
  tick(() => server.get(Look).set(entities.createEntity(), values));
  assert.deepEqual(seen(), ['Margaret', 8, 4, true, [1, 2], 90]);
  tick(() => server.get(Look).set(0, { nameLength: 3, badgePresent: false, angle: 200 }));
  assert.deepEqual(seen(), ['Mar\0\0\0\0\0', 3, 0, false, [1, 2], 200]);
});

test('an opaque codec is required, held to its size, and may refuse a value', async () => {
  const { server, entities, tick, addClient } = await createRig();
  assert.throws(() => new ChangeTracker(server), /Look\.angle is opaque/);
  assert.throws(
    () => new DeltaReceiver(server, { codecs: { ...codecs, 'Look.angel': codecs['Look.angle'] } }),
    /angel/,
  );
  const client = await addClient();
  tick();
  client.connected = false;
  tick(() => server.get(Look).set(entities.createEntity(), { angle: 400 }));
  const before = hashOf(client.runner);
  assert.throws(() => client.receiver.apply(last(client).bytes), {
    code: 'DeltaDamaged',
    message: /Not an angle/,
  });
  assert.equal(hashOf(client.runner), before);
  await addClient({ codecs: { 'Look.angle': { ...codecs['Look.angle'], encode: () => new Uint8Array(2) } } });
  assert.throws(() => tick(), /at most 1 bytes/);
});

test('entities enter and leave relevance whole, and references to hidden ones are empty', async () => {
  const { server, entities, tick, addClient } = await createRig();
  let relevant = [0];
  const client = await addClient({ relevance: (_, set) => set.addAll(relevant) });
  const link = client.runner.get(Link).refs;
  const seen = (): unknown[] => [
    client.entities.count,
    link.target.get(0),
    link.cargo.get(0),
    client.runner.get(Value).unsafe.amount[1],
  ];
  tick(() => {
    const [ship, crate] = [entities.createEntity(), entities.createEntity()];
    server.get(Link).set(ship, { target: crate, cargo: crate });
    server.get(Value).set(crate, { amount: 5 });
  });
  for (const [rows, expected] of [
    [[0], [1, -1, -1, 0]],
    [
      [0, 1],
      [2, 1, 1, 5],
    ],
    [[1], [1, -1, -1, 5]],
    [
      [0, 1],
      [2, 1, 1, 5],
    ],
    [[0], [1, -1, -1, 0]],
  ]) {
    relevant = rows;
    tick();
    assert.deepEqual(seen(), expected);
  }
});

test('a delta after a lost one is refused, and a reset heals', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const client = await addClient();
  tick(() => [1, 2].forEach((amount) => server.get(Value).set(entities.createEntity(), { amount })));
  client.connected = false;
  tick(() => entities.removeEntity(0));
  tick(() => server.get(Value).set(1, { amount: 9 }));
  assert.throws(() => client.receiver.apply(last(client).bytes), { code: 'DeltaBase' });
  client.connected = true;
  client.tracker.reset();
  tick();
  assert.deepEqual([client.entities.count, client.runner.get(Value).unsafe.amount[1]], [1, 9]);
});

test('only verified ticks are tracked', async () => {
  const { server, entities, tick, addClient } = await createRig({ inputProvider: new ManualProvider() });
  const client = await addClient();
  tick(() => server.get(Value).set(entities.createEntity(), { amount: 1 }));
  tick(() => server.get(Value).set(0, { amount: 2 }));
  assert.equal(client.deltas.length, 0);
  server.Simulation.seal(1);
  server.step(0);
  assert.equal(client.runner.get(Value).unsafe.amount[0], 1);
});

test('trackers that come and go reuse their memory', async () => {
  const { server } = await createRig();
  for (let count = 0; count < 200; count++) new ChangeTracker(server, { codecs }).dispose();
  assert.throws(() => Array.from({ length: 200 }, () => new ChangeTracker(server, { codecs })), {
    code: 'ScratchFull',
  });
});
