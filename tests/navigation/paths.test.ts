import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Navigation } from 'retick/navigation';
import { importGenerated } from '../support/generated.js';
import { Field } from './gen/core.js';
import { draw, openField } from './support.js';

const at = (x, y) => ({ x: x + 0.5, y: y + 0.5 });
const { runner, cost, grid, createGrid } = await openField();

test('open ground is crossed in one line, to the very point', () => {
  cost.fill(1);
  assert.deepEqual(grid.findPath({ x: 1.2, y: 3.7 }, { x: 60.1, y: 30.3 }).points, [{ x: 60.1, y: 30.3 }]);
  assert.deepEqual(grid.findPath(at(4, 4), at(4, 4)), { status: 'found', points: [], cost: 0, work: 0 });
  assert.deepEqual(grid.findPath(at(4, 4), { x: 0.1, y: 9 }).points, [{ x: 0.5, y: 9.5 }]);
});

test('no path or line slips between walls that touch at a corner', () => {
  draw(cost, ['.#', '#.']);
  const point = createGrid({ radius: 0 });
  assert.deepEqual(point.findPath(at(0, 0), at(1, 1), { smooth: false }), {
    status: 'unreachable',
    points: [],
    cost: 0,
    work: 0,
  });
  assert.equal(point.isClear(at(0, 0), at(1, 1)), false);
  assert.equal(point.flowField(at(1, 1)).costAt(at(0, 0)), Infinity);
});

test('a wide unit takes the gap that it fits', () => {
  draw(cost, ['...#...', '.......', '...#...', '...#...', '.......', '.......']);
  const [from, to] = [
    { x: 1, y: 1.5 },
    { x: 6, y: 1.5 },
  ];
  assert.deepEqual(grid.findPath(from, to).points, [to]);
  assert.deepEqual(createGrid({ radius: 1 }).findPath(from, to).points, [{ x: 2, y: 5 }, { x: 5, y: 5 }, to]);
  assert.equal(createGrid({ radius: 1.01 }).canReach(from, at(5, 1)), false);
});

test('smoothing does not leave a road for dearer ground', () => {
  draw(cost, ['19999', '19999', '19999', '11111']);
  assert.deepEqual(grid.findPath(at(0, 0), at(4, 3)).points, [at(0, 2), at(1, 3), at(4, 3)]);
});

test('equal ways are told apart by the fixed rule', () => {
  draw(cost, ['...', '.#.', '...']);
  assert.deepEqual(grid.findPath(at(0, 1), at(2, 1)).points, [at(0, 0), at(2, 0), at(2, 1)]);
  assert.deepEqual(grid.findPath(at(1, 2), at(1, 0)).points, [at(0, 2), at(0, 0), at(1, 0)]);
});

test('a start in a wall leaves by the nearest cell, and with no open cell nothing is reached', () => {
  draw(cost, ['..###.']);
  assert.deepEqual(grid.findPath(at(2, 0), at(0, 0)).points, [at(1, 0), at(0, 0)]);
  assert.deepEqual(grid.findPath(at(0, 0), { x: 1e300, y: -1e300 }).points, [at(1, 0)]);
  assert.deepEqual(grid.flowField(at(0, 0)).directionAt(at(2, 0)), { x: -1, y: 0 });
  cost.fill(0);
  assert.deepEqual(grid.findPath(at(0, 0), at(5, 0)), {
    status: 'unreachable',
    points: [],
    cost: 0,
    work: 0,
  });
  assert.equal(grid.flowField(at(0, 0)).costAt(at(0, 0)), Infinity);
});

test("points are in the game's units, from the origin", () => {
  draw(cost, ['.#.', '...']);
  const scaled = createGrid({ cellSize: 16, origin: { x: -160, y: 32 } });
  const { points, cost: total } = scaled.findPath({ x: -152, y: 40 }, { x: -120, y: 40 });
  assert.deepEqual(
    [points, total],
    [
      [
        { x: -152, y: 56 },
        { x: -120, y: 56 },
        { x: -120, y: 40 },
      ],
      4,
    ],
  );
});

test('a field that is kept follows the layer, and outlasts its place in the cache', () => {
  draw(cost, ['.....']);
  const small = createGrid({ cachedFields: 1 });
  const [west, east] = [at(0, 0), at(4, 0)].map((goal) => small.flowField(goal));
  assert.deepEqual(
    [west, east, west].map((field) => field.costAt(at(1, 0))),
    [1, 3, 1],
  );
  cost.set(0, 0, 7);
  assert.equal(west.costAt(at(1, 0)), 7);
});

test('searches still agree after their counter has wrapped', () => {
  draw(cost, ['...#...', '.#.#.#.', '.#...#.']);
  const first = grid.findPath(at(0, 2), at(6, 2));
  for (let i = 0; i < 65_534; i++) grid.findPath(at(0, 0), at(0, 0));
  assert.deepEqual(grid.findPath(at(0, 2), at(6, 2)), first);
});

test('the longest layer works with the default memory, and a way past the dearest is partial', async () => {
  const { createRunner, Long } = await importGenerated(
    'grids:\n  Long: { $width: 8192, $height: 31, cost: { type: uint8, default: 255 } }',
  );
  const game = await createRunner({ systems: [], config: { maxEntities: 1 } });
  const costs = game.get(Long).cost;
  const long = game.get(Navigation).createGrid({ costs });
  assert.equal(long.findPath(at(0, 0), at(8191, 0)).cost, 8191 * 255);
  for (let y = 1; y < 31; y += 2) costs.fill(0, { x: y % 4 === 1 ? 0 : 1, y, width: 8191, height: 1 });
  assert.equal(long.findPath(at(0, 0), at(0, 30)).status, 'partial');
  assert.equal(long.flowField(at(0, 30)).complete, false);
});

test('what cannot do is refused by name', async () => {
  const other = await openField();
  const refusals = [
    [() => createGrid({ costs: runner.get(Field).height }), /uint8 layer .* not a uint16 one/],
    [() => createGrid({ costs: new Uint8Array(4) }), /costs must be a uint8 layer/],
    [() => createGrid({ costs: other.cost }), /this runner's/],
    [() => createGrid({ cellSize: 0 }), /cellSize must be a finite number above 0, not 0/],
    [() => createGrid({ radius: 8.5 }), /radius must be from 0 to 8/],
    [() => createGrid({ origin: { x: 1 } }), /origin needs a finite x and y/],
    [() => createGrid({ cachedFields: 257 }), /cachedFields must be a whole number from 1 to 256/],
    [() => createGrid({ size: 2 }), { code: 'UnknownOption' }],
    [() => grid.findPath(at(NaN, 0), at(0, 0)), /from needs a finite x and y, not NaN and 0.5/],
    [() => grid.findPath(1, 2), /from needs a finite x and y/],
    [() => grid.findPath(at(0, 0), at(1, 0), { budget: -1 }), /budget is a whole number from 0/],
    [() => grid.findPath(at(0, 0), at(1, 0), { maxWork: 1 }), { code: 'UnknownOption' }],
    [() => grid.flowField(new Array(1001).fill(at(0, 0))), /up to 1,000 goals/],
    [() => grid.flowField(at(0, 0)).costAt(), /needs a finite x and y/],
    [() => Array.from({ length: 1000 }, () => other.createGrid()), { code: 'ScratchFull' }],
  ];
  for (const [attempt, expected] of refusals) assert.throws(attempt, expected);
});
