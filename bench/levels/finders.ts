// Each library on one ground, with eight directions and no cut corners. Only `find` is timed.
import EasyStar from 'easystarjs';
import createGraph, { type Graph, type Node } from 'ngraph.graph';
import { aStar, nba } from 'ngraph.path';
import PF from 'pathfinding';
import { DIAGONAL, STRAIGHT } from './dijkstra.js';
import { columnOf, rowOf, SIDE } from './grounds.js';

export interface Finder {
  find(from: number, to: number): void;
  /** What the last path costs in seventieths. It also readies the next search. */
  finish(): number;
}

type Spot = readonly number[];

function costOf(spots: readonly Spot[]): number {
  const step = (a: Spot, b: Spot): number => (a[0] !== b[0] && a[1] !== b[1] ? DIAGONAL : STRAIGHT);
  return spots.slice(1).reduce((sum, spot, i) => sum + step(spots[i], spot), 0);
}

const rowsOf = (cells: Uint8Array): number[][] =>
  Array.from({ length: SIDE }, (_, y) => [...cells.subarray(y * SIDE, (y + 1) * SIDE)]);

/** Its manual clones the grid for each search, which takes longer than most. Here the nodes are wiped, untimed. */
function pathfinding(cells: Uint8Array, Kind: new (options: object) => PF.Finder): Finder {
  const grid = new PF.Grid(rowsOf(cells).map((row) => row.map((open) => 1 - open)));
  const blank = { g: 0, f: 0, h: 0, opened: false, closed: false, parent: null };
  const nodes = Array.from(cells, (_, cell) =>
    Object.assign(grid.getNodeAt(columnOf(cell), rowOf(cell)), blank),
  );
  const diagonalMovement = PF.DiagonalMovement.OnlyWhenNoObstacles;
  const finder = new Kind({
    diagonalMovement,
    heuristic: (PF.Heuristic as unknown as { octile: unknown }).octile,
  });
  let path: Spot[] = [];
  return {
    find: (from, to) => (path = finder.findPath(columnOf(from), rowOf(from), columnOf(to), rowOf(to), grid)),
    finish() {
      for (const node of nodes) {
        if (!node.opened) continue;
        node.g = node.f = node.h = 0;
        node.opened = node.closed = false;
        node.parent = null;
      }
      return costOf(path);
    },
  };
}

function graphOf(cells: Uint8Array): Graph<Spot, number> {
  const graph = createGraph<Spot, number>();
  const isOpen = (x: number, y: number): boolean => x >= 0 && x < SIDE && cells[y * SIDE + x] > 0;
  cells.forEach((open, cell) => {
    if (!open) return;
    const [x, y] = [columnOf(cell), rowOf(cell)];
    graph.addNode(cell, [x, y]);
    for (const [dx, dy] of [
      [-1, 0],
      [-1, -1],
      [0, -1],
      [1, -1],
    ]) {
      if (isOpen(x + dx, y + dy) && isOpen(x + dx, y) && isOpen(x, y + dy))
        graph.addLink(cell, cell + dy * SIDE + dx, dx && dy ? DIAGONAL : STRAIGHT);
    }
  });
  return graph;
}

function ngraph(cells: Uint8Array, algorithm: typeof aStar): Finder {
  const finder = algorithm(graphOf(cells), {
    distance: (_from, _to, link) => link.data,
    heuristic({ data: a }, { data: b }) {
      const dx = Math.abs(a[0] - b[0]);
      const dy = Math.abs(a[1] - b[1]);
      return Math.min(dx, dy) * DIAGONAL + Math.abs(dx - dy) * STRAIGHT;
    },
  });
  let path: Node<Spot>[] = [];
  return {
    find: (from, to) => (path = finder.find(from, to)),
    finish: () => costOf(path.map(({ data }) => data)),
  };
}

function easyStar(cells: Uint8Array): Finder {
  const finder = new EasyStar.js();
  finder.setGrid(rowsOf(cells));
  finder.setAcceptableTiles([1]);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  let path: { x: number; y: number }[] = [];
  return {
    find(from, to) {
      finder.findPath(columnOf(from), rowOf(from), columnOf(to), rowOf(to), (found) => (path = found));
      finder.calculate();
    },
    finish: () => costOf(path.map(({ x, y }) => [x, y])),
  };
}

export const PEERS = {
  jumpPoints: (cells) => pathfinding(cells, PF.JumpPointFinder as never),
  aStar: (cells) => pathfinding(cells, PF.AStarFinder),
  ngraphAStar: (cells) => ngraph(cells, aStar),
  ngraphNba: (cells) => ngraph(cells, nba),
  easyStar,
} satisfies Record<string, (cells: Uint8Array) => Finder>;
