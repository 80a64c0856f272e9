import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  ECSConfig,
  EntitiesManager,
  joinHandle,
  PLACEHOLDER_HANDLE,
  Prefab,
  splitHandle,
} from 'retick';
import { Fire, Placed, Position } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

test('a handle is version, shard and index', async () => {
  assert.equal(joinHandle({ shard: 3, index: 5, version: 2 }), 0x200c00005n);
  assert.deepEqual(splitHandle(0x200c00005n), { shard: 3, index: 5, version: 2 });
  assert.deepEqual(splitHandle(PLACEHOLDER_HANDLE), {
    shard: 1023,
    index: 2 ** 22 - 1,
    version: 2 ** 32 - 1,
  });
  assert.throws(() => joinHandle({ shard: 1024, index: 0, version: 1 }), { code: 'BadValue' });

  const { entities } = await localGame({ config: { shards: [3, 4, 5, 10] } });
  const sixth = entities.spawn(Prefab.create(), 6, 3)[5];
  assert.equal(sixth, 3 + 4 + 5 + 5);
  assert.deepEqual(splitHandle(entities.handle(sixth)), { shard: 3, index: 5, version: 1 });
});

test('a reused row has the next version', async () => {
  const { runner, entities } = await localGame();
  const first = entities.handle(entities.createEntity());
  entities.removeEntity(0);
  runner.step();
  const second = entities.handle(entities.createEntity());
  assert.deepEqual(
    [first, second].map(splitHandle),
    [1, 2].map((version) => ({ shard: 0, index: 0, version })),
  );
  assert.deepEqual([entities.resolve(first), entities.resolve(second), entities.versionOf(0)], [-1, 0, 2]);
});

test('no forged handle resolves', async () => {
  const { entities } = await localGame({ config: { shards: [2, 2] } });
  entities.spawn(Prefab.create(), 2, 1);
  const real = entities.handle(2);
  const forged = [
    0n,
    PLACEHOLDER_HANDLE,
    real + (1n << 64n),
    real - (1n << 64n),
    joinHandle({ shard: 0, index: 2, version: 1 }),
    joinHandle({ shard: 0, index: 0, version: 0 }),
    joinHandle({ shard: 2, index: 0, version: 1 }),
    joinHandle({ shard: 1, index: 2 ** 22 - 1, version: 1 }),
  ];
  assert.deepEqual(
    forged.map((handle) => entities.resolve(handle)),
    forged.map(() => -1),
  );
  assert.equal(entities.resolve(real), 2);
});

test('shards divide the rows, and each fills up alone', async () => {
  assert.deepEqual(new ECSConfig({ maxEntities: 10, shards: 4 }).shards, [3, 3, 2, 2]);
  for (const shards of [0, 1025, [], [0]])
    assert.throws(() => new ECSConfig({ shards }), { code: 'BadConfig' });

  const { entities } = await localGame({ config: { maxEntities: 2048, shards: 1024 } });
  assert.deepEqual([...entities.spawn(Prefab.create(), 2, 1023)], [2046, 2047]);
  assert.throws(() => entities.createEntity(undefined, 1023), {
    code: 'EntityCapacity',
    message: /shard 1023/,
  });
  assert.throws(() => entities.createEntity(undefined, 1024), { code: 'NoSuchShard' });
  assert.equal(entities.createEntity(undefined, 1), 2);
});

for (const sharded of [true, false]) {
  test(`my predicted bullet ${sharded ? 'keeps its handle in a shard of its own' : 'loses its handle in a shared shard'}`, async () => {
    const shoot = system((tick, runner) => {
      for (const { meta } of runner.get(AbstractInputProvider).collectTickRPCs(tick, Fire)) {
        const bullet = Prefab.create().with(Position, { x: meta.playerSlot });
        runner.get(EntitiesManager).createEntity(bullet, sharded ? meta.playerSlot : 0);
      }
    });
    const { runner, provider, entities } = await manualGame({ systems: [shoot], config: { shards: [8, 8] } });
    const mine = (): bigint =>
      entities.handle([...runner.get(Placed)].find((e) => runner.get(Position).unsafe.x[e] === 1)!);
    provider.send(3, 1, Fire, {});
    runner.step(4);
    const predicted = mine();
    provider.send(2, 0, Fire, {});
    runner.step(0);
    assert.equal(entities.count, 2);
    assert.equal(mine() === predicted, sharded);
  });
}

test('a despawn that is rolled back leaves the same handle and fields', async () => {
  const despawn = system((tick, runner) => {
    const saved = runner.get(AbstractInputProvider).collectTickRPCs(tick, Fire).length > 0;
    if (tick === 10 && !saved) runner.get(EntitiesManager).removeEntity(0);
  });
  const { runner, provider, entities } = await manualGame({
    systems: [despawn],
    setup: (game) => game.get(EntitiesManager).createEntity(Prefab.create().with(Position, { x: 4 })),
  });
  const handle = entities.handle(0);
  runner.step(12);
  assert.equal(entities.resolve(handle), -1);
  provider.send(10, 0, Fire, {});
  runner.step(0);
  assert.deepEqual(
    [entities.resolve(handle), runner.get(Position).unsafe.x[0], ...runner.get(Placed)],
    [0, 4, 0],
  );
});
