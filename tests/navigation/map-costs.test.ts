import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeMapCosts } from 'retick/navigation';
import { openField } from './support.js';

const { cost } = await openField();
const [MUD, ROCK, LEDGE, PLAIN, WATER] = [1, 2, 3, 4, 5];
const box = { kind: 'rectangle', properties: {} };

function mapOf(...layers) {
  return {
    ...{ x: -16, y: 0, columns: 4, rows: 1, tileWidth: 16, tileHeight: 16 },
    tiles: {
      [MUD]: { properties: { cost: 5 }, shapes: [] },
      [ROCK]: { properties: {}, shapes: [box] },
      [LEDGE]: { properties: { oneWay: true }, shapes: [box] },
      [WATER]: { properties: { cost: 0 }, shapes: [] },
    },
    layers: layers.map((layer) => ({
      kind: 'tiles',
      path: 'Ground',
      group: -1,
      x: -16,
      y: 0,
      properties: {},
      ...layer,
    })),
  };
}

function row(map, options, width = 5) {
  writeMapCosts(cost, map, options);
  return [...cost.read({ x: 0, y: 0, width, height: 1 })];
}

test('solid tiles and cells beyond the map are walls, and a cost property is the cost', () => {
  assert.deepEqual(row(mapOf({ tiles: [MUD, ROCK, LEDGE, 0] }), { defaultCost: 2 }), [5, 0, 2, 2, 0]);
  assert.deepEqual(
    row(mapOf({ tiles: [PLAIN, 0, LEDGE, MUD], properties: { solid: true } })),
    [0, 1, 1, 0, 0],
  );
});

test("the topmost cost counts, a group's too, and bridges water but not rock", () => {
  const group = { kind: 'group', properties: { cost: 3 } };
  const map = mapOf({ tiles: [WATER, WATER, ROCK, MUD] }, group, {
    tiles: [0, PLAIN, PLAIN, PLAIN],
    group: 1,
  });
  assert.deepEqual(row(map), [0, 3, 0, 3, 0]);
  assert.deepEqual(row(map, { costOf: (tile) => (tile === ROCK ? 9 : undefined) }), [0, 3, 3, 3, 0]);
});

test('a cell takes the worst of the tiles that it overlaps', () => {
  const tiles = [0, MUD, ROCK, 0];
  assert.deepEqual(row(mapOf({ tiles }), { cellSize: 8 }, 9), [1, 1, 5, 5, 0, 0, 1, 1, 0]);
  assert.deepEqual(row(mapOf({ tiles }), { cellSize: 32 }, 3), [5, 0, 0]);
  assert.deepEqual(row(mapOf({ tiles, x: -12 })), [1, 5, 0, 0, 0]);
});

test('a bad cost or a small grid is refused, and the layer is left as it was', () => {
  cost.fill(7);
  const map = mapOf({ tiles: [PLAIN, 0, 0, 0], properties: { cost: 'high' } });
  assert.throws(
    () => row(map),
    /The cost of the layer .Ground. must be a whole number from 0 to 255, not .high./,
  );
  assert.throws(() => row(map, { costOf: () => 1.5 }), /costOf gives for tile 4 must be/);
  assert.throws(() => row(map, { cellSize: 0.5 }), /needs 128 by 32 cells, and the grid has 70 by 41/);
  assert.equal(cost.get(0, 0), 7);
});
