import type { ECSRunner } from 'retick';
import type { Workload } from '../harness/suite.js';
import { rollback, type Size } from '../rollback/match.js';
import { MoveByIndex } from '../rollback/typescript.js';
import { createRunner, Terrain } from './grid/gen/core.js';

const SIDE = 1024;
const CELLS_PER_TICK = 16;

/** Scattered, so that no two of a tick's cells share a page. */
const cellOf = (tick: number, i: number): number => Math.imul(tick * CELLS_PER_TICK + i, 0x9e37_79b1) >>> 12;

class DigSystem {
  static readonly inject = [Terrain];

  constructor(private readonly terrain: Terrain) {}

  update(tick: number): void {
    const { tile } = this.terrain;
    for (let i = 0; i < CELLS_PER_TICK; i++) {
      const cell = cellOf(tick, i);
      const x = cell % SIDE;
      const y = Math.floor(cell / SIDE);
      tile.set(x, y, tile.get(x, y) + 1);
    }
  }
}

function check(runner: ECSRunner): void {
  const expected = new Uint16Array(SIDE * SIDE);
  for (let tick = 1; tick <= runner.Simulation.tick; tick++) {
    for (let i = 0; i < CELLS_PER_TICK; i++) expected[cellOf(tick, i)]++;
  }
  const cells = runner.get(Terrain).tile.read();
  if (cells.some((value, cell) => value !== expected[cell])) throw new Error('A cell is wrong');
}

export const grid = (size: Size): Promise<Workload> =>
  rollback(MoveByIndex, size, { createRunner, System: DigSystem, check });
