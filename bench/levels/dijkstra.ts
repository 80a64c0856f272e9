// Flow fields in JavaScript, on typed arrays, with nothing allocated and each cell's legal moves worked out beforehand.
import { columnOf, rowOf, SIDE } from './grounds.js';

export const STRAIGHT = 70;
export const DIAGONAL = 99;
export const UNREACHED = 0x3fff_ffff;

/** Gives the cost from each cell to the goal, in seventieths, in an array that it uses again. */
export type Flood = (goal: number) => Int32Array;

const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];
const OFFSETS = Int32Array.from(STEPS, ([x, y]) => y * SIDE + x);
const BUCKETS = 512;

function legalMoves(cells: Uint8Array): Uint8Array {
  const isOpen = (x: number, y: number): boolean => x >= 0 && x < SIDE && cells[y * SIDE + x] > 0;
  return cells.map((_, cell) => {
    const [x, y] = [columnOf(cell), rowOf(cell)];
    let moves = 0;
    for (let i = 0; i < STEPS.length; i++) {
      const [toX, toY] = [x + STEPS[i][0], y + STEPS[i][1]];
      if (isOpen(toX, toY) && isOpen(toX, y) && isOpen(x, toY)) moves |= 1 << i;
    }
    return moves;
  });
}

/** Its queue is a ring of buckets, each as wide as the shortest step, which is several times as fast as a heap. */
export function createFlood(cells: Uint8Array): Flood {
  const moves = legalMoves(cells);
  const costs = new Int32Array(cells.length);
  const heads = new Int32Array(BUCKETS);
  const entries = new Int32Array(8 * cells.length + 4);
  return (goal) => flood(cells, moves, costs, heads, entries, goal);
}

/** An entry is a cell and the index of the next entry. A cell is queued again only if it changes its bucket. */
function flood(
  cells: Uint8Array,
  moves: Uint8Array,
  costs: Int32Array,
  heads: Int32Array,
  entries: Int32Array,
  goal: number,
): Int32Array {
  const offsets = OFFSETS;
  costs.fill(UNREACHED);
  costs[goal] = 0;
  entries[2] = goal;
  entries[3] = 0;
  heads[0] = 2;
  for (let bucket = 0, used = 2, done = 0; done < used; bucket++) {
    for (let entry = heads[bucket & 511]; entry !== 0; entry = entries[entry + 1], done += 2) {
      const cell = entries[entry];
      const straight = costs[cell] + cells[cell] * 70;
      const diagonal = costs[cell] + cells[cell] * 99;
      for (let rest = moves[cell]; rest !== 0; rest &= rest - 1) {
        const move = 31 - Math.clz32(rest & -rest);
        const next = cell + offsets[move];
        const cost = move < 4 ? straight : diagonal;
        const before = costs[next];
        if (cost >= before) continue;
        costs[next] = cost;
        const into = (cost / 70) | 0;
        if (before < into * 70 + 70) continue;
        entries[(used += 2)] = next;
        entries[used + 1] = heads[into & 511];
        heads[into & 511] = used;
      }
    }
    heads[bucket & 511] = 0;
  }
  return costs;
}
