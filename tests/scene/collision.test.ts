import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab } from 'retick';
import { Fix16 } from 'retick/math';
import { Collision, type CollisionIndexOptions } from 'retick/scene';
import { Bodies, Body, createRunner, Mixed, MixedBodies } from './gen/core.js';
import { hitsOf, pairsOf, stage } from './stage.js';

test('a fast bullet cannot pass through a wall with no thickness', async () => {
  const { index } = await stage([{ x: 500, halfHeight: 10 }]);
  const expected = { entity: 0, fraction: 0.5, distance: 500, x: 500, y: 0, normalX: -1, normalY: 0 };
  assert.deepEqual({ ...index.raycast(0, 0, 1000, 0) }, expected);
  assert.equal(index.sweepCircle(0, 0, 1000, 0, 2)?.x, 498);
  assert.equal(index.sweepBox(0, 12, 1000, 12, 4, 3)?.x, 496);
  assert.equal(index.sweepBox(0, 12, 1000, 12, 3, 1), null);
  assert.equal(index.raycast(0, 0, 499, 0), null);
  assert.equal(index.raycast(0, 0, 1000, 0, 2), null);
  assert.equal(index.raycast(0, 0, 1000, 0, 1, 0), null);
});

test('a small circle is hit at the end of a very long ray', async () => {
  const { index } = await stage([{ radius: 2 ** -10 }]);
  assert.equal(index.raycast(-1e7, 2 ** -11, 1e7, 2 ** -11)?.normalY, 0.5);
  assert.equal(index.raycast(-1e7, 2 ** -9, 1e7, 2 ** -9), null);
});

test('a mover at rest on a floor can slide or leave, but not sink', async () => {
  const tiles = [0, 2, 4].map((x) => ({ x, halfWidth: 1, halfHeight: 1 }));
  const { index } = await stage(tiles);
  assert.equal(index.sweepCircle(0, 2, 4, 2, 1), null);
  assert.equal(index.sweepBox(0, 2, 4, 2, 1, 1), null);
  assert.equal(index.sweepCircle(0, 2, 1, 5, 1), null);
  assert.equal(index.sweepCircle(0, 2, 0, 2, 1), null);
  const sinking = index.sweepCircle(0, 2, 0, 1, 1);
  assert.deepEqual([sinking?.fraction, sinking?.normalY], [0, 1]);
  const inside = index.raycast(0, 0.5, 0, 9);
  assert.deepEqual([inside?.fraction, inside?.normalY], [0, 1]);
});

test('bodies that are not finite, or have a negative size, are left out and counted', async () => {
  const broken = [{ x: NaN }, { y: Infinity }, { radius: NaN }, { radius: -1 }, { halfWidth: Infinity }];
  const { index } = await stage([...broken, { radius: 1 }, { x: 3e38, radius: 3e38 }]);
  assert.deepEqual(hitsOf(index, index.queryBox(-Infinity, -Infinity, Infinity, Infinity)), [5, 6]);
  assert.deepEqual(pairsOf(index), [[5, 6]]);
  assert.deepEqual([index.bodyCount, index.skippedCount], [2, 5]);
});

test('a NaN or inverted query finds nothing', async () => {
  const { index } = await stage([{ radius: 100 }]);
  assert.deepEqual(
    [
      index.queryBox(1, 0, -1, 0),
      index.queryBox(0, 0, NaN, 0),
      index.queryPoint(NaN, 0),
      index.queryCircle(0, 0, -1),
    ],
    [0, 0, 0, 0],
  );
  assert.equal(index.nearest(NaN, 0), null);
  assert.equal(index.nearest(0, 0, NaN), null);
  assert.equal(index.raycast(0, 0, Infinity, 0), null);
  assert.equal(index.sweepCircle(0, 0, 1, 0, -1), null);
});

