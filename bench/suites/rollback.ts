import type { Row, Side, Suite } from '../harness/suite.js';
import { buildCompiledSides, SIDES } from '../rollback/sides.js';

/** Ten times 100,000 rows with 32 ticks of history would be past the 2 GiB that a world may have. */
const SPARE_WINDOW_AT_100K = 16;

function rowsAt(count: number): Row[] {
  const size = { count };
  const exact = count < 100_000 ? size : { count, predictionWindow: SPARE_WINDOW_AT_100K };
  const floor = SIDES.floor(size);
  return [
    { name: 'rollback-for-of', ours: SIDES.forOf(size), against: floor, target: 1.5 },
    { name: 'rollback-index', ours: SIDES.index(size), against: floor, target: 1.1 },
    { name: 'rollback-columns', ours: SIDES.columns(size), against: floor, target: 0.4 },
    { name: 'rollback-c', ours: SIDES.inC(size), against: floor, target: 0.3 },
    {
      name: 'rollback-spare',
      ours: SIDES.index({ ...exact, capacity: 10 * count }),
      against: SIDES.index(exact),
      target: 1.15,
    },
    { name: 'hash', ours: SIDES.hash(size), against: SIDES.rawHash(size), target: 1.6 },
  ];
}

const crowded = { count: 10_000, idleSystems: 8 };
const amongOthers = (name: string, ours: Side): Row => ({
  name: `rollback-${name}-10-systems`,
  ours,
  against: SIDES.floor({ count: crowded.count }),
});

const reported = (count: number, suffix: string): Row[] =>
  rowsAt(count).map((row) => ({ ...row, name: `${row.name}-${suffix}`, target: undefined }));

export default {
  description:
    'Restoring a tick and simulating the 8 after it, with 10,000 entities unless the name says otherwise',
  rows: [
    ...rowsAt(10_000),
    amongOthers('for-of', SIDES.forOf(crowded)),
    amongOthers('index', SIDES.index(crowded)),
    ...reported(1000, '1k'),
    ...reported(100_000, '100k'),
  ],
  prepare: buildCompiledSides,
} satisfies Suite;
