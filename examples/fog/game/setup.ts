import { type ECSRunner, EntitiesManager, Prefab, PRNG } from 'retick';
import { Position, Wall } from './gen/core.js';
import { distanceToHearth } from './places.js';
import { CELL_WIDTH, CELLS } from './rules.js';

const HALF_THICKNESS = 9;
const WALL_CHANCE = 0.62;

/** The wall that runs right, or down, from a corner of a cell. */
function wallFrom(column: number, row: number, right: boolean): Prefab {
  const [halfX, halfY] = right ? [CELL_WIDTH / 2, 0] : [0, CELL_WIDTH / 2];
  return Prefab.create()
    .with(Position, { x: column * CELL_WIDTH + halfX, y: row * CELL_WIDTH + halfY })
    .with(Wall, { halfWidth: halfX + HALF_THICKNESS, halfHeight: halfY + HALF_THICKNESS });
}

/** The maze comes from the seed, which no client is given. */
export function setup(runner: ECSRunner): void {
  const [entities, prng] = [runner.get(EntitiesManager), runner.get(PRNG)];
  for (let step = 0; step < CELLS; step++) {
    for (const edge of [0, CELLS]) {
      entities.createEntity(wallFrom(step, edge, true));
      entities.createEntity(wallFrom(edge, step, false));
    }
  }
  // With at most one wall from each corner, no part of the maze can be closed off.
  for (let row = 1; row < CELLS; row++) {
    for (let column = 1; column < CELLS; column++) {
      const isClearing = distanceToHearth(column * CELL_WIDTH, row * CELL_WIDTH) < CELL_WIDTH;
      if (!isClearing && prng.getFloat() < WALL_CHANCE)
        entities.createEntity(wallFrom(column, row, prng.getFloat() < 0.5));
    }
  }
}
