import { measured, type Side, type Suite, timed } from '../harness/suite.js';
import type { PathSetting } from '../levels/paths.js';

const paths = new URL('../levels/paths.ts', import.meta.url);
const crowd = new URL('../levels/crowd.ts', import.meta.url);
const movers = (engine: string): URL => new URL(`../levels/movers/${engine}.ts`, import.meta.url);

const finder = (label: string, setting: PathSetting): Side => measured(label, paths, 'paths', setting);
/** All 1,000 searches would take each of these peers minutes. */
const sampled = (label: string, name: PathSetting['finder']): Side =>
  finder(`${label}, scaled from 40`, { finder: name, sample: 10 });

export default {
  description: 'Paths, flow fields, crowds and characters',
  rounds: 3,
  prepare: async () => (await import('../levels/paths.js')).checkEasyStarIsInexact(),
  rows: [
    {
      name: 'path',
      ours: finder('Retick', { finder: 'retick' }),
      against: [
        finder("pathfinding's jump points", { finder: 'jumpPoints' }),
        sampled("pathfinding's A*", 'aStar'),
        sampled("ngraph.path's A*", 'ngraphAStar'),
        sampled("ngraph.path's NBA*", 'ngraphNba'),
      ],
      unit: 'ms',
      target: 0.2,
    },
    {
      name: 'flow-field',
      ours: timed('Retick', paths, 'retickFields'),
      against: timed('Dijkstra with buckets', paths, 'dijkstraFields'),
      target: 0.5,
    },
    {
      name: 'crowd-rollback',
      ours: measured('a rollback', crowd, 'crowdFrames', { rollsBack: true }),
      against: measured('8 plain ticks', crowd, 'crowdFrames', { rollsBack: false }),
      target: 1.25,
    },
    {
      name: 'mover',
      ours: timed('Retick, a whole tick', movers('retick'), 'walk'),
      against: (['polylines', 'segments'] as const).map((ground) =>
        timed(`Rapier's controller on ${ground}`, movers('rapier'), 'walk', ground),
      ),
      target: 0.33,
    },
  ],
} satisfies Suite;
