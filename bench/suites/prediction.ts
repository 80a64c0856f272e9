import { measured, type Row, type Suite } from '../harness/suite.js';

const walking = new URL('../prediction/walking.ts', import.meta.url);
const frames = new URL('../prediction/frames.ts', import.meta.url);
const shots = new URL('../prediction/shots.ts', import.meta.url);

function misses(rewinds: boolean): Pick<Row, 'ours' | 'against' | 'unit'> {
  return {
    ours: measured('missed on the referee', shots, 'missed', { rewinds }),
    against: measured('hits on the screen', shots, 'fired', { rewinds }),
    unit: 'shots',
  };
}

function frameCost(afterSeconds: number): Pick<Row, 'ours' | 'against'> {
  return {
    ours: measured('replica', frames, 'frameCost', { replica: true, afterSeconds }),
    against: measured('simulating client', frames, 'frameCost', { replica: false, afterSeconds }),
  };
}

export default {
  description: 'A replica that predicts, with a 150 ms round trip and 2% packet loss',
  rounds: 3,
  rows: [
    {
      name: 'response',
      ours: measured('replica', walking, 'response', { replica: true }),
      against: measured('simulating client', walking, 'response', { replica: false }),
      unit: 'ticks',
      target: 1,
    },
    {
      name: 'corrections',
      ours: measured('with a correction', walking, 'correctedTicks'),
      against: measured('all', walking, 'allTicks'),
      unit: 'ticks',
      target: 0.01,
    },
    { name: 'missed-shots', target: 0.01, ...misses(true) },
    { name: 'missed-shots-no-rewind', ...misses(false) },
    { name: 'replica-cpu', target: 0.25, ...frameCost(60) },
    { name: 'replica-cpu-early', ...frameCost(5) },
  ],
} satisfies Suite;
