import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeStateHash, EntitiesManager, Prefab } from 'retick';
import {
  Frozen,
  Health,
  Link,
  Match,
  Mixed,
  Moving,
  Placed,
  Player,
  Position,
  Unplaced,
  Velocity,
} from './gen/core.js';
import { localGame, system } from './harness.js';

const mover = Prefab.create().with(Position, { x: 1 }).with(Velocity, { x: 2 });

test('the lowest free row is taken, and a freed one only after the boundary', async () => {
  const { runner, entities } = await localGame();
  assert.deepEqual([entities.createEntity(), entities.createEntity(), entities.createEntity()], [0, 1, 2]);
  assert.equal(entities.removeEntity(1), true);
  assert.equal(entities.removeEntity(1), false);
  assert.equal(entities.createEntity(), 3);
  runner.step();
  assert.equal(entities.createEntity(), 1);
  assert.equal(entities.count, 4);
});

test('a recycled row has defaults, and a dead entity cannot be revived', async () => {
  const { runner, entities } = await localGame();
  const health = runner.get(Health);
  const first = entities.createEntity(Prefab.create().with(Health, { points: 7, shield: 3 }));
  entities.removeEntity(first);
  assert.equal(health.unsafe.points[first], 0);
  assert.throws(() => health.set(first, { points: 1 }), {
    code: 'NoSuchEntity',
    message: /Health to entity 0/,
  });
  assert.throws(() => entities.addComponent(first, Frozen), { code: 'NoSuchEntity' });
  health.unsafe.shield[first] = 9;
  runner.step();
  assert.equal(entities.createEntity(Prefab.create().with(Health)), first);
  assert.deepEqual([health.unsafe.points[first], health.unsafe.shield[first]], [100, 0]);
});

test('a value that is no row never reaches entity 0', async () => {
  const { entities } = await localGame();
  entities.createEntity(mover);
  for (const bad of [undefined, NaN, 0.5, -1, 2 ** 32, '0', null] as number[]) {
    assert.equal(entities.isAlive(bad), false);
    assert.equal(entities.removeEntity(bad), false);
    assert.equal(entities.removeComponent(bad, Position), false);
    assert.equal(entities.handle(bad), 0n);
  }
  assert.ok(entities.hasComponent(0, Position));
});

test('a full world gives one clear error and keeps its state', async () => {
  const spawner = system((_, runner) => void runner.get(EntitiesManager).createEntity(mover), 'Spawner');
  const { runner, entities, simulation } = await localGame({
    systems: [spawner],
    config: { maxEntities: 3 },
  });
  runner.step(3);
  const before = computeStateHash(simulation.mem.buffer);
  assert.throws(() => runner.step(5), {
    code: 'EntityCapacity',
    message: /Spawner failed on tick 4.*3 rows.*maxEntities/,
  });
  runner.step(5);
  assert.equal(computeStateHash(simulation.mem.buffer), before);
  assert.equal(entities.tryCreateEntity(mover), -1);
  assert.throws(() => entities.tryCreateEntity(mover, 1), { code: 'NoSuchShard' });
});

test('set, cursors and columns show the same values for every type', async () => {
  const { runner, entities } = await localGame();
  const mixed = runner.get(Mixed);
  const [a, b] = entities.spawn(Prefab.create().with(Mixed), 2);
  mixed.set(b, { small: -5, wide: 0.1, flag: true, fixed: 65536, path: [9] });
  const [first, second] = [mixed.getCursor(a), mixed.getCursor(b)];
  assert.deepEqual([...first.path], [1, 2, 3]);
  assert.deepEqual(
    [second.small, second.wide, second.flag, second.fixed, ...second.path],
    [-5, 0.1, true, 65536, 9, 0, 0],
  );
  first.flag = true;
  first.path[2] = 7;
  assert.deepEqual([mixed.unsafe.flag[a], mixed.unsafe.path[a * 3 + 2]], [1, 7]);
  assert.throws(() => mixed.set(a, { smal: 1 } as never), { code: 'NoSuchField', message: /Mixed.*smal/ });
  assert.throws(() => mixed.set(a, { path: [1, 2, 3, 4] }), { code: 'BadValue' });
  assert.throws(() => runner.get(Health).getCursor(a), { code: 'MissingComponent' });
});

test('singletons are properties, and player resources are columns by slot', async () => {
  const { runner, entities } = await localGame();
  const [match, player] = [runner.get(Match), runner.get(Player)];
  assert.deepEqual([match.round, match.over, match.leader], [1, false, -1]);
  const hero = entities.createEntity();
  Object.assign(match, { round: 2, over: true, leader: hero });
  match.seen[3] = 1;
  player.avatar.set(7, hero);
  assert.deepEqual([match.round, match.over, match.leader, ...match.seen], [2, true, hero, 0, 0, 0, 1]);
  assert.deepEqual([player.score.length, player.id.length, player.avatar.get(7)], [8, 128, hero]);
  assert.throws(() => player.avatar.set(8, hero), { code: 'NoSuchField' });
  assert.throws(() => Object.assign(match, { rund: 3 }), TypeError);
});

test('a reference to a dead entity reads as none, even when its row is reused', async () => {
  const { runner, entities } = await localGame();
  const link = runner.get(Link);
  const target = entities.createEntity();
  const missile = entities.createEntity(Prefab.create().with(Link, { target, others: [-1, target] }));
  assert.deepEqual([link.refs.target.get(missile), ...link.getCursor(missile).others], [target, -1, target]);
  assert.equal('target' in link.unsafe, false);
  entities.removeEntity(target);
  runner.step();
  assert.equal(entities.createEntity(), target);
  assert.deepEqual([link.getCursor(missile).target, link.refs.others.get(missile, 1)], [-1, -1]);
  assert.throws(() => link.refs.target.set(target, missile), { code: 'MissingComponent' });
});

