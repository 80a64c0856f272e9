import { EntitiesManager, Prefab } from 'retick';
import { Navigation, UnitStatus } from 'retick/navigation';
import { createRunner, Field, Unit, Units } from './gen/core.js';

export const RADII = [0.3, 0.9];

/** A wall down the field at x = 30, with a gap of four cells. */
export function wallWithGap(cost) {
  cost.fill(0, { x: 30, y: 0, width: 2, height: 41 });
  cost.fill(1, { x: 30, y: 18, width: 2, height: 4 });
}

export const order = (goalX, goalY) => ({ goalX, goalY, status: UnitStatus.Moving });

export const block = (count, columns, pitch, { x, y, ...values }) =>
  Array.from({ length: count }, (_, i) => ({
    ...values,
    x: x + (i % columns) * pitch,
    y: y + Math.floor(i / columns) * pitch,
  }));

/** A game whose last system steps a crowd of these units. */
export async function herd(units, { paint = () => {}, fps, cachedFields, systems = [], ...options } = {}) {
  let grids;
  class CrowdSystem {
    static inject = [Navigation, Field, Unit, Units];
    constructor(navigation, field, unit, filter) {
      grids = RADII.map((radius) => navigation.createGrid({ costs: field.cost, radius, cachedFields }));
      this.crowd = navigation.createCrowd({ ...unit.unsafe, filter, grid: grids });
    }
    update() {
      this.crowd.step();
    }
  }
  const runner = await createRunner({
    ...options,
    systems: [...systems, CrowdSystem],
    config: { maxEntities: units.length, fps },
    setup(runner) {
      paint(runner.get(Field).cost);
      for (const values of units)
        runner.get(EntitiesManager).createEntity(Prefab.create().with(Unit, values));
    },
  });
  const columns = runner.get(Unit).unsafe;
  const { x, y, velocityX, velocityY, status, kind } = columns;
  const isAtRest = () =>
    !status.includes(UnitStatus.Moving) && !velocityX.some(Boolean) && !velocityY.some(Boolean);
  return {
    ...columns,
    runner,
    grids,
    cost: runner.get(Field).cost,
    /** Gives the ticks that it took, or Infinity. */
    runToRest(limit, onTick = () => {}) {
      for (let tick = 1; tick <= limit; tick++) {
        runner.step();
        onTick(tick);
        if (isAtRest()) return tick;
      }
      return Infinity;
    },
    /** As a share of the two radii. */
    worstOverlap() {
      let worst = 0;
      for (let a = 0; a < units.length; a++) {
        for (let b = 0; b < a; b++) {
          const distance = Math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2);
          worst = Math.max(worst, 1 - distance / (RADII[kind[a]] + RADII[kind[b]]));
        }
      }
      return worst;
    },
  };
}
