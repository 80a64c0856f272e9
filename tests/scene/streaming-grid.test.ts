import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type Aabb, Domain, type GridConfig, type StreamingBudget, StreamingGrid } from 'retick/scene';

const { Outer, Margin, Inner } = Domain;
const CONFIG: GridConfig = { cellWidth: 100, marginRadius: 150, padFraction: 0.1, hysteresis: 20 };
const BUDGET: StreamingBudget = {
  vramHlodBudget: 256_000_000,
  vramGeometryBudget: 1_000_000_000,
  maxMaterializedCells: 1024,
  proxyMeshBytes: 4096,
  meanCellGeometryBytes: 1_048_576,
};
const ORIGIN = { x: 0, z: 0 };

const at = (x: number, z = 50): Aabb => ({ min: [x, 1e9, z], max: [x, 1e9, z] });

/** Cells 0 to count - 1 along x. */
async function strip(count: number, budget = BUDGET): Promise<StreamingGrid> {
  const grid = await StreamingGrid.create(CONFIG, budget);
  for (let x = 0; x < count; x++) grid.materialize({ x, z: 0 });
  return grid;
}

function step(grid: StreamingGrid, observers: Aabb[]): Domain | undefined {
  grid.classify(observers);
  for (const transition of grid.takeTransitions()) assert.ok(grid.commitTransition(transition));
  return grid.domainOf(ORIGIN);
}

test('a cell steps in and out at the padded, inclusive and hysteretic edges', async () => {
  const grid = await strip(1);
  assert.deepEqual(
    [261, 260, 280, 111, 110, 130, 131, 281].map((x) => step(grid, [at(x)])),
    [Outer, Margin, Margin, Margin, Inner, Inner, Margin, Outer],
  );
});

test('a cell takes one step at a time, and stays while any observer is near', async () => {
  const grid = await strip(1);
  assert.deepEqual(
    [1, 2, 3].map(() => step(grid, [at(50), at(9999)])),
    [Margin, Inner, Inner],
  );
  assert.deepEqual(
    [1, 2].map(() => step(grid, [at(9999)])),
    [Margin, Outer],
  );
  assert.equal(step(grid, [at(-160, 260)]), Margin);
});

test('a pin jumps and overrides observers, and unpinning resumes stepping', async () => {
  const grid = await strip(1);
  assert.equal(grid.pin({ x: 5, z: 3 }, Inner), false);
  assert.equal(grid.pin(ORIGIN, Inner), true);
  assert.deepEqual([grid.domainOf(ORIGIN), step(grid, []), grid.residentCount], [Outer, Inner, 1]);
  assert.equal(grid.unpin(ORIGIN), true);
  assert.deepEqual([step(grid, []), step(grid, []), grid.residentCount], [Margin, Outer, 0]);
  grid.pin(ORIGIN, Outer);
  assert.equal(step(grid, [at(50)]), Outer);
});

test('only a commit changes a domain, and it applies once', async () => {
  const grid = await strip(2);
  const expected = [0, 1].map((id) => ({ id, coord: { x: id, z: 0 }, from: Outer, to: Margin }));
  grid.classify([at(150)]);
  assert.deepEqual(grid.takeTransitions(), expected);
  assert.deepEqual(grid.takeTransitions(), []);
  grid.classify([at(150)]);
  grid.classify([at(150)]);
  assert.deepEqual(grid.takeTransitions(), expected);
  assert.deepEqual([grid.commitTransition(expected[1]), grid.commitTransition(expected[1])], [true, false]);
  assert.deepEqual(
    [grid.domainAt(99.9, 0), grid.domainAt(100, 0), grid.domainAt(NaN, 0)],
    [Outer, Margin, Outer],
  );
  grid.release(ORIGIN);
  assert.equal(grid.materialize({ x: 7, z: 7 }), 0);
  assert.equal(grid.commitTransition(expected[0]), false);
});

test('NaN and inverted observers see nothing', async () => {
  const grid = await strip(1);
  assert.equal(step(grid, [at(NaN), at(50, NaN), { min: [60, 0, 60], max: [40, 0, 40] }]), Outer);
  assert.equal(step(grid, [at(NaN), at(50)]), Margin);
});

test('budgets are checked at construction', async () => {
  await StreamingGrid.create(CONFIG, { ...BUDGET, vramHlodBudget: 4_194_304 });
  await assert.rejects(StreamingGrid.create(CONFIG, { ...BUDGET, vramHlodBudget: 4_194_303 }), {
    code: 'HlodOverBudget',
  });
  await StreamingGrid.create(CONFIG, BUDGET, [{ maxResidentCells: 953 }]);
  const classes = [{ maxResidentCells: 900 }, { maxResidentCells: 54 }];
  await assert.rejects(StreamingGrid.create(CONFIG, BUDGET, classes), { code: 'GeometryOverBudget' });
});

