import { timed, type Suite } from '../harness/suite.js';
import { SIDES } from '../rollback/sides.js';

const lists = new URL('../data/lists.ts', import.meta.url);
const world = { count: 10_000 };

export default {
  description: "An 8-tick rollback of 10,000 entities with a game's data, against the same without",
  rows: [
    {
      name: 'lists-rollback',
      ours: timed('lists', lists, 'withLists', {}),
      against: timed('arrays of 8', lists, 'withArrays', {}),
      target: 1.5,
    },
    {
      name: 'grid-rollback',
      ours: timed('a grid', new URL('../data/grid.ts', import.meta.url), 'grid', world),
      against: SIDES.index(world),
      target: 1.25,
    },
    {
      name: 'data-rollback',
      ours: SIDES.index({ ...world, dataBytes: 16 * 2 ** 20 }),
      against: SIDES.index(world),
      target: 1.05,
    },
  ],
} satisfies Suite;
