import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab, splitHandle } from 'retick';
import { Holder, Match, Placed, Position } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

const holding = (item: number): Prefab => Prefab.create().with(Holder, { item });

test('an entity lives until its last retain goes, and then until the boundary', async () => {
  const { runner, entities } = await localGame();
  const entity = entities.createEntity(Prefab.create().with(Position));
  entities.retain(entity);
  entities.retain(entity);
  entities.release(entity);
  runner.step();
  assert.equal(entities.strongCount(entity), 1);
  entities.release(entity);
  assert.deepEqual([...runner.get(Placed)], [entity]);
  assert.throws(() => entities.release(entity), { code: 'NotRetained' });
  runner.step();
  assert.equal(entities.isAlive(entity), false);
  assert.deepEqual(splitHandle(entities.handle(entities.createEntity())), {
    shard: 0,
    index: entity,
    version: 2,
  });
});

test('a cascade spares what another entity owns', async () => {
  const { runner, entities } = await localGame();
  const c = entities.createEntity();
  const b = entities.createEntity(holding(c));
  const a = entities.createEntity(holding(b));
  const d = entities.createEntity(holding(c));
  entities.retain(a);
  entities.release(a);
  runner.step();
  assert.deepEqual(
    [a, b, c, d].map((entity) => entities.isAlive(entity)),
    [false, false, true, true],
  );
});

test('overwriting a field, removing its component and clearing a singleton each release', async () => {
  const { runner, entities } = await localGame();
  const [holder, match] = [runner.get(Holder), runner.get(Match)];
  const [a, b, c, d, owner] = entities.spawn(Prefab.create(), 5);
  holder.set(owner, { item: a, pockets: [b, b] });
  match.prize = c;
  holder.refs.item.set(owner, d);
  holder.refs.pockets.set(owner, -1, 0);
  runner.step();
  assert.deepEqual(
    [a, b, c, d].map((entity) => entities.isAlive(entity)),
    [false, true, true, true],
  );
  entities.removeComponent(owner, Holder);
  match.prize = -1;
  runner.step();
  assert.deepEqual([entities.count, entities.isAlive(owner)], [1, true]);
});

test('an item that changes hands within a tick survives', async () => {
  const { runner, entities } = await localGame();
  const item = entities.createEntity();
  entities.removeEntity(entities.createEntity(holding(item)));
  const taker = entities.createEntity(holding(item));
  runner.step();
  assert.equal(runner.get(Holder).refs.item.get(taker), item);
});

test('a strong reference is always live', async () => {
  const { runner, entities } = await localGame();
  const [item, dead] = entities.spawn(Prefab.create().with(Position), 2);
  const owners = [...entities.spawn(holding(item), 3)];
  assert.equal(entities.strongCount(item), 3);
  assert.throws(() => entities.removeEntity(item), { code: 'EntityOwned', message: /entity 0/ });
  assert.throws(() => entities.removeAll(runner.get(Placed)), { code: 'EntityOwned' });
  assert.equal(entities.removeEntity(dead), true);
  assert.throws(() => runner.get(Holder).refs.item.set(owners[0], dead), { code: 'NoSuchEntity' });
  assert.throws(() => entities.retain(dead), { code: 'NoSuchEntity' });
  entities.removeAll(entities.query([Holder]));
  runner.step();
  assert.equal(entities.count, 0);
});

test('a chain of 100,000 despawns in one boundary', async () => {
  const { runner, entities } = await localGame({ config: { maxEntities: 100_000 } });
  const chain = entities.spawn(
    Prefab.create().with(Holder, (index) => ({ item: index - 1 })),
    100_000,
  );
  assert.deepEqual(entities.findOwnershipCycles(), []);
  entities.removeEntity(chain[99_999]);
  runner.step();
  assert.equal(entities.count, 0);
});

test('a cycle stays alive, and development reports it once', async (context) => {
  const warn = context.mock.method(console, 'warn', () => {});
  const { runner, entities } = await localGame({
    development: true,
    setup(game) {
      const [outside, a, b, below] = game.get(EntitiesManager).spawn(Prefab.create(), 4);
      game.get(Holder).set(outside, { item: a });
      game.get(Holder).set(a, { item: b });
      game.get(Holder).set(b, { item: a, pockets: [below] });
      game.get(EntitiesManager).removeEntity(outside);
    },
  });
  runner.step(3);
  assert.deepEqual([entities.count, entities.findOwnershipCycles()], [3, [1, 2, 3]]);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(String(warn.mock.calls[0].arguments[0]), /tick 1, an ownership cycle.*: 1, 2, 3\./);
});

test('counts roll back, and reach a late joiner', async () => {
  const options = {
    systems: [system((tick, runner) => tick === 2 && runner.get(EntitiesManager).removeEntity(1))],
    setup(game: { get(kind: typeof EntitiesManager): EntitiesManager }) {
      game.get(EntitiesManager).createEntity(holding(game.get(EntitiesManager).createEntity()));
    },
  };
  const { runner, simulation, entities } = await manualGame(options);
  runner.step(3);
  assert.equal(entities.count, 0);
  simulation.rollBackTo(1);
  assert.equal(entities.strongCount(0), 1);

  const joiner = await manualGame({ systems: options.systems });
  joiner.simulation.loadState(simulation.exportState(1));
  assert.throws(() => joiner.entities.removeEntity(0), { code: 'EntityOwned' });
  joiner.runner.step(1);
  assert.equal(joiner.entities.count, 0);
});
