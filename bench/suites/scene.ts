import { measured, type Suite, timed } from '../harness/suite.js';

const scan = new URL('../scene/aabb-scan.ts', import.meta.url);
const pairs = new URL('../scene/pairs.ts', import.meta.url);
const peers = new URL('../scene/pairs-peers.ts', import.meta.url);
const mirror = new URL('../scene/mirror-bytes.ts', import.meta.url);

const even = { count: 10_000, layout: 'even' };

export default {
  description: 'Box scans, collision pairs and GPU uploads',
  rows: [
    {
      name: 'aabb-scan',
      ours: timed('SpatialCell', scan, 'cellScan'),
      against: [timed('loop', scan, 'plainLoop'), timed('branchless loop', scan, 'branchlessLoop')],
      target: 0.33,
    },
    {
      name: 'pairs',
      ours: timed('CollisionIndex', pairs, 'compared', even),
      against: [timed('flatbush', peers, 'flatbush', even), timed('rbush', peers, 'rbush', even)],
      target: 0.33,
    },
    ...['even', 'mixed-sizes', 'clusters', 'walls'].map((layout) => ({
      name: layout === 'even' ? 'pairs-growth' : `pairs-growth-${layout}`,
      ours: timed('100,000', pairs, 'alone', { count: 100_000, layout }),
      against: timed('10,000', pairs, 'alone', { count: 10_000, layout }),
      target: layout === 'even' ? 13 : undefined,
    })),
    {
      name: 'mirror-bytes',
      ours: measured('uploaded', mirror, 'uploadedBytes'),
      against: measured('changed', mirror, 'changedBytes'),
      unit: 'bytes',
      target: 1.2,
    },
  ],
} satisfies Suite;
