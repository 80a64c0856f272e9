import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeStateHash } from 'retick';
import type { Class, ECSRunner, Signal } from 'retick';
import { FieldWriteSystem, Owner, Replication } from 'retick/replication';
import { ManualProvider } from '../core/harness.js';
import {
  Audit,
  Conditions,
  Damage,
  Dealt,
  Died,
  FieldWrite,
  Gong,
  Match,
  Ownership,
  Player,
  PlayerState,
  Plotted,
  Traitor,
  Value,
  Whisper,
} from './gen/core.js';
import { createRig } from './rig.js';

function listen<Data>(runner: ECSRunner, Kind: Class<Signal<Data>>): [number, Data][] {
  const heard: [number, Data][] = [];
  runner.get(Kind).Verified.subscribe(({ tick, data }) => heard.push([tick, data]));
  return heard;
}

test('multicast skips the sender, serverToClient reaches one client, clientToServer none', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const runners = [server, (await addClient({ slot: 1 })).runner, (await addClient({ slot: 2 })).runner];
  const damage = runners.map((runner) => listen(runner, Damage));
  const whispers = runners.map((runner) => listen(runner, Whisper));
  const replication = server.get(Replication);
  tick((now) => {
    server.get(PlayerState).set(entities.createEntity(), {});
    const hidden = entities.createEntity();
    replication.event(PlayerState, 'onDamage', Damage).emit(now, 0, { amount: 5, attacker: hidden }, 1);
    replication.event(PlayerState, 'onWhisper', Whisper).emit(now, 0, { code: 1 }, 1);
    replication.event(PlayerState, 'onReport', Whisper).emit(now, 0, { code: 2 }, 2);
  });
  assert.deepEqual(damage, [[[1, { amount: 5, attacker: 1 }]], [], [[1, { amount: 5, attacker: -1 }]]]);
  assert.deepEqual(
    whispers.map((heard) => heard.map(([, { code }]) => code)),
    [[1, 2], [1], []],
  );
  assert.throws(() => replication.event(PlayerState, 'onDamage', Whisper), { code: 'NoSuchField' });
});

test('signals are withheld if they name a hidden entity or are kept for the server', async () => {
  const { server, entities, tick, addClient } = await createRig();
  let relevant = [0, 1];
  const { runner } = await addClient({ relevance: (_, set) => set.addAll(relevant), serverSignals: [Audit] });
  const [deaths, audits, damage] = [listen(runner, Died), listen(runner, Audit), listen(runner, Damage)];
  tick(() => [0, 1, 2].forEach(() => server.get(PlayerState).set(entities.createEntity(), {})));
  relevant = [];
  tick((now) => {
    for (const victim of [0, 1, 2]) server.get(Died).emit(now, { victim });
    server.get(Audit).emit(now, { code: 1 });
    server.get(Replication).event(PlayerState, 'onDamage', Damage).emit(now, 1, { amount: 1, attacker: -1 });
    entities.removeEntity(0);
    entities.removeEntity(2);
  });
  assert.deepEqual([deaths, audits, damage], [[[2, { victim: -1 }]], [], []]);
});

test('a signal that names no entity is sent only if the schema says so', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const { runner } = await addClient({ relevance: (_, set) => set.add(0) });
  const heard = [listen(runner, Dealt), listen(runner, Died), listen(runner, Gong), listen(runner, Plotted)];
  tick((now) => {
    [0, 1].forEach(() => server.get(Value).set(entities.createEntity(), {}));
    server.get(Dealt).emit(now, { card: 7 });
    for (const entity of [-1, 0, 1]) {
      server.get(Died).emit(now, { victim: entity });
      server.get(Gong).emit(now, { striker: entity });
      server.get(Plotted).emit(now, { against: entity });
    }
  });
  assert.deepEqual(
    heard.map((events) => events.map(([, data]) => data)),
    [[], [{ victim: 0 }], [{ striker: -1 }, { striker: 0 }], []],
  );
});

test('a server signal is not sent as an event either', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const damage = listen((await addClient({ serverSignals: [Damage] })).runner, Damage);
  tick((now) => {
    server.get(PlayerState).set(entities.createEntity(), {});
    server.get(Replication).event(PlayerState, 'onDamage', Damage).emit(now, 0, { amount: 1, attacker: 0 });
  });
  assert.deepEqual(damage, []);
});