test('the geometry budget admits pinned cells, then the nearest, and the rest as room is freed', async () => {
  const grid = await strip(9, { ...BUDGET, vramGeometryBudget: 3.5 * 1_048_576 });
  const resident = (): number[] => [...Array(9).keys()].filter((x) => grid.domainOf({ x, z: 0 }) !== Outer);
  grid.pin({ x: 8, z: 0 }, Inner);
  grid.update([at(290)]);
  assert.deepEqual([resident(), grid.deferredCount], [[2, 3, 8], 2]);
  assert.equal(grid.commitTransition({ id: 1, coord: { x: 1, z: 0 }, from: Outer, to: Margin }), false);
  grid.pin({ x: 8, z: 0 }, Outer);
  grid.update([at(290)]);
  grid.update([at(290)]);
  assert.deepEqual([resident(), grid.deferredCount], [[1, 2, 3], 1]);
});

test('each region class has its own limit', async () => {
  const grid = await StreamingGrid.create(CONFIG, BUDGET, [{ maxResidentCells: 1 }, { maxResidentCells: 2 }]);
  [0, 0, 1, 1, 1].forEach((regionClass, x) => grid.materialize({ x, z: 0 }, regionClass));
  assert.deepEqual(
    grid.update([at(250)]).map(({ id }) => id),
    [1, 2, 3],
  );
  assert.throws(() => grid.materialize({ x: 9, z: 0 }, 2), { code: 'UnknownRegionClass' });
});

test('the cell limit holds, and only an Outer cell with no pin can be released', async () => {
  const grid = await strip(2, { maxMaterializedCells: 2 });
  assert.equal(grid.materialize({ x: 1, z: 0 }), 1);
  assert.throws(() => grid.materialize({ x: 2, z: 0 }), { code: 'TooManyCells' });
  grid.update([at(-100)]);
  grid.pin({ x: 1, z: 0 }, Outer);
  assert.deepEqual(
    [0, 1, 2].map((x) => grid.release({ x, z: 0 })),
    [false, false, false],
  );
  grid.unpin({ x: 1, z: 0 });
  assert.deepEqual([grid.release({ x: 1, z: 0 }), grid.materialize({ x: 2, z: 0 })], [true, 1]);
});

test('bad settings and arguments are named errors', async () => {
  for (const bad of [
    { cellWidth: 0 },
    { cellWidth: Infinity },
    { marginRadius: -1 },
    { padFraction: NaN },
    { hysteresis: -1 },
  ]) {
    await assert.rejects(StreamingGrid.create({ ...CONFIG, ...bad }, BUDGET), { code: 'BadGridConfig' });
  }
  const cellCounts = [0, 1.5, 2 ** 18 + 1].map((maxMaterializedCells) => ({ maxMaterializedCells }));
  for (const bad of [...cellCounts, { proxyMeshBytes: -1 }, { vramGeometryBudget: NaN }]) {
    await assert.rejects(StreamingGrid.create(CONFIG, { ...BUDGET, ...bad }), { code: 'BadStreamingBudget' });
  }
  const classes = Array.from({ length: 17 }, () => ({ maxResidentCells: 1 }));
  await assert.rejects(StreamingGrid.create(CONFIG, BUDGET, classes), { code: 'BadStreamingBudget' });
  const grid = await strip(1);
  for (const x of [0.5, NaN, 2 ** 32])
    assert.throws(() => grid.materialize({ x, z: 0 }), { code: 'BadValue' });
  assert.throws(() => grid.pin(ORIGIN, 3 as Domain), { code: 'BadValue' });
  assert.throws(() => grid.classify(Array.from({ length: 1025 }, () => at(0))), { code: 'TooManyObservers' });
});

test('cells are found under the lowest free id through any materializing and releasing', async () => {
  const axis = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(-(2 ** 31), 2 ** 31 - 1, 2 ** 20));
  const script = fc.array(fc.tuple(fc.boolean(), axis, axis), { maxLength: 400, size: 'max' });
  const property = fc.asyncProperty(script, async (steps) => {
    const grid = await StreamingGrid.create(CONFIG, { maxMaterializedCells: 16 });
    const cells = new Array<{ x: number; z: number } | undefined>(16).fill(undefined);
    for (const [adding, x, z] of steps) {
      const id = cells.findIndex((cell) => cell?.x === x && cell.z === z);
      if (!adding) assert.equal(grid.release({ x, z }), id >= 0);
      if (!adding && id >= 0) cells[id] = undefined;
      if (adding && id < 0 && cells.includes(undefined)) {
        assert.equal(grid.materialize({ x, z }), cells.indexOf(undefined));
        cells[cells.indexOf(undefined)] = { x, z };
      }
      cells.forEach((cell, expected) => cell && assert.equal(grid.idOf(cell), expected));
      assert.equal(grid.materializedCount, cells.filter(Boolean).length);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});
