import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  centre,
  dijkstra,
  openField,
  seeded,
  squares,
  stepCost,
  terrains,
  touchesWall,
  WIDTH,
} from './support.js';

const RUNS = { numRuns: Number(process.env.NAVIGATION_RUNS ?? 30), seed: 19 };

const { cost, createGrid } = await openField();
/** They live through every case, so each also tests how a grid follows its layer. */
const kinds = [
  { radius: 0.5, span: 1 },
  { radius: 0.2, span: 1 },
  { radius: 0, span: 1 },
  { radius: 0.5, span: 1, diagonals: false },
  { radius: 0.8, span: 2 },
  { radius: 1.5, span: 3 },
].map(({ span, ...options }) => ({ span, ...options, grid: createGrid({ ...options, cachedFields: 2 }) }));

function forAll(check) {
  const property = fc.property(terrains, fc.nat(kinds.length - 1), fc.nat(), (layer, index, seed) => {
    const kind = kinds[index];
    const cells = squares(layer, kind.span);
    const open = [...cells.keys()].filter((cell) => cells[cell] > 0);
    fc.pre(open.length > 0);
    cost.write(layer);
    const random = seeded(seed);
    const shift = (kind.span - 1) / 2;
    check({
      ...kind,
      layer,
      cells,
      open,
      random,
      pick: () => open[Math.floor(random() * open.length)],
      pointOf: (cell) => ({ x: centre(cell).x + shift, y: centre(cell).y + shift }),
      cellOf: ({ x, y }) => Math.floor(y - shift) * WIDTH + Math.floor(x - shift),
    });
  });
  fc.assert(property, { ...RUNS, endOnFailure: true });
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test("a path costs what Dijkstra's does, and its steps are legal and add up to that", () => {
  forAll(({ grid, cells, diagonals, pick, pointOf, cellOf }) => {
    const goal = pick();
    const costs = dijkstra(cells, [goal], diagonals);
    for (let i = 0; i < 30; i++) {
      const start = pick();
      const path = grid.findPath(pointOf(start), pointOf(goal), { smooth: false });
      assert.equal(path.status, costs[start] < Infinity ? 'found' : 'unreachable');
      assert.equal(grid.canReach(pointOf(start), pointOf(goal)), costs[start] < Infinity);
      let [at, sum] = [pointOf(start), 0];
      for (const point of path.points) {
        sum += stepCost(cells, cellOf(at), point.x - at.x, point.y - at.y, diagonals);
        at = point;
      }
      assert.equal(path.cost, sum / 70);
      if (path.status === 'found') assert.deepEqual([path.cost, at], [costs[start], pointOf(goal)]);
    }
  });
});

test('a path to a goal that is out of reach ends at the nearest cell that is not', () => {
  forAll(({ grid, cells, open, pick, random, pointOf }) => {
    const start = pick();
    const costs = dijkstra(cells, [start]);
    const reached = open.filter((cell) => costs[cell] < Infinity).map(pointOf);
    for (let i = 0; i < 10; i++) {
      const goal = { x: 2 + random() * 66, y: 2 + random() * 37 };
      const { status, points } = grid.findPath(pointOf(start), goal, { smooth: false });
      if (status === 'found') continue;
      const nearest = Math.min(...reached.map((point) => distance(point, goal)));
      assert.equal(distance(points.at(-1) ?? pointOf(start), goal), nearest);
    }
  });
});

test('a smooth path keeps its radius from walls, and is no longer than the steps', () => {
  forAll(({ grid, layer, radius, pick, random, pointOf }) => {
    const near = ({ x, y }) => ({ x: x + random() - 0.5, y: y + random() - 0.5 });
    const length = (points) => points.slice(1).reduce((sum, point, i) => sum + distance(points[i], point), 0);
    for (let i = 0; i < 10; i++) {
      const [start, goal] = [pointOf(pick()), pointOf(pick())];
      const [from, to] = [near(start), near(goal)];
      if (touchesWall(layer, from, radius + 0.01)) Object.assign(from, start);
      const points = [from, ...grid.findPath(from, to, { smooth: true }).points];
      points.slice(1).forEach((end, leg) => {
        const { x, y } = points[leg];
        const samples = Math.ceil(distance(points[leg], end) * 20);
        for (let t = 0; t <= samples; t++) {
          const point = { x: x + ((end.x - x) * t) / samples, y: y + ((end.y - y) * t) / samples };
          if (touchesWall(layer, point, radius)) assert.fail(`a wall at ${point.x}, ${point.y}`);
        }
      });
      const [smooth, steps] = [true, false].map((smooth) => grid.findPath(start, goal, { smooth }));
      if (smooth.status !== 'found') continue;
      assert.ok(length([start, ...smooth.points]) <= length([start, ...steps.points]) + 1e-9, 'it is longer');
    }
  });
});

test("a flow field has Dijkstra's costs, and following it leads to a goal past every wall", () => {
  forAll(({ grid, cells, open, diagonals, pick, random, pointOf, cellOf }) => {
    const goals = Array.from({ length: random() < 0.6 ? 1 : 3 }, pick);
    const costs = dijkstra(cells, goals, diagonals);
    const field = grid.flowField(goals.map(pointOf));
    assert.deepEqual(
      open.filter((cell) => field.costAt(pointOf(cell)) !== costs[cell]),
      [],
    );
    for (let i = 0; i < 5; i++) {
      const at = pointOf(pick());
      for (let steps = 0; costs[cellOf(at)] > 0 && costs[cellOf(at)] < Infinity; steps++) {
        const { x, y } = field.directionAt(at);
        at.x += x / 3;
        at.y += y / 3;
        if (!cells[cellOf(at)] || steps > 5000) assert.fail(`lost at ${at.x}, ${at.y}`);
      }
      assert.deepEqual(field.directionAt(at), { x: 0, y: 0 });
    }
  });
});

test('a budget is never passed, and enough of it changes nothing', () => {
  forAll(({ grid, cells, open, diagonals, pick, random, pointOf }) => {
    const goal = pick();
    const [from, to] = [pointOf(pick()), pointOf(goal)];
    const whole = grid.findPath(from, to);
    assert.deepEqual(grid.findPath(from, to, { budget: Math.max(whole.work, 1) }), whole);
    if (whole.work > 1) {
      const budget = 1 + Math.floor(random() * (whole.work - 1));
      const { status, work } = grid.findPath(from, to, { budget });
      assert.deepEqual([status, work], [whole.status === 'found' ? 'partial' : 'unreachable', budget]);
    }

    const costs = dijkstra(cells, [goal], diagonals);
    const field = grid.flowField(to, { budget: 1 + Math.floor(random() * 3000) });
    const edge = Math.max(...open.map((cell) => field.costAt(pointOf(cell))).filter(Number.isFinite));
    const expected = (cell) => (costs[cell] <= edge ? costs[cell] : Infinity);
    assert.deepEqual(
      open.filter((cell) => field.costAt(pointOf(cell)) !== expected(cell)),
      [],
    );
    assert.equal(
      field.complete,
      open.every((cell) => expected(cell) === costs[cell]),
    );
  });
});