test('past maxPairs the lowest pairs are kept, and the list says so', async () => {
  const heap = Array.from({ length: 60 }, (_, i) => ({ x: -i / 60, radius: 1 }));
  const all = pairsOf((await stage(heap, 1770)).index);
  for (const maxPairs of [0, 100, 1769, 1770]) {
    const { index } = await stage(heap, maxPairs);
    assert.deepEqual(pairsOf(index), all.slice(0, maxPairs));
    assert.equal(index.findPairs().truncated, maxPairs < 1770);
  }
});

test('pushApart shares the move by inverse mass, and later queries see it', async () => {
  const { runner, index } = await stage([
    { x: 0, radius: 2, inverseMass: 3 },
    { x: 2, radius: 2 },
    { x: 20, halfWidth: 5, halfHeight: 1, inverseMass: 0 },
    { x: 21, y: 1.5, radius: 1 },
    { x: 40, radius: 1 },
    { x: 40, radius: 1 },
    { x: 60, radius: 1, inverseMass: 0 },
    { x: 60, radius: 1, inverseMass: NaN },
  ]);
  index.pushApart();
  const { x, y } = runner.get(Body).unsafe;
  assert.deepEqual([...x.subarray(0, 8)], [-1.5, 2.5, 20, 21, 39, 41, 60, 60]);
  assert.deepEqual([...y.subarray(0, 8)], [0, 0, 0, 2, 0, 0, 0, 0]);
  assert.deepEqual(hitsOf(index, index.queryPoint(41.5, 0)), [5]);
});

test('each iteration of pushApart takes `strength` of the depth that is left', async () => {
  const { runner, index } = await stage([
    { radius: 4, inverseMass: 0 },
    { x: 4, radius: 4 },
  ]);
  index.pushApart(2, 0.5);
  assert.equal(runner.get(Body).unsafe.x[1], 7);
  for (const [iterations, strength] of [
    [-1, 1],
    [1.5, 1],
    [1e9, 1],
    [1, 2],
    [1, NaN],
  ]) {
    assert.throws(() => index.pushApart(iterations, strength), { code: 'BadValue' });
  }
});

test('columns may be fix16, float64 or integers, or one constant', async () => {
  const runner = await createRunner({
    systems: [],
    setup(world) {
      for (const x of [-0x8000, 0x8000]) {
        world
          .get(EntitiesManager)
          .createEntity(Prefab.create().with(Mixed, { x, y: 7, radius: 1, layer: 128, mask: -1 }));
      }
    },
  });
  const { x, y, radius, layer, mask } = runner.get(Mixed).unsafe;
  const filter = runner.get(MixedBodies);
  const index = runner.get(Collision).createIndex({ filter, x, y, radius, layer, mask, halfHeight: 3 });
  assert.deepEqual(hitsOf(index, index.queryPoint(1.5, 10, 128)), [1]);
  index.pushApart();
  assert.deepEqual([x[0], x[1], y[0]], [-0x10000, 0x10000, 7]);
});

test('options that cannot work are refused by name', async () => {
  const { runner } = await stage([]);
  const other = (await stage([])).runner;
  const { x, y } = runner.get(Body).unsafe;
  const { whole, pair } = runner.get(Mixed).unsafe;
  const cases: [Partial<CollisionIndexOptions>, RegExp][] = [
    [{ x: new Float32Array(256) }, /\bx\b.*column/],
    [{ y: other.get(Body).unsafe.y }, /\by\b.*column/],
    [{ y: undefined }, /\by\b.*column/],
    [{ radius: pair }, /radius.*column/],
    [{ radius: x.subarray(1) }, /radius.*column/],
    [{ radius: -1 }, /radius/],
    [{ halfWidth: NaN }, /halfWidth/],
    [{ layer: 0.5 }, /layer/],
    [{ maxPairs: 2 ** 22 + 1 }, /maxPairs/],
    [{ filter: other.get(Bodies) }, /filter/],
  ];
  const create = (options: Partial<CollisionIndexOptions>) =>
    runner.get(Collision).createIndex({ filter: runner.get(Bodies), x, y, ...options });
  for (const [options, message] of cases) assert.throws(() => create(options), { code: 'BadValue', message });
  assert.throws(() => create({ x: whole }).pushApart(), { code: 'BadValue', message: /int32/ });
  assert.throws(() => create({ maxPairs: 2 ** 22 }), { code: 'ScratchFull' });
});

