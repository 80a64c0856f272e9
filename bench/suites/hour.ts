import { measured, type Suite } from '../harness/suite.js';

const hour = new URL('../physics3d/hour.ts', import.meta.url);

export default {
  description: 'What an hour of play in three dimensions adds to a process. It may add 64 MB',
  rounds: 1,
  rows: [
    {
      name: 'memory-3d',
      unit: 'MB',
      ours: measured('after an hour', hour, 'memoryAfter', 60),
      against: measured('after a minute', hour, 'memoryAfter', 1),
    },
  ],
} satisfies Suite;
