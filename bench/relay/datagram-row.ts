import { measured, type Row } from '../harness/suite.js';

const load = new URL('load.ts', import.meta.url);

/** The rooms of `relay-cpu` with play on data channels. The CPU of the library's threads counts on both sides. */
export const datagramCpu: Row = {
  name: 'datagram-cpu',
  unit: 'µs/room/s',
  target: 1.25,
  ours: measured('relay', load, 'datagramCpu', 'relay'),
  against: measured('bare node-datachannel', load, 'datagramCpu', 'bare'),
};
