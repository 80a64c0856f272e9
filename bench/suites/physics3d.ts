import { timed, type Suite } from '../harness/suite.js';

const frames = new URL('../instances/frames.ts', import.meta.url);
const crowd = { count: 10_000 };

export default {
  description: 'Three dimensions, against the libraries used bare',
  rows: [
    {
      name: 'instances',
      ours: timed('EntityInstances', frames, 'entityInstances', crowd),
      against: timed('updateMatrix and setMatrixAt', frames, 'plainLoop', crowd),
      target: 0.5,
    },
  ],
} satisfies Suite;
