// 1,000 units cross the rooms to one goal. Both sides are timed over the same ticks, and must end alike.
import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { type Crowd, Navigation, UnitStatus } from 'retick/navigation';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Measurement } from '../harness/suite.js';
import { median } from '../harness/timing.js';
import { DEPTH, LateInputs } from '../rollback/match.js';
import { createRunner, Terrain, Unit, Units } from './gen/core.js';
import { columnOf, createGrounds, rowOf } from './grounds.js';

const UNITS = 1000;
const [FIRST_TICK, LAST_TICK] = [240, 720];
const GOAL = { goalX: 500.5, goalY: 500.5 };

class CrowdSystem {
  static readonly inject = [Navigation, Terrain, Unit, Units];
  private readonly crowd: Crowd;

  constructor(navigation: Navigation, terrain: Terrain, unit: Unit, filter: Units) {
    const grid = navigation.createGrid({ costs: terrain.cost, radius: 0.4 });
    this.crowd = navigation.createCrowd({ ...unit.unsafe, grid, filter, speed: 6 });
  }

  update(): void {
    this.crowd.step();
  }
}

function setup(runner: ECSRunner): void {
  const { cells } = createGrounds().find(({ name }) => name === 'rooms')!;
  runner.get(Terrain).cost.write(cells);
  const places = [...cells.keys()].filter((cell) => cells[cell] && columnOf(cell) < 48).slice(0, UNITS);
  for (const cell of places) {
    const values = { ...GOAL, x: columnOf(cell) + 0.5, y: rowOf(cell) + 0.5, status: UnitStatus.Moving };
    runner.get(EntitiesManager).createEntity(Prefab.create().with(Unit, values));
  }
}

/** The median microseconds of a frame that simulates eight ticks: all new, or after going back seven. */
export async function crowdFrames({ rollsBack }: { rollsBack: boolean }): Promise<Measurement> {
  await playEarlierMatch();
  const inputProvider = rollsBack ? new LateInputs() : undefined;
  const runner = await createRunner({
    systems: [CrowdSystem],
    config: { maxEntities: UNITS },
    inputProvider,
    setup,
  });
  const { Simulation: simulation } = runner;
  while (rollsBack && simulation.tick < DEPTH - 1) simulation.advance();
  const times: number[] = [];
  while (simulation.tick < LAST_TICK) {
    const startMs = performance.now();
    runner.step(rollsBack ? 1 : DEPTH);
    if (simulation.tick > FIRST_TICK) times.push(performance.now() - startMs);
  }
  const { x, y, status } = runner.get(Unit).unsafe;
  if (simulation.stats.resimulatedTicks !== (rollsBack ? (LAST_TICK - DEPTH + 1) * (DEPTH - 1) : 0))
    throw new Error('A frame did not roll back as it should');
  if (!status.every((value) => value === UnitStatus.Moving)) throw new Error('A unit has stopped');
  return { value: median(times) * 1000, result: x.reduce((sum, value, unit) => sum + value + y[unit], 0) };
}
