import { timed, type Row, type Suite } from '../harness/suite.js';
import type { Inputs } from '../math/workloads.js';

const workloads = new URL('../math/workloads.ts', import.meta.url);

const SIDES = {
  sin: ['MathOps.sin', 'ourSin', 'Math.sin', 'builtInSin'],
  sinBatch: ['MathOps.sinBatch', 'ourSinBatch', 'Math.sin', 'builtInSin'],
  atan2: ['MathOps.atan2', 'ourAtan2', 'Math.atan2', 'builtInAtan2'],
  atan2Batch: ['MathOps.atan2Batch', 'ourAtan2Batch', 'Math.atan2', 'builtInAtan2'],
} as const;

function row(name: string, sides: keyof typeof SIDES, inputs: Inputs, target?: number): Row {
  const [ourLabel, ourExport, theirLabel, theirExport] = SIDES[sides];
  return {
    name,
    ours: timed(ourLabel, workloads, ourExport, inputs),
    against: timed(theirLabel, workloads, theirExport, inputs),
    target,
  };
}

const scattered: Inputs = { order: 'scattered', bits: 64 };
const sweep: Inputs = { order: 'sweep', bits: 64 };

export default {
  description: "retick/math against the engine's own Math, for 1,000 values",
  rows: [
    row('sin', 'sin', scattered, 1.2),
    row('atan2', 'atan2', scattered, 1.2),
    row('sin-batch', 'sinBatch', scattered, 0.33),
    row('sin-batch-float32', 'sinBatch', { ...scattered, bits: 32 }, 0.33),
    row('atan2-batch', 'atan2Batch', scattered),
    row('sin-sweep', 'sin', sweep),
    row('atan2-sweep', 'atan2', sweep),
    row('sin-batch-sweep', 'sinBatch', sweep),
    row('sin-batch-float32-sweep', 'sinBatch', { ...sweep, bits: 32 }),
  ],
} satisfies Suite;
