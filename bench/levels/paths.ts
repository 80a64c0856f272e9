import { type NavGrid, Navigation, type Path, type Point } from 'retick/navigation';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Measurement, Workload } from '../harness/suite.js';
import { createFlood, STRAIGHT, UNREACHED } from './dijkstra.js';
import { type Finder, PEERS } from './finders.js';
import { createRunner, Terrain } from './gen/core.js';
import { columnOf, createGrounds, type Ground, rowOf, SEARCHES } from './grounds.js';

export interface PathSetting {
  readonly finder: keyof typeof PEERS | 'retick';
  /** A slow peer does only this many of each ground's searches, and its time is scaled up. */
  readonly sample?: number;
}

const WARM_UP_MS = 150;
const CHECKED_SEARCHES = 10;
/** More than a grid keeps fields for, so that each one is computed. */
const GOALS = 17;

const centreOf = (cell: number): Point => ({ x: columnOf(cell) + 0.5, y: rowOf(cell) + 0.5 });

async function gridOf(cells: Uint8Array): Promise<NavGrid> {
  const runner = await createRunner({ systems: [], setup: (world) => world.get(Terrain).cost.write(cells) });
  return runner.get(Navigation).createGrid({ costs: runner.get(Terrain).cost });
}

/** The plain call, which also smooths the path. The peers' do not. */
async function retickFinder(cells: Uint8Array): Promise<Finder> {
  const grid = await gridOf(cells);
  let path: Path;
  return {
    find: (from, to) => (path = grid.findPath(centreOf(from), centreOf(to))),
    finish: () => (path.status === 'found' ? Math.round(path.cost * STRAIGHT) : -1),
  };
}

function search(finder: Finder, searches: Ground['searches']): { costs: number[]; spentMs: number } {
  let spentMs = 0;
  const costs = searches.map(([from, to]) => {
    const startMs = performance.now();
    finder.find(from, to);
    spentMs += performance.now() - startMs;
    return finder.finish();
  });
  return { costs, spentMs };
}

function areShortest({ cells, searches }: Ground, costs: readonly number[]): boolean {
  const flood = createFlood(cells);
  return costs.slice(0, CHECKED_SEARCHES).every((cost, i) => cost === flood(searches[i][1])[searches[i][0]]);
}

/** The milliseconds for all the searches. The sides that do them all must agree on the sum of the costs. */
export async function paths({ finder: name, sample }: PathSetting): Promise<Measurement> {
  await playEarlierMatch();
  let [totalMs, totalCost, count] = [0, 0, 0];
  for (const ground of createGrounds()) {
    const finder = name === 'retick' ? await retickFinder(ground.cells) : PEERS[name](ground.cells);
    for (let i = 1, warmMs = 0; warmMs < WARM_UP_MS; i++)
      warmMs += search(finder, [ground.searches.at(-i % ground.searches.length)!]).spentMs;
    const { costs, spentMs } = search(finder, ground.searches.slice(0, sample));
    if (!areShortest(ground, costs)) throw new Error(`${name} missed a shortest path on the ${ground.name}`);
    totalMs += spentMs;
    totalCost += costs.reduce((sum, cost) => sum + cost);
    count += costs.length;
  }
  return { value: (totalMs * SEARCHES) / count, result: sample ? undefined : totalCost };
}

/** Its estimate for diagonals is too high, so it does not count as a peer. This says if that ever changes. */
export function checkEasyStarIsInexact(): void {
  const ground = createGrounds().at(-1)!;
  const { costs } = search(PEERS.easyStar(ground.cells), ground.searches.slice(0, CHECKED_SEARCHES));
  if (areShortest(ground, costs)) throw new Error('easystarjs now gives shortest paths: add it to the row');
}

/** Computes a field, and gives a way to read it in seventieths. */
type FieldMaker = (goal: number) => (cell: number) => number;

function fieldWorkload(grounds: readonly Ground[], makers: readonly FieldMaker[]): Workload {
  const goalsOf = ({ searches }: Ground): number[] => searches.slice(0, GOALS).map(([, to]) => to);
  return {
    operations: grounds.length * GOALS,
    run: () => grounds.forEach((ground, i) => goalsOf(ground).forEach(makers[i])),
    check: () =>
      grounds.reduce((sum, ground, i) => {
        const costAt = makers[i](goalsOf(ground)[0]);
        return ground.cells.reduce((part, open, cell) => (open ? part + costAt(cell) : part), sum);
      }, 0),
  };
}

export async function retickFields(): Promise<Workload> {
  await playEarlierMatch();
  const grounds = createGrounds();
  const grids = await Promise.all(grounds.map(({ cells }) => gridOf(cells)));
  const makers = grids.map((grid): FieldMaker => (goal) => {
    const field = grid.flowField(centreOf(goal));
    if (!field.complete) throw new Error('A field is not complete');
    return (cell) => Math.min(Math.round(field.costAt(centreOf(cell)) * STRAIGHT), UNREACHED);
  });
  return fieldWorkload(grounds, makers);
}

export function dijkstraFields(): Workload {
  const grounds = createGrounds();
  const makers = grounds.map(({ cells }): FieldMaker => {
    const flood = createFlood(cells);
    return (goal) => {
      const costs = flood(goal);
      return (cell) => costs[cell];
    };
  });
  return fieldWorkload(grounds, makers);
}