test('an event for one client does not show the others who has its component', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const runners = [(await addClient({ slot: 1 })).runner, (await addClient({ slot: 2 })).runner];
  const orders = runners.map((runner) => listen(runner, Whisper));
  tick((now) => {
    server.get(Value).set(entities.createEntity(), {});
    server.get(Ownership).set(0, { slot: 1 });
    server.get(Traitor).set(0, {});
    server.get(Replication).event(Traitor, 'onOrders', Whisper).emit(now, 0, { code: 4 }, 1);
  });
  assert.deepEqual(
    runners.map((runner) => runner.get(Traitor).has(0)),
    [true, false],
  );
  assert.deepEqual(orders, [[[1, { code: 4 }]], []]);
});

test('during a pause, a death is heard if it was in sight, whatever was in sight before the pause', async () => {
  const { server, entities, tick, addClient } = await createRig();
  let inSight = 0;
  const client = await addClient({ relevance: (_slot, relevant) => void relevant.add(inSight) });
  const deaths = listen(client.runner, Died);
  const kill = (victim: number) => (now: number) => {
    server.get(Died).emit(now, { victim });
    entities.removeEntity(victim);
  };
  tick(() => [0, 1].map(() => server.get(Value).set(entities.createEntity(), {})));
  client.tracker.paused = true;
  inSight = 1;
  tick();
  tick(kill(0));
  tick(kill(1));
  client.tracker.paused = false;
  tick();
  assert.deepEqual(deaths, [[4, { victim: -1 }]]);
});

test('reliable events outlast a pause and a loss, once each and in order; unreliable ones do not', async () => {
  const { server, entities, tick, addClient } = await createRig();
  const client = await addClient();
  const [damage, steps] = [listen(client.runner, Damage), listen(client.runner, Whisper)];
  const emitBoth = (now: number): void => {
    server
      .get(Replication)
      .event(PlayerState, 'onDamage', Damage)
      .emit(now, 0, { amount: now, attacker: -1 });
    server.get(Replication).event(PlayerState, 'onStep', Whisper).emit(now, 0, { code: now });
  };
  tick(() => server.get(PlayerState).set(entities.createEntity(), {}));
  client.tracker.paused = true;
  tick(emitBoth);
  client.tracker.paused = false;
  tick(emitBoth);
  client.connected = false;
  tick(emitBoth);
  client.connected = true;
  client.tracker.reset(3);
  tick(emitBoth);
  assert.deepEqual(
    damage.map(([at, { amount }]) => [at, amount]),
    [
      [2, 2],
      [3, 3],
      [4, 4],
      [5, 5],
    ],
  );
  assert.deepEqual(
    steps.map(([at]) => at),
    [3, 5],
  );
});

test('a backlog of events drops its oldest, and never one of a tick that is sent', async () => {
  const { server, tick, addClient } = await createRig({
    config: { maxEntities: 10, signalBytesPerTick: 32_768 },
  });
  const client = await addClient();
  const heard = listen(client.runner, Audit);
  const flood = (now: number): void => {
    for (let code = 0; code < 1000; code++) server.get(Audit).emit(now, { code });
  };
  for (let count = 0; count < 10; count++) tick(flood);
  assert.equal(heard.splice(0).length, 10_000);
  client.tracker.paused = true;
  for (let count = 0; count < 10; count++) tick(flood);
  client.tracker.paused = false;
  tick();
  assert.ok(heard.length > 1000 && heard.length < 10_000);
  assert.deepEqual(heard.at(-1), [20, { code: 999 }]);
});

test('a withheld signal takes no room in a backlog, however full that is', async () => {
  async function heardAfterPauses(hasSecrets: boolean): Promise<number[]> {
    const { server, entities, tick, addClient } = await createRig({
      config: { maxEntities: 10, signalBytesPerTick: 4096 },
    });
    const { runner, tracker } = await addClient({ relevance: () => undefined });
    const heard = listen(runner, Audit);
    tick(() => server.get(PlayerState).set(entities.createEntity(), {}));
    return Array.from({ length: 120 }, (_, extra) => {
      tracker.paused = true;
      for (const count of [100, 100, 100, 100, 100, extra >> 1, extra - (extra >> 1)])
        tick((now) => {
          for (let code = 0; code < count; code++) server.get(Audit).emit(now, { code });
          if (hasSecrets) server.get(Died).emit(now, { victim: 0 });
        });
      tracker.paused = false;
      tick();
      return heard.splice(0).length;
    });
  }
  const counts = await heardAfterPauses(false);
  assert.ok(counts[0] === 500 && counts[119] < 500, 'The backlog never filled');
  assert.deepEqual(await heardAfterPauses(true), counts);
});

