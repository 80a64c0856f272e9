// Runs inside the fresh process or page, so it uses nothing of Node's.
import type { Measurement, ModuleSide, Workload } from './suite.js';

const WARM_UP_MS = 1000;
/** V8 needs thousands of calls to optimise the whole of a function that it first met inside a long loop. */
const WARM_UP_RUNS = 2000;
const MAX_WARM_UP_MS = 2000;
const MEASURE_MS = 500;
const MIN_SAMPLES = 7;
/** Far above the clock's resolution, and short enough that most samples escape the scheduler. */
const SAMPLE_MS = 1;

type Entry = (parameters: unknown) => unknown;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function timeBatch(workload: Workload, runs: number): number {
  const startMs = performance.now();
  for (let i = 0; i < runs; i++) workload.run();
  return performance.now() - startMs;
}

/** The median time of one operation in microseconds, once warm. */
function timeWorkload(workload: Workload): Measurement {
  let batchRuns = 1;
  let totalRuns = 0;
  for (let spentMs = 0; spentMs < (totalRuns < WARM_UP_RUNS ? MAX_WARM_UP_MS : WARM_UP_MS);) {
    const batchMs = timeBatch(workload, batchRuns);
    totalRuns += batchRuns;
    spentMs += batchMs;
    if (batchMs < SAMPLE_MS) batchRuns *= 2;
  }
  const samplesMs: number[] = [];
  for (let spentMs = 0; spentMs < MEASURE_MS || samplesMs.length < MIN_SAMPLES;) {
    const batchMs = timeBatch(workload, batchRuns);
    totalRuns += batchRuns;
    spentMs += batchMs;
    samplesMs.push(batchMs);
  }
  const value = (median(samplesMs) * 1000) / batchRuns / (workload.operations ?? 1);
  return { value, result: workload.check(totalRuns) ?? undefined };
}

export async function measureExport(
  exports: Record<string, unknown>,
  side: ModuleSide,
): Promise<Measurement> {
  const entry = exports[side.exportName] as Entry | undefined;
  if (typeof entry !== 'function')
    throw new Error(`${side.moduleUrl} exports no function ${side.exportName}`);
  const made = await entry(side.parameters);
  return side.kind === 'timed' ? timeWorkload(made as Workload) : (made as Measurement);
}
