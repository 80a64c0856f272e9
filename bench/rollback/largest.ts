import { inNode } from '../harness/hosts.js';
import type { Measurement } from '../harness/suite.js';
import { SIDES } from './sides.js';

const BUDGET_US = 8000;
const FIRST_COUNT = 100_000;
const PROBES = 5;

/** A world that is past the limit of memory fits no budget. */
async function timeOf(side: keyof typeof SIDES, count: number): Promise<number> {
  try {
    return (await inNode(SIDES[side]({ count }))).value;
  } catch (error) {
    if (String(error).includes('WorldTooLarge')) return Infinity;
    throw error;
  }
}

/** The most entities for which a rollback was seen to fit in the budget. Each size gets a fresh process. */
export async function largest(side: keyof typeof SIDES): Promise<Measurement> {
  let [fits, tooMany, count] = [0, Infinity, FIRST_COUNT];
  for (let probe = 0; probe < PROBES || fits === 0; probe++) {
    const us = await timeOf(side, count);
    if (us <= BUDGET_US) fits = count;
    else tooMany = count;
    // Time grows faster than the count once the state outgrows the cache, so aim short of proportion.
    const guess = count * (BUDGET_US / us) ** (us <= BUDGET_US ? 0.75 : 1);
    count = Math.floor(guess > fits && guess < tooMany ? guess : (fits + tooMany) / 2);
  }
  return { value: fits };
}
