import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  type AnyComponent,
  type Class,
  type ECSRunner,
  EntitiesManager,
  PRNG,
  type RunnerOptions,
} from 'retick';
import { RelevanceSet, Snapshot } from 'retick/replication';
import { ManualProvider } from '../core/harness.js';
import { importGenerated } from '../support/generated.js';
import { createRunner, Link, Match, Ownership, Player, PlayerState, Value } from './gen/core.js';
import { config, createRig, hashOf, holds, type Rig } from './rig.js';

async function threeValues(options?: Partial<RunnerOptions>): Promise<Rig> {
  const rig = await createRig(options);
  rig.tick(() =>
    [1, 2, 3].forEach((amount) =>
      rig.server.get(Value).set(rig.entities.createEntity(), { amount, local: 9 }),
    ),
  );
  return rig;
}

test('a full snapshot gives back the same state, and so the same future', async () => {
  const saved = await threeValues();
  saved.tick(() => {
    saved.server.get(Link).set(0, { target: 2, cargo: 1 });
    saved.entities.retain(0);
    saved.entities.removeEntity(2);
    saved.server.get(Match).plot = saved.server.get(PRNG).getRandomInt(0, 1000);
    saved.server.get(Player).gold[3] = 4;
  });
  const loaded = await createRig();
  for (let count = 0; count < 9; count++)
    loaded.tick(() => loaded.server.get(Value).set(loaded.entities.createEntity(), {}));
  const loads: number[] = [];
  loaded.server.Simulation.onStateLoaded.subscribe((tick) => loads.push(tick));
  new Snapshot(Snapshot.capture(saved.server).bytes).restore(loaded.server);
  assert.deepEqual([hashOf(loaded.server), loads], [hashOf(saved.server), [2]]);
  for (const rig of [saved, loaded]) rig.tick(() => [rig.entities.createEntity(), rig.entities.release(0)]);
  assert.equal(hashOf(loaded.server), hashOf(saved.server));
});

test('a relevant snapshot holds only its members, under the same handles', async () => {
  const { server, entities } = await threeValues();
  const target = await createRig();
  Snapshot.capture(server, { relevant: new RelevanceSet(server, [1]) }).restore(target.server);
  assert.deepEqual([target.entities.count, target.entities.handle(1)], [1, entities.handle(1)]);
  assert.equal(target.server.get(Value).getCursor(1).local, 9);
});

test("a viewer's snapshot has defaults for all that the viewer may not see", async () => {
  const { server, tick } = await threeValues();
  tick(() => {
    server.get(Ownership).set(0, { slot: 1 });
    server
      .get(PlayerState)
      .set(0, { ammo: 0xa1a2a3a4, secret: 0xb1b2b3b4, health: 3, inventory: [1, 2], inventoryLength: 1 });
  });
  const snapshot = Snapshot.capture(server, { viewer: 2 });
  assert.ok(holds(Snapshot.capture(server).bytes, 'a4a3a2a1'));
  assert.ok(!holds(snapshot.bytes, 'a4a3a2a1') && !holds(snapshot.bytes, 'b4b3b2b1'));
  snapshot.restore(server);
  const { health, ammo, inventory, inventoryLength } = server.get(PlayerState).getCursor(0);
  assert.deepEqual([health, ammo, [...inventory], inventoryLength], [3, 0, [1, 0, 0, 0], 1]);
  assert.equal(server.get(Value).getCursor(1).local, 0);
});

test('merging evicts the occupant of a row, with what only it owned, and leaves the rest', async () => {
  const { server, entities, tick } = await threeValues();
  const [snapshot, original] = [
    Snapshot.capture(server, { relevant: new RelevanceSet(server, [0]) }),
    entities.handle(0),
  ];
  tick(() => entities.removeEntity(0));
  tick(() => server.get(Link).set(entities.createEntity(), { cargo: 2 }));
  const [occupant, other] = [entities.handle(0), entities.handle(1)];
  const changes = server.get(Value).tracksNow();
  snapshot.restore(server, { mode: 'merge' });
  assert.deepEqual(
    [original, occupant, other].map((handle) => entities.resolve(handle)),
    [0, -1, 1],
  );
  assert.deepEqual([entities.count, server.get(Link).has(0), server.Simulation.tick], [2, false, 3]);
  tick();
  assert.deepEqual([...changes.read().added], [0]);
});

test('a snapshot is of the verified tick, and a world that is set up from it has its tick and state', async () => {
  const { server, tick } = await threeValues({ inputProvider: new ManualProvider() });
  tick(() => server.get(Value).set(0, { amount: 50 }));
  server.Simulation.seal(1);
  server.step(0);
  const snapshot = Snapshot.capture(server);
  const runner = await createRunner({ config, systems: [], setup: (fresh) => void snapshot.restore(fresh) });
  assert.equal(runner.get(Value).unsafe.amount[0], 1);
  assert.deepEqual(Snapshot.capture(runner).bytes, snapshot.bytes);
});

test('a runner that shares its match restores in setup, and refuses to later', async () => {
  const snapshot = Snapshot.capture((await createRig()).server);
  const { server } = await threeValues({
    inputProvider: new ManualProvider(),
    setup: (fresh) => void snapshot.restore(fresh),
  });
  const before = hashOf(server);
  for (const mode of ['replace', 'merge'] as const)
    assert.throws(() => snapshot.restore(server, { mode }), { code: 'OutsideSetup', message: /`setup`/ });
  assert.equal(hashOf(server), before);
});

