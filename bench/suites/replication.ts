import { measured, type Suite, timed } from '../harness/suite.js';

const deltas = new URL('../replication/delta-bytes.ts', import.meta.url);
const snapshots = new URL('../replication/snapshot-capture.ts', import.meta.url);

export default {
  description: 'The size of deltas and the cost of snapshots, at 10,000 entities',
  rows: [
    {
      name: 'delta-bytes',
      ours: measured('sent', deltas, 'sentBytes'),
      against: measured('changed', deltas, 'changedBytes'),
      unit: 'bytes',
      target: 1.25,
    },
    {
      name: 'snapshot-capture',
      ours: timed('Snapshot.capture', snapshots, 'capture'),
      against: timed('slice', snapshots, 'copy'),
      target: 5,
    },
    {
      name: 'snapshot-against-overwrite',
      ours: timed('Snapshot.capture', snapshots, 'capture'),
      against: timed('set', snapshots, 'overwrite'),
    },
  ],
} satisfies Suite;
