import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Prefab } from 'retick';
import { ChangeTracker, DeltaReceiver, RelevanceSet, Snapshot } from 'retick/replication';
import { WorldInspector } from '../../ts/simulation/inspection/world-inspector.js';
import { Holder, Job, Mark, Match, Player, Unit, Units } from './gen/core.js';
import { scripted } from './support.js';

const unit = Prefab.create().with(Unit);

test('a prefab gives each entity lists of its own, and their room comes back when it goes', async () => {
  const { runner, entities, units, tick } = await scripted();
  const prefab = Prefab.create().with(Unit, { ids: [1, 2, 3], stock: { 7: { job: Job.Mine } } });
  for (let round = 0; round < 3; round++) {
    tick(() => {
      const [first, second] = entities.spawn(prefab, 8);
      units.getCursor(first).ids.set(0, 9);
      assert.deepEqual([...units.getCursor(second).ids], [1, 2, 3]);
      assert.equal(units.getCursor(second).stock.get(7)?.job, Job.Mine);
      assert.throws(() => units.getCursor(first).ids.push(4), {
        code: 'ListFull',
        message: /Unit.ids would need 25 elements in all, and its reserve is 24/,
      });
    });
    tick(() => (entities.removeEntity(0), entities.removeAll(runner.get(Units))));
  }
  assert.throws(() => entities.spawn(prefab, 9), { code: 'ListFull' });
});

test('a struct stays a view of its index or key while lists move', async () => {
  const { entities, units, tick } = await scripted();
  const [a, b] = [...entities.spawn(unit, 2)].map((entity) => units.getCursor(entity));
  tick(() => (b.path.push({ at: { x: 1 } }), b.stock.set(5, { at: { y: 2 } })));
  const [{ at }, held] = [b.path.get(0), b.stock.get(5)];
  tick(() => (a.path.resize(50), b.path.resize(9), b.stock.set(1, {})));
  tick(() => (at.x++, held!.at.y++));
  assert.deepEqual([b.path.get(0).at.x, b.stock.get(5)?.at.y, a.path.get(0).at.x], [2, 3, 0]);
  b.path.clear();
  assert.throws(() => at.x, { code: 'NoSuchElement' });
});

test('a refused index, key or value is named, and changes nothing', async () => {
  const { runner, entities, units } = await scripted();
  const entity = entities.createEntity(
    Prefab.create().with(Unit, { ids: [4], few: [4], path: [{ job: Job.Mine }] }),
  );
  const { ids, few, path, stock } = units.getCursor(entity);
  for (const list of [ids, few]) {
    for (const index of [-1, 1, 0.5, NaN]) assert.throws(() => list.get(index), { code: 'NoSuchElement' });
    assert.throws(() => list.insert(2, 1), { code: 'NoSuchElement' });
    assert.throws(() => list.push(1, undefined as never), { code: 'BadValue' });
    assert.throws(() => list.resize(-1), { code: 'BadValue' });
    assert.deepEqual(list.toArray(), [4]);
  }
  assert.throws(() => path.set(0, { job: 9 as never }), { code: 'BadValue', message: /Unit.path.job/ });
  assert.throws(() => stock.set(1, { jbo: 1 } as never), { code: 'NoSuchField' });
  assert.throws(() => units.set(entity, { path: [{}, { job: 9 as never }] }), { code: 'BadValue' });
  assert.throws(() => units.set(entity, { stock: { 1: {}, 1.5: {} } }), { code: 'BadValue' });
  for (const key of [0.5, 2 ** 31, NaN]) assert.throws(() => stock.set(key, {}), { code: 'BadValue' });
  assert.deepEqual([path.get(0).job, stock.size, stock.get(0.5)], [Job.Mine, 0, undefined]);
  assert.throws(() => runner.get(Player).hand.of(2), { code: 'BadValue' });
  entities.removeEntity(entity);
  for (const list of [ids, few]) assert.throws(() => list.push(1), { code: 'NoSuchEntity' });
});

test('a field with a maxLength has the methods, and is still its array and its length', async () => {
  const { runner, entities, units } = await scripted();
  const entity = entities.createEntity(Prefab.create().with(Unit).with(Holder));
  const cursor = units.getCursor(entity);
  cursor.few.set([7, 8], 1);
  cursor.fewLength = 3;
  cursor.few.push(9);
  assert.deepEqual(cursor.few, Int16Array.of(0, 7, 8, 9, 0, 0));
  assert.deepEqual([cursor.fewLength, [...cursor.few.items()]], [4, [0, 7, 8, 9]]);

  const { friends } = runner.get(Holder).getCursor(entity);
  friends.push(entity, -1);
  assert.deepEqual([friends.remove(entity), friends.toArray()], [true, [-1]]);
  const player = runner.get(Player);
  player.slots.of(1).push(3);
  assert.deepEqual([player.slots[4], player.slotsLength[1]], [3, 1]);
  const match = runner.get(Match);
  match.recent.push({ job: Job.Build });
  assert.deepEqual([match.recent[0].job, match.recentLength], [Job.Build, 1]);
});

test("a map's loop may delete and add, and a list sorts and takes its own elements", async () => {
  const match = (await scripted()).runner.get(Match);
  match.flags = new Map([
    [9, true],
    [-4, false],
    [2, true],
  ]);
  const seen: number[] = [];
  for (const [key] of match.flags) {
    seen.push(key);
    if (key === 2) match.flags.set(-9, true).set(5, true);
    else match.flags.delete(key);
  }
  assert.deepEqual(
    [seen, [...match.flags]],
    [
      [-4, 2, 5, 9],
      [
        [-9, true],
        [2, true],
      ],
    ],
  );
  match.log = [3, 1, 2];
  match.log = match.log.sort((a, b) => a - b);
  assert.deepEqual([[...match.log], match.log.at(-1), match.log.at(3)], [[1, 2, 3], 3, undefined]);
});

