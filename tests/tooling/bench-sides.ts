import type { Measurement, Workload } from '../../bench/harness/suite.js';

export function counter(step: number): Workload {
  let count = 0;
  return {
    run: () => void (count += step),
    check(runs) {
      if (count !== runs) throw new Error('miscounted');
      return 'counted';
    },
  };
}

export function hostName(): Measurement {
  return { value: 1, result: typeof document === 'undefined' ? 'node' : 'browser' };
}
