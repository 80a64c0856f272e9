import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type Aabb, SpatialCell } from 'retick/scene';

const X = SpatialCell.MISS;

const cube = (min: number, max: number): Aabb => ({ min: [min, min, min], max: [max, max, max] });

function query(cell: SpatialCell, box: Aabb): [number, number[]] {
  const out = new Uint32Array(cell.rowsInUse);
  return [cell.queryAabb(box, out), [...out]];
}

test('queries are positional, and a freed row stays until compact', async () => {
  const cell = await SpatialCell.create(256);
  const [first, second, third] = [cube(0, 1), cube(5, 6), cube(2, 3)].map((box) => cell.alloc(box));
  assert.equal(X, 0xffffffff);
  assert.deepEqual(query(cell, cube(1, 2)), [2, [0, X, 2]]);
  assert.deepEqual(query(cell, cube(1.5, 1.75)), [0, [X, X, X]]);
  assert.equal(cell.free(first), true);
  assert.deepEqual(query(cell, cube(1, 2)), [1, [X, X, 2]]);
  assert.deepEqual([cell.rowsInUse, cell.liveCount], [3, 2]);
  cell.compact();
  assert.deepEqual(query(cell, cube(1, 2)), [1, [0, X]]);
  assert.deepEqual(
    [first, second, third].map((handle) => cell.rowOf(handle)),
    [-1, 1, 0],
  );
  assert.deepEqual([cell.handleAt(0), cell.handleAt(2)], [third, 0]);
  assert.deepEqual([cell.columns.minX[0], cell.columns.maxZ[1]], [2, 6]);
});

test('a full cell gives no handle, and a stale handle does nothing', async () => {
  const cell = await SpatialCell.create(1);
  const old = cell.alloc(cube(0, 1));
  assert.equal(cell.alloc(cube(0, 1)), 0);
  cell.free(old);
  assert.equal(cell.alloc(cube(0, 1)), 0);
  cell.compact();
  const fresh = cell.alloc(cube(0, 1));
  assert.ok(fresh !== 0 && fresh !== old);
  for (const stale of [old, 0, NaN, fresh + 1, fresh + 0.5, fresh + 2 ** 32]) {
    assert.deepEqual(
      [cell.isLive(stale), cell.free(stale), cell.move(stale, cube(8, 9))],
      [false, false, false],
    );
  }
  assert.deepEqual(query(cell, cube(0, 0)), [1, [0]]);
});

test('NaN and inverted boxes never hit, stored or asked', async () => {
  const cell = await SpatialCell.create(4);
  for (const box of [cube(NaN, 1), cube(1, 0), cube(-Infinity, Infinity)]) cell.alloc(box);
  assert.deepEqual(query(cell, cube(-5, 5)), [1, [X, X, 2]]);
  assert.deepEqual(query(cell, cube(1, 0)), [0, [X, X, X]]);
  assert.deepEqual(query(cell, cube(0, NaN)), [0, [X, X, X]]);
});

test('a bad capacity or a short buffer is a named error', async () => {
  for (const capacity of [0, 1025, -1, 1.5, NaN, 2 ** 32 + 1]) {
    await assert.rejects(SpatialCell.create(capacity), { code: 'BadCapacity' });
  }
  const cell = await SpatialCell.create(1024);
  cell.alloc(cube(0, 1));
  assert.throws(() => cell.queryAabb(cube(0, 1), new Uint32Array(0)), { code: 'BufferTooShort' });
  assert.throws(() => cell.queryAabbDense(cube(7, 8), new Uint32Array(0)), { code: 'BufferTooShort' });
});

test('thousands of cells fit in one page without disturbing each other', async () => {
  const cells = await Promise.all(Array.from({ length: 2000 }, () => SpatialCell.create(64)));
  cells.forEach((cell, i) => cell.alloc(cube(i, i)));
  cells.forEach((cell, i) => assert.deepEqual(query(cell, cube(i, i)), [1, [0]]));
});

test('any sequence of changes leaves both queries equal to brute force', async () => {
  const corner = fc.array(fc.integer({ min: 0, max: 6 }), { minLength: 3, maxLength: 3 });
  const anyBox = fc
    .tuple(corner, corner)
    .map(([min, size]) => ({ min, max: min.map((low, axis) => low + size[axis]) }));
  const action = fc.constantFrom('alloc', 'alloc', 'alloc', 'move', 'free', 'free', 'compact');
  const steps = fc.array(fc.tuple(action, anyBox, anyBox, fc.nat()), { maxLength: 300, size: 'max' });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 70 }), steps, async (capacity, script) => {
    const cell = await SpatialCell.create(capacity);
    const boxes = new Map<number, Aabb>();
    for (const [name, box, asked, choice] of script) {
      const chosen = [...boxes.keys()][choice % boxes.size] ?? 0;
      if (name === 'alloc' && cell.rowsInUse < capacity) boxes.set(cell.alloc(box), box);
      if (name === 'move' && cell.move(chosen, box)) boxes.set(chosen, box);
      if (name === 'free') assert.equal(cell.free(chosen), boxes.delete(chosen));
      if (name === 'compact') cell.compact();
      assert.equal(name === 'compact' ? cell.rowsInUse : cell.liveCount, boxes.size);

      const expected = new Array<number>(cell.rowsInUse).fill(X);
      for (const [handle, { min, max }] of boxes) {
        const hit = [0, 1, 2].every((axis) => min[axis] <= asked.max[axis] && max[axis] >= asked.min[axis]);
        if (hit) expected[cell.rowOf(handle)] = cell.rowOf(handle);
      }
      const dense = expected.filter((row) => row !== X);
      assert.deepEqual(query(cell, asked), [dense.length, expected]);
      assert.deepEqual([...cell.results.subarray(0, cell.queryAabbDense(asked))], dense);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
