import type { Row, Suite } from '../harness/suite.js';
import { buildCompiledSides, SIDES } from '../rollback/sides.js';

/** Ten times 100,000 rows with 32 ticks of history would be past the 2 GiB that a world may have. */
const SPARE_WINDOW_AT_100K = 16;

function rowsAt(count: number): Row[] {
  const size = { count };
  const exact = count < 100_000 ? size : { count, predictionWindow: SPARE_WINDOW_AT_100K };
  const floor = SIDES.floor(size);
  return [
    { name: 'rollback-for-of', ours: SIDES.forOf(size), against: floor, target: 1 },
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

const usual = { count: 10_000 };
const crowded = { ...usual, idleSystems: 8 };
const eight = { ...usual, runners: 8 };
const floor = SIDES.floor(usual);

const settings: Row[] = [
  { name: 'rollback-for-of-10-systems', ours: SIDES.forOf(crowded), against: floor, target: 1 },
  { name: 'rollback-index-10-systems', ours: SIDES.index(crowded), against: floor },
  {
    name: 'rollback-for-of-third',
    ours: SIDES.forOf({ ...usual, earlierRunners: 2 }),
    against: floor,
    target: 1.2,
  },
  { name: 'rollback-for-of-8-runners', ours: SIDES.forOf(eight), against: SIDES.floor(eight), target: 1.2 },
];

const TARGETS_AT_OTHER_SIZES: Partial<Record<string, number>> = { 'rollback-for-of-1k': 1.3 };

const reported = (count: number, suffix: string): Row[] =>
  rowsAt(count).map((row) => {
    const name = `${row.name}-${suffix}`;
    return { ...row, name, target: TARGETS_AT_OTHER_SIZES[name] };
  });

export default {
  description:
    'Restoring a tick and simulating the 8 after it, with 10,000 entities unless the name says otherwise',
  rows: [...rowsAt(10_000), ...settings, ...reported(1000, '1k'), ...reported(100_000, '100k')],
  prepare: buildCompiledSides,
} satisfies Suite;
