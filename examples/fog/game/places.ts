import type { PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { CELL_WIDTH, CELLS, HEARTH } from './rules.js';

export function distanceToHearth(x: number, y: number): number {
  return MathOps.hypot(x - HEARTH, y - HEARTH);
}

/** A spot well inside a cell, and so clear of every wall. */
export function randomSpot(prng: PRNG, minDistanceToHearth: number): { x: number; y: number } {
  const along = (): number => (prng.getRandomInt(0, CELLS) + 0.25 + prng.getFloat() / 2) * CELL_WIDTH;
  for (;;) {
    const [x, y] = [along(), along()];
    if (distanceToHearth(x, y) >= minDistanceToHearth) return { x, y };
  }
}
