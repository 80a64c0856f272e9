import fc from 'fast-check';
import { Navigation } from 'retick/navigation';
import { createRunner, Field } from './gen/core.js';

export const [WIDTH, HEIGHT] = [70, 41];

export const centre = (cell) => ({ x: (cell % WIDTH) + 0.5, y: Math.floor(cell / WIDTH) + 0.5 });

export async function openField(options = {}) {
  const runner = await createRunner({ systems: [], config: { maxEntities: 10 } });
  const { cost } = runner.get(Field);
  const createGrid = (more) => runner.get(Navigation).createGrid({ costs: cost, ...more });
  return { runner, cost, createGrid, grid: createGrid(options) };
}

/** `#` is a wall, a digit a cost, and anything else costs 1. The rest of the layer is wall. */
export function draw(cost, rows) {
  cost.fill(0);
  rows.forEach((row, y) =>
    [...row].forEach((mark, x) => cost.set(x, y, mark === '#' ? 0 : Number(mark) || 1)),
  );
}

const patch = fc.record({
  x: fc.nat(WIDTH - 1),
  y: fc.nat(HEIGHT - 1),
  width: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 30 })),
  height: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 20 })),
  cost: fc.constantFrom(0, 0, 0, 1, 2, 3, 9, 255),
});

export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Blocks and bars of walls and costs, with or without scattered ones. */
export const terrains = fc
  .record({
    ground: fc.constantFrom(1, 1, 4),
    patches: fc.array(patch, { maxLength: 30, size: 'max' }),
    walls: fc.constantFrom(0, 0, 0.02, 0.15, 0.35),
    bumps: fc.constantFrom(0, 0, 0.02, 0.5),
    seed: fc.nat(),
  })
  .map(({ ground, patches, walls, bumps, seed }) => {
    const random = seeded(seed);
    const cells = new Uint8Array(WIDTH * HEIGHT).fill(ground);
    for (const { x, y, width, height, cost } of patches) {
      for (let row = y; row < Math.min(y + height, HEIGHT); row++)
        cells.fill(cost, row * WIDTH + x, row * WIDTH + Math.min(x + width, WIDTH));
    }
    return cells.map((cost) => (random() < walls ? 0 : random() < bumps ? 1 + random() * 6 : cost));
  });

/** The cost of the square of `span` cells that starts at each cell: its dearest, or 0 if it holds a wall. */
export function squares(cells, span) {
  return cells.map((_, cell) => {
    const [x, y] = [cell % WIDTH, Math.floor(cell / WIDTH)];
    if (x + span > WIDTH || y + span > HEIGHT) return 0;
    const costs = Array.from(
      { length: span * span },
      (_, i) => cells[cell + (i % span) + Math.floor(i / span) * WIDTH],
    );
    return costs.includes(0) ? 0 : Math.max(...costs);
  });
}

/** In seventieths, or Infinity if the two cells are not one step apart. */
export function stepCost(cells, from, dx, dy, diagonals = true) {
  const [x, y] = [from % WIDTH, Math.floor(from / WIDTH)];
  const at = (column, row) => (column >= 0 && column < WIDTH && cells[row * WIDTH + column]) || 0;
  if (Math.max(Math.abs(dx), Math.abs(dy)) !== 1 || (dx && dy && !diagonals)) return Infinity;
  if (!at(x, y) || !at(x + dx, y + dy) || !at(x + dx, y) || !at(x, y + dy)) return Infinity;
  return at(x + dx, y + dy) * (dx && dy ? 99 : 70);
}

/** The textbook algorithm: the cost from each cell to the nearest goal. */
export function dijkstra(cells, goals, diagonals = true) {
  const costs = new Array(cells.length).fill(Infinity);
  const open = new Set(goals);
  for (const goal of goals) costs[goal] = 0;
  while (open.size > 0) {
    let cell = -1;
    for (const other of open) if (cell < 0 || costs[other] < costs[cell]) cell = other;
    open.delete(cell);
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (stepCost(cells, cell, dx, dy, diagonals) === Infinity) continue;
        const next = cell + dy * WIDTH + dx;
        const cost = costs[cell] + stepCost(cells, next, -dx, -dy, diagonals);
        if (cost >= costs[next]) continue;
        costs[next] = cost;
        open.add(next);
      }
    }
  }
  return costs.map((cost) => cost / 70);
}

/** Whether a square round a point overlaps a wall or the edge by more than the stated tolerance. */
export function touchesWall(cells, { x, y }, radius) {
  const reach = Math.max(radius - 1.01 / 1024, 0);
  for (let row = Math.floor(y - reach); row <= y + reach; row++) {
    for (let column = Math.floor(x - reach); column <= x + reach; column++)
      if (column < 0 || column >= WIDTH || !cells[row * WIDTH + column]) return true;
  }
  return false;
}
