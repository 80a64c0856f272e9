import { timed, type Row, type Suite } from '../harness/suite.js';

const SCENARIOS = ['packed_5', 'simple_iter', 'frag_iter', 'entity_cycle', 'add_remove'];
const PEERS = ['piecs', 'bitecs', 'koota'];

const moduleOf = (library: string): URL => new URL(`../ecs/${library}.ts`, import.meta.url);

function rowsOf(name: string): Row[] {
  const against = PEERS.map((peer) => timed(peer, moduleOf(peer), name));
  return [
    { name, ours: timed('bulk', moduleOf('retick'), name, { bulk: true }), against, target: 0.9 },
    {
      name: `${name}-per-entity`,
      ours: timed('per entity', moduleOf('retick'), name, { bulk: false }),
      against,
      target: name === 'entity_cycle' ? 1.5 : 1,
    },
  ];
}

export default {
  description: 'The scenarios of noctjs/ecs-benchmark. Our side is a whole tick, history included',
  rows: SCENARIOS.flatMap(rowsOf),
} satisfies Suite;