test('a world that is too small refuses it, and a larger one takes it', async () => {
  const snapshot = Snapshot.capture((await threeValues()).server);
  for (const sizes of [{ maxEntities: 2 }, { shards: [2, 50] }]) {
    const small = await createRunner({ config: sizes, systems: [] });
    assert.throws(() => snapshot.restore(small), { code: 'SnapshotCapacity' });
  }
  const large = await createRunner({ config: { maxEntities: 5000, maxPlayers: 2 }, systems: [] });
  snapshot.restore(large);
  assert.equal(large.get(EntitiesManager).count, 3);
});

type Generated = Record<string, Class<AnyComponent>> & { createRunner: typeof createRunner };

const FIRST_SCHEMA = `
components:
  Hero: { x: float32, gold: uint32, mana: fix16, lost: uint8, path: 'int16[3]', bag: { type: uint8, maxLength: 4 }, pet: owned }
  Ghost: { age: uint8 }
  Tag:
singletons:
  Game: { day: uint16 }
`;
const LATER_SCHEMA = `
components:
  Tag:
  Wings: { span: uint8 }
  Hero:
    pet: entity
    bag: { type: uint8, maxLength: 2 }
    luck: { type: uint8, default: 7 }
    path: { type: 'int32[4]', default: -1 }
    mana: float64
    gold: uint8
    x: float32
singletons:
  Game: { weather: { type: uint8, default: 2 }, day: uint32 }
`;

function fillFirstWorld(runner: ECSRunner, { Hero, Ghost, Tag, Game }: Generated): void {
  const entities = runner.get(EntitiesManager);
  const [gone, hero, pet] = [entities.createEntity(), entities.createEntity(), entities.createEntity()];
  entities.removeEntity(gone);
  runner.get(Hero).set(hero, {
    x: 1.5,
    gold: 1000,
    mana: 0x28000,
    lost: 1,
    path: [1, -2, 3],
    bag: [4, 5, 6],
    bagLength: 3,
    pet,
  });
  runner.get(Ghost).set(pet, { age: 200 });
  runner.get(Tag).set(pet, {});
  Object.assign(runner.get(Game), { day: 12 });
}

const stored = new Uint8Array(readFileSync(new URL('save-v1.bin', import.meta.url)));

test('the stored save game is what its world captures today', async () => {
  const first = await importGenerated<Generated>(FIRST_SCHEMA);
  const runner = await first.createRunner({
    config,
    systems: [],
    setup: (fresh) => fillFirstWorld(fresh, first),
  });
  runner.step(5);
  assert.deepEqual(Snapshot.capture(runner).bytes, stored);
  assert.deepEqual(new Snapshot(stored).restore(runner), { defaulted: [], converted: [], dropped: [] });
});

test('the stored save game loads after its schema gains, loses, reorders and retypes', async () => {
  const later = await importGenerated<Generated>(LATER_SCHEMA);
  const runner = await later.createRunner({ config, systems: [] });
  const dropped = ['Hero.gold', 'Hero.lost', 'Hero.bag', 'Ghost'];
  assert.throws(() => new Snapshot(stored).restore(runner), {
    code: 'SnapshotLoss',
    message: /dropped: \["Hero.gold","Hero.lost","Hero.bag","Ghost"\]/,
  });
  assert.deepEqual(new Snapshot(stored).restore(runner, { dropped }), {
    defaulted: ['Hero.luck', 'Game.weather'],
    converted: ['Hero.pet', 'Hero.bag', 'Hero.path', 'Hero.mana', 'Hero.gold', 'Game.day'],
    dropped,
  });
  const plain = (record: object, names: string): unknown[] =>
    names.split(' ').map((name) => {
      const value: unknown = Reflect.get(record, name);
      return ArrayBuffer.isView(value) ? [...(value as Uint8Array)] : value;
    });
  const hero = runner.get(later.Hero).getCursor(1);
  assert.deepEqual(plain(hero, 'x gold mana luck path bag bagLength pet'), [
    1.5,
    255,
    2.5,
    7,
    [1, -2, 3, -1],
    [4, 5],
    2,
    2,
  ]);
  assert.deepEqual(plain(runner.get(later.Game), 'day weather'), [12, 2]);
  assert.deepEqual(
    [runner.get(later.Tag).has(2), runner.get(later.Wings).has(2), runner.Simulation.tick],
    [true, false, 5],
  );
  runner.Simulation.loadState(runner.Simulation.exportState());
});

test('a relevance set holds rows of its own world', async () => {
  const { server } = await createRig();
  const set = new RelevanceSet(server, [31, 99, -1]).addAll([32, 5, 6], 2);
  set.delete(99);
  assert.deepEqual([[...set], set.size, set.has(-1), set.has(31)], [[5, 31, 32], 3, false, true]);
  for (const bad of [100, 0.5, NaN]) assert.throws(() => set.add(bad), { code: 'BadValue' });
  const other = await createRunner({ systems: [] });
  assert.throws(() => Snapshot.capture(other, { relevant: set }), /another size/);
});
