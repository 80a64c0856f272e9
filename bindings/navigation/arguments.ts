import { RetickError } from '../errors.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

const NO_BUDGET = 0xffff_ffff;

export function checkPoint(name: string, point: Point): void {
  if (Number.isFinite(point?.x) && Number.isFinite(point.y)) return;
  throw new RetickError('BadValue', `${name} needs a finite x and y, not ${point?.x} and ${point?.y}.`);
}

export function budgetOf(budget = Infinity): number {
  if (budget >= 0 && Math.floor(budget) === budget) return Math.min(budget, NO_BUDGET);
  throw new RetickError('BadValue', `A budget is a whole number from 0, or Infinity, not ${budget}.`);
}
