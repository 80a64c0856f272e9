import { measured, type Row, type Suite } from '../harness/suite.js';
import { buildCompiledSides, type SIDES } from '../rollback/sides.js';

const search = new URL('../rollback/largest.ts', import.meta.url);

const row = (name: string, side: keyof typeof SIDES): Row => ({
  name: `largest-${name}`,
  ours: measured(name, search, 'largest', side),
  against: measured('floor', search, 'largest', 'floor'),
  higherIsBetter: true,
  unit: 'entities',
});

export default {
  description: "The largest world of the rollback suite's kind whose 8-tick rollback fits in 8 ms",
  rows: [row('for-of', 'forOf'), row('index', 'index'), row('columns', 'columns'), row('c', 'inC')],
  rounds: 3,
  prepare: buildCompiledSides,
} satisfies Suite;