test('clients may write only the fields that the schema gives them', async () => {
  const { server, entities, tick } = await createRig();
  const replication = server.get(Replication);
  tick(() => {
    for (const slot of [Owner.Server, 1, Owner.Shared]) {
      const entity = entities.createEntity();
      server.get(Ownership).set(entity, { slot });
      for (const Kind of [Conditions, Value]) server.get<Conditions | Value>(Kind).set(entity, {});
    }
  });
  const writers = (Kind: Class, field: string, rows = [0, 1, 2]): number[][] =>
    rows.map((row) =>
      [1, 2].filter((slot) => replication.mayWrite(slot, replication.fieldId(Kind, field), row)),
    );
  assert.deepEqual(
    [0, 1, 2, 3].map((entity) => replication.ownerOf(entity)),
    [-1, 1, -2, -1],
  );
  assert.deepEqual(writers(Conditions, 'always'), [[], [], []]);
  assert.deepEqual(writers(Conditions, 'serverAuthority'), [[], [], []]);
  assert.deepEqual(writers(Conditions, 'clientAuthority'), [[], [1], []]);
  assert.deepEqual(writers(Conditions, 'multicast', [0, 1, 3, -1]), [[1, 2], [1, 2], [], []]);
  assert.deepEqual(writers(Value, 'local'), [[], [], []]);
  assert.deepEqual(writers(Player, 'score'), [[], [], []]);
  assert.deepEqual(writers(Player, 'colour'), [[], [1], [2]]);
  assert.deepEqual(writers(Match, 'round', [0]), [[]]);
});

test('field writes are checked, and a conflict over a component goes to the higher slot', async () => {
  const inputs = new ManualProvider();
  const { server, entities, tick } = await createRig({ inputProvider: inputs, systems: [FieldWriteSystem] });
  tick(() => {
    for (const slot of [1, Owner.Shared]) {
      const entity = entities.createEntity();
      server.get(Ownership).set(entity, { slot });
      server.get(PlayerState).set(entity, {});
    }
  });
  const write = (slot: number, entity: number, name: string, value: number, element = 0): unknown =>
    inputs.send(2, slot, FieldWrite, {
      entity,
      field: server.get(Replication).fieldId(PlayerState, name),
      element,
      value,
    });
  write(1, 0, 'position', 5, 1);
  write(1, 0, 'position', 1e300, 2);
  write(1, 0, 'position', 6, 3);
  write(1, 0, 'health', 999);
  write(1, 0, 'ammo', 999);
  write(2, 0, 'stance', 9);
  write(1, 1, 'position', 7);
  write(2, 1, 'aim', 8);
  inputs.send(2, 1, FieldWrite, { entity: 0, field: 60_000, value: 1 });
  tick();
  const { position, health, ammo, stance, aim } = server.get(PlayerState).unsafe;
  assert.deepEqual(
    [[...position.subarray(0, 6)], health[0], ammo[0], stance[0], aim[1]],
    [[0, 5, 0, 0, 0, 0], 0, 0, 0, 8],
  );
});

test('a field write is saved though no system has opened the component', async () => {
  const inputs = new ManualProvider();
  const { server, entities, tick } = await createRig({ inputProvider: inputs, systems: [FieldWriteSystem] });
  tick(() => {
    const entity = entities.createEntity();
    server.get(Ownership).set(entity, { slot: 1 });
    server.get(PlayerState).set(entity, {});
  });
  const field = server.get(Replication).fieldId(PlayerState, 'position');
  inputs.send(2, 1, FieldWrite, { entity: 0, field, value: 5 });
  tick();
  assert.equal(server.Simulation.hashAt(2), computeStateHash(server.Simulation.mem.buffer));
});