test('pushApart neither moves nor pushes with a body that has gone since the pairs were found', async () => {
  const { runner } = await stage([{ x: 0.5 }, { x: 1.5 }]);
  const { x, y } = runner.get(Body).unsafe;
  const index = runner.get(Collision).createIndex({ filter: runner.get(Bodies), x, y, radius: 1 });
  assert.deepEqual(pairsOf(index), [[0, 1]]);
  runner.get(EntitiesManager).removeEntity(1);
  index.pushApart();
  assert.deepEqual([x[0], x[1]], [0.5, 0]);
});

test('a mover that rests within a rounding error of a flat side never sinks through it', async () => {
  const { index } = await stage([{ halfHeight: 50, radius: 1.25 }]);
  const bits = new BigInt64Array(1);
  const start = new Float64Array(bits.buffer);
  for (const halfWidth of Array.from({ length: 750 }, (_, i) => i / 1000)) {
    for (const ulps of [-1n, 0n, 1n]) {
      start[0] = 1.25 + halfWidth;
      bits[0] += ulps;
      const hit = index.sweepBox(start[0], 0, -5, 0, halfWidth, 1);
      assert.deepEqual(
        [hit?.normalX, Math.round((hit?.fraction ?? 1) * 1e9)],
        [1, 0],
        `${halfWidth} ${ulps}`,
      );
    }
  }
});

test('a mover whose landing is stored as float32 walks on over tiles, jumps, and does not sink', async () => {
  for (let step = 0; step < 40; step++) {
    const tile = { y: 400.3, halfWidth: 16, halfHeight: 10 + step * 0.013 };
    const { index } = await stage([0, 32, 64].map((x) => ({ ...tile, x })));
    for (const shape of [
      { halfWidth: 14, halfHeight: 22 },
      { radius: 7.7 },
      { halfHeight: 9, radius: 3.1 },
    ]) {
      const y = Math.fround(index.sweep(0, 0, 0, 500, shape)!.y);
      assert.equal(index.sweep(0, y, 70, y, shape), null, `walking, on floor ${step}`);
      assert.equal(index.sweep(0, y, 3, y - 10, shape), null, `jumping, on floor ${step}`);
      assert.ok(index.sweep(0, y, 0, y + 1, shape)!.distance < 1e-4, `falling, on floor ${step}`);
    }
  }
});

test('a mover whose stop is stored as fix16 slides along the wall, leaves it, and does not sink', async () => {
  const runner = await createRunner({
    systems: [],
    setup: (world) =>
      world.get(EntitiesManager).createEntity(Prefab.create().with(Mixed, { x: Fix16.fromInt(4) })),
  });
  const { x, y } = runner.get(Mixed).unsafe;
  const filter = runner.get(MixedBodies);
  const index = runner.get(Collision).createIndex({ filter, x, y, halfWidth: 0.5, halfHeight: 100 });
  for (let step = 0; step < 40; step++) {
    const size = 0.3 + step * 0.013;
    for (const shape of [{ halfWidth: size, halfHeight: 1 }, { radius: size }]) {
      const stop = Fix16.toFloat(Fix16.fromFloat(index.sweep(0, 0, 9, 0, shape)!.x));
      assert.equal(index.sweep(stop, 0, stop, 5, shape), null, `sliding, at size ${size}`);
      assert.equal(index.sweep(stop, 0, stop - 1, 1, shape), null, `leaving, at size ${size}`);
      assert.ok(index.sweep(stop, 0, stop + 1, 0, shape)!.distance < 1e-4, `pushing, at size ${size}`);
      assert.equal(index.sweep(stop + 2 ** -14, 0, stop - 1, 1, shape)?.fraction, 0, 'from deeper inside');
    }
  }
});
