import { RetickError } from '../../../../bindings/errors.js';
import type { Range } from '../network/seeded-random.js';

const DAY_MS = 86_400_000;

export function checkRange(name: string, range: Range, min: number, max: number): void {
  // Nothing can be picked from a range that has no end.
  const highest = typeof range === 'number' ? max : Math.min(max, Number.MAX_VALUE);
  if ([range].flat().every((value) => value >= min && value <= highest)) return;
  throw new RetickError('BadValue', `${name} must be from ${min} to ${max}; got ${String(range)}.`);
}

/** Virtual time would run for ever on an endless or missing duration. */
export function checkDuration(durationMs: number): void {
  checkRange('A duration in milliseconds', durationMs, 0, DAY_MS);
}