test('filters follow their components, in ascending order', async () => {
  const { runner, entities } = await localGame();
  const moving = runner.get(Moving);
  entities.spawn(mover, 70);
  const bare = entities.createEntity();
  for (const entity of [0, 31, 32, 69]) entities.addComponent(entity, Frozen);
  entities.removeComponent(5, Velocity);
  const expected = [...Array(70).keys()].filter((entity) => ![0, 5, 31, 32, 69].includes(entity));
  assert.deepEqual([moving.length, [...moving], [...moving.entities]], [65, expected, expected]);
  assert.deepEqual([moving.has(1), moving.has(5)], [true, false]);
  assert.deepEqual([...runner.get(Unplaced)], [bare]);
});

test('a loop visits each member once while entities come and go, and nests', async () => {
  const { runner, entities } = await localGame();
  const placed = runner.get(Placed);
  entities.spawn(mover, 6);
  const visits: number[][] = [];
  for (const entity of placed) {
    entities.removeEntity(entity);
    if (entity === 0) entities.removeEntity(3);
    if (entity === 1) entities.removeComponent(4, Position);
    entities.createEntity(mover);
    visits.push([entity, ...placed]);
  }
  assert.deepEqual(visits, [
    [0, 1, 2, 4, 5, 6],
    [1, 2, 5, 6, 7],
    [2, 5, 6, 7, 8],
    [5, 6, 7, 8, 9],
  ]);
});

test('a loop that is left early or abandoned harms no later one', async () => {
  const { runner, entities } = await localGame();
  const placed = runner.get(Placed);
  entities.spawn(mover, 3);
  const [first] = placed;
  const abandoned = Array.from({ length: 10 }, () => {
    entities.createEntity(mover);
    return placed[Symbol.iterator]();
  });
  entities.removeEntity(first);
  assert.equal(placed.entities.length, 12);
  assert.deepEqual([...abandoned[0]], [1, 2, 3]);
  assert.equal([...abandoned[9]].length, 12);
});

test('an ad hoc query gives cursors with or without the entity', async () => {
  const { runner, entities } = await localGame();
  const both = entities.createEntity(mover);
  entities.createEntity(Prefab.create().with(Position));
  entities.createEntity(Prefab.create().include(mover).with(Frozen));
  const query = entities.query([Position, Velocity], { exclude: [Frozen] });
  assert.equal(entities.query([Position, runner.get(Velocity)], { exclude: [Frozen] }), query);
  for (const [position, velocity] of query.items()) position.x += velocity.x;
  assert.deepEqual(
    [...query.entries()].map(([entity, position]) => [entity, position.x]),
    [[both, 3]],
  );
});

test('one call spawns 10,000 entities, or none', async () => {
  const { runner, entities } = await localGame({ config: { maxEntities: 10_003 } });
  entities.spawn(mover, 5);
  for (const hole of [1, 3]) entities.removeEntity(hole);
  runner.step();
  const wave = Prefab.create()
    .with(Health, { shield: 2 })
    .with(Position, (index) => ({ x: index }))
    .with(Frozen);
  assert.throws(() => entities.spawn(wave, 10_001), { code: 'EntityCapacity' });
  assert.equal(entities.count, 3);
  const spawned = entities.spawn(wave, 10_000);
  assert.deepEqual([...spawned.subarray(0, 4)], [1, 3, 5, 6]);
  const [{ points, shield }, { x }] = [runner.get(Health).unsafe, runner.get(Position).unsafe];
  assert.ok(
    spawned.every((entity, index) => points[entity] === 100 && shield[entity] === 2 && x[entity] === index),
  );
  assert.deepEqual([...runner.get(Moving)], [0, 2, 4]);
});

test('operations on a whole filter equal those on each member', async () => {
  const hashAfter = async (inBulk: boolean): Promise<string> => {
    const { runner, entities, simulation } = await localGame({ config: { shards: [50, 50] } });
    const [moving, placed] = [runner.get(Moving), runner.get(Placed)];
    for (const shard of [0, 1]) entities.spawn(mover, 50, shard);
    for (const entity of [3, 64]) entities.addComponent(entity, Frozen);
    entities.addComponent(7, Health, { points: 1 });
    if (inBulk) entities.addComponentToAll(placed, Health);
    else for (const entity of placed) entities.addComponent(entity, Health);
    assert.equal(runner.get(Health).unsafe.points[7], 1);
    runner.step();
    if (inBulk) entities.removeAll(moving);
    else for (const entity of moving) entities.removeEntity(entity);
    if (inBulk) entities.removeComponentFromAll(placed, Velocity);
    else for (const entity of placed) entities.removeComponent(entity, Velocity);
    runner.step();
    assert.deepEqual([...placed], [3, 64]);
    return computeStateHash(simulation.mem.buffer);
  };
  assert.equal(await hashAfter(true), await hashAfter(false));
});

test("a prefab's values may spawn entities of their own", async () => {
  const { runner, entities } = await localGame();
  const turret = Prefab.create().with(Health);
  const ship = Prefab.create()
    .with(Link, () => ({ others: entities.spawn(turret, 2) }))
    .with(Position, { x: 7 });
  assert.deepEqual([...entities.spawn(ship, 2)], [0, 1]);
  assert.deepEqual([...entities.query([Position, Link])], [0, 1]);
  assert.deepEqual([...entities.query([Health], { exclude: [Position, Link] })], [2, 3, 4, 5]);
  assert.deepEqual([...runner.get(Link).getCursor(1).others], [4, 5]);
});
