import { measured, type Row, type Side, type Suite, timed } from '../harness/suite.js';
import type { Setting } from '../physics/workloads.js';

const workloads = new URL('../physics/workloads.ts', import.meta.url);

const HUNDRED = { columns: 10, rows: 10 };
const THOUSAND = { columns: 40, rows: 25 };

const side = (label: string, work: string, setting: Setting): Side => timed(label, workloads, work, setting);

const stepRow = (name: string, pile: Setting['pile']): Row => ({
  name,
  ours: side('Retick', 'step', { engine: 'retick', pile }),
  against: side('Box2D', 'step', { engine: 'box2d', pile }),
  target: 1,
});

const figureRow = (name: string, work: string, unit: string): Row => ({
  name,
  ours: measured('Retick', workloads, work, { engine: 'retick', pile: THOUSAND }),
  against: measured('Rapier', workloads, work, { engine: 'rapier', pile: THOUSAND }),
  unit,
});

export default {
  description: 'Rigid bodies in two dimensions, against Box2D and Rapier',
  rows: [
    stepRow('step-1000', THOUSAND),
    stepRow('step-100', HUNDRED),
    stepRow('step-mixed', undefined),
    {
      name: 'rollback-1000',
      ours: side('Retick', 'rollback', { engine: 'retick', pile: THOUSAND }),
      against: side('Rapier', 'rapierRollback', { engine: 'rapier', pile: THOUSAND }),
      target: 0.2,
    },
    {
      name: 'rollback-asleep',
      ours: side('with 10,000 asleep', 'rollback', { engine: 'retick', pile: HUNDRED, asleep: THOUSAND }),
      against: side('100 awake', 'rollback', { engine: 'retick', pile: HUNDRED }),
      target: 2,
    },
    {
      name: 'step-growth',
      ours: side('10,000', 'step', { engine: 'retick', pile: THOUSAND, bins: 10 }),
      against: side('1,000', 'step', { engine: 'retick', pile: THOUSAND }),
      target: 12,
    },
    figureRow('state-bytes', 'stateBytes', 'bytes a box'),
    { ...figureRow('most-awake', 'mostAwake', 'boxes'), higherIsBetter: true },
  ],
} satisfies Suite;