test('owned elements keep their entities alive, and their cycles are found', async () => {
  const { runner, entities, tick } = await scripted();
  const [owner, a, b] = entities.spawn(Prefab.create().with(Holder), 3);
  const partsOf = (entity: number) => runner.get(Holder).getCursor(entity).parts;
  tick(() => (partsOf(owner).push(a, b), partsOf(b).push(b)));
  assert.deepEqual([entities.strongCount(b), entities.findOwnershipCycles()], [2, [b]]);
  tick(() => (partsOf(b).clear(), partsOf(owner).swapRemove(0)));
  assert.deepEqual([entities.isAlive(a), entities.isAlive(b)], [false, true]);
  Snapshot.capture(runner).restore(runner);
  tick(() => entities.removeEntity(owner));
  assert.equal(entities.count, 0);
});

test('tracking reports just the entities whose elements changed', async () => {
  const { entities, units, tick } = await scripted();
  tick(() => entities.spawn(Prefab.create().with(Unit, { ids: [1, 2], path: [{}] }), 4));
  const tracks = units.tracksNow();
  tick(() => {
    units.getCursor(0).ids.push(3);
    units.getCursor(1).ids = [1, 2];
    units.getCursor(3).path.get(0).at.y = 1;
  });
  assert.deepEqual([...tracks.read().modified], [0, 3]);
  tick();
  assert.deepEqual([...tracks.read().modified], []);
});

test('a delta shows no hidden list, no list of a hidden entity, and no reference to one', async () => {
  const deltasWith = async (secret: number): Promise<Uint8Array[]> => {
    const [server, replica] = [await scripted(), await scripted()];
    const relevant = new RelevanceSet(server.runner, [0]);
    const receiver = new DeltaReceiver(replica.runner);
    const deltas: Uint8Array[] = [];
    new ChangeTracker(server.runner, { slot: 0, relevance: (_, seen) => seen.add(0) }).onDelta.subscribe(
      ({ bytes }) => (deltas.push(bytes), receiver.apply(bytes)),
    );
    server.tick(() =>
      server.entities.spawn(
        Prefab.create()
          .with(Unit, { path: [{}] })
          .with(Mark),
        3,
      ),
    );
    server.tick(() => {
      server.units.getCursor(0).secrets.resize(secret);
      server.units.getCursor(0).path.push({ target: secret });
      server.units.getCursor(1).path.resize(secret * 5);
      server.runner.get(Player).hand.of(1).resize(secret);
    });
    assert.deepEqual(
      [...replica.units.getCursor(0).path].map(({ target }) => target),
      [-1, -1],
    );
    return [...deltas, Snapshot.capture(server.runner, { viewer: 0, relevant }).bytes];
  };
  assert.deepEqual(await deltasWith(1), await deltasWith(2));
});

test('a merge replaces the lists of its entities alone, within the reserve', async () => {
  const [from, into] = [await scripted(), await scripted()];
  from.tick(
    () => (
      from.entities.spawn(Prefab.create().with(Unit, { ids: new Array(12).fill(1) }), 2),
      from.runner.get(Match).log.push(1)
    ),
  );
  into.tick(() => into.entities.spawn(Prefab.create().with(Unit, { ids: new Array(8).fill(2) }), 3));
  const snapshot = Snapshot.capture(from.runner, { relevant: new RelevanceSet(from.runner, [1]) });
  assert.throws(() => snapshot.restore(into.runner, { mode: 'merge' }), { code: 'ListFull' });
  into.tick(() => into.units.getCursor(2).ids.resize(4));
  snapshot.restore(into.runner, { mode: 'merge' });
  const summary = [0, 1, 2]
    .map((entity) => into.units.getCursor(entity).ids)
    .map((ids) => [ids.size, ids.get(0)]);
  assert.deepEqual(
    [summary, into.runner.get(Match).log.size],
    [
      [
        [8, 2],
        [12, 1],
        [4, 2],
      ],
      0,
    ],
  );
});

test('the sync test and the inspector name an element', async () => {
  const { runner, entities, units, tick } = await scripted({ syncTest: { depth: 1 } });
  tick(() => entities.spawn(Prefab.create().with(Unit, { ids: [1, 2], stock: [[3, { job: Job.Mine }]] }), 3));
  const shown = runner.get(WorldInspector).inspect({ entity: 1 }).selected?.components[0].fields ?? [];
  const valueOf = (name: string) => shown.find((field) => field.name === name)?.value;
  assert.deepEqual(['ids.$length', 'ids', 'path.at.x', 'stock.$key', 'stock.job'].map(valueOf), [
    '2',
    '[1, 2]',
    '[]',
    '[3]',
    '[Mine]',
  ]);
  let runs = 0;
  assert.throws(() => tick(() => units.getCursor(2).ids.push(++runs)), {
    message: /entity 2, Unit.ids\[2\]: 1 at first, 2 when/,
  });

  const outside = await scripted({
    syncTest: true,
    setup: (built) => built.get(Player).hand.of(1).push(1, 2),
  });
  outside.runner.get(Player).hand.of(1).set(1, 5);
  assert.throws(() => outside.tick(), { code: 'WriteOutsideTick', message: /player 1, Player.hand\[1\]/ });
});
