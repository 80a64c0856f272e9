import { measured, type Row, type Side, type Suite } from '../harness/suite.js';
import { datagramCpu } from '../relay/datagram-row.js';

const loss = new URL('../network/loss.ts', import.meta.url);

const lossy = (figure: string, datagrams: boolean): Side =>
  measured('5% loss', loss, figure, { datagrams, loss: 0.05 });

function besideNoLoss(figure: string, datagrams: boolean): Pick<Row, 'ours' | 'against'> {
  return {
    ours: lossy(figure, datagrams),
    against: measured('no loss', loss, figure, { datagrams, loss: 0 }),
  };
}

const budget = measured('a socket with no loss', loss, 'socketBytes');

export default {
  description:
    'Eight players with a 100 ms round trip, each changing a held input four times a second, at 5% packet loss',
  rounds: 3,
  rows: [
    { name: 'loss-delay', unit: 'ms', target: 1.35, ...besideNoLoss('delay', true) },
    { name: 'loss-delay-websocket', unit: 'ms', ...besideNoLoss('delay', false) },
    { name: 'loss-resimulation', unit: 'ticks/s', target: 1.25, ...besideNoLoss('resimulation', true) },
    { name: 'loss-resimulation-websocket', unit: 'ticks/s', ...besideNoLoss('resimulation', false) },
    { name: 'loss-bytes', unit: 'B/s', target: 5, ours: lossy('bytes', true), against: budget },
    { name: 'loss-bytes-websocket', unit: 'B/s', ours: lossy('bytes', false), against: budget },
    datagramCpu,
  ],
} satisfies Suite;
