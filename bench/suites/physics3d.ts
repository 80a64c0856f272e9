import { measured, type Suite, timed } from '../harness/suite.js';

const frames = new URL('../instances/frames.ts', import.meta.url);
const ours = new URL('../physics3d/retick.ts', import.meta.url);
const bare = new URL('../physics3d/rapier.ts', import.meta.url);
const search = new URL('../physics3d/most-awake.ts', import.meta.url);
const pile = { boxes: 100 };
const crowd = { count: 10_000 };

export default {
  description: 'Three dimensions, against the libraries used bare',
  rows: [
    {
      name: 'rollback-100',
      ours: timed('Retick', ours, 'rollback', pile),
      against: timed('Rapier', bare, 'rollback', pile),
      target: 1,
    },
    {
      name: 'rollback-level',
      ours: timed('in 100,000 triangles', ours, 'rollback', { ...pile, level: true }),
      against: timed('on a flat floor', ours, 'rollback', pile),
      target: 2,
    },
    {
      name: 'most-awake',
      ours: measured('Retick', search, 'mostAwake', 'retick'),
      against: measured('Rapier', search, 'mostAwake', 'rapier'),
      unit: 'boxes',
      higherIsBetter: true,
    },
    {
      name: 'instances',
      ours: timed('EntityInstances', frames, 'entityInstances', crowd),
      against: timed('updateMatrix and setMatrixAt', frames, 'plainLoop', crowd),
      target: 0.5,
    },
  ],
} satisfies Suite;
