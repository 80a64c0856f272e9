import type { Measurement } from '../harness/suite.js';
import { median } from '../harness/timing.js';
import { LAYERS } from './scene.js';

const BUDGET_MS = 8;
const WARMING_RUNS = 20;

/** The largest pile whose rollback of 8 ticks takes at most 8 ms, as a number of boxes. */
export async function mostAwake(engine: 'retick' | 'rapier'): Promise<Measurement> {
  const { rollback } = await (engine === 'rapier' ? import('./rapier.js') : import('./retick.js'));
  const fits = async (boxes: number): Promise<boolean> => {
    const workload = await rollback({ boxes });
    const times = Array.from({ length: WARMING_RUNS + 21 }, () => {
      const startMs = performance.now();
      workload.run();
      return performance.now() - startMs;
    });
    workload.check(times.length);
    return median(times.slice(WARMING_RUNS)) <= BUDGET_MS;
  };
  let [low, high] = [0, 128];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (await fits(middle * LAYERS)) low = middle;
    else high = middle;
  }
  return { value: low * LAYERS };
}
