import { measured, type Row, type Suite } from '../harness/suite.js';

const load = new URL('../relay/load.ts', import.meta.url);
const memory = new URL('../relay/memory.ts', import.meta.url);

function besideBareWs(exportName: string): Pick<Row, 'ours' | 'against'> {
  return {
    ours: measured('relay', load, exportName, 'relay'),
    against: measured('bare ws', load, exportName, 'bare'),
  };
}

const suite: Suite = {
  description:
    'Rooms of eight at 60 Hz on loopback, each player changing a held input four times a second, ' +
    'beside a bare ws server that moves the same messages',
  rounds: 3,
  rows: [
    { name: 'relay-cpu', unit: 'µs/room/s', target: 1.25, ...besideBareWs('cpu') },
    { name: 'relay-lateness-p99', unit: 'ms', ...besideBareWs('lateness') },
    { name: 'relay-rooms', unit: 'rooms', higherIsBetter: true, ...besideBareWs('roomsHeld') },
    {
      name: 'relay-memory',
      unit: 'KB/room',
      target: 1.1,
      ours: measured('after an hour', memory, 'memoryPerRoom', 60),
      against: measured('after a minute', memory, 'memoryPerRoom', 1),
    },
  ],
};

export default suite;
