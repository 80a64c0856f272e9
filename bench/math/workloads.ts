import { MathOps } from 'retick/math';
import type { Workload } from '../harness/suite.js';

const COUNT = 10_000;

export interface Inputs {
  /** Scattered, as the headings of a game's entities are; or a slow sweep, in which Math's branches all predict. */
  order: 'scattered' | 'sweep';
  bits: 32 | 64;
}

type Floats = Float32Array | Float64Array;
type Loop = (out: Floats, a: Floats, b: Floats) => void;

/** From two turns back to two turns on. As coordinates, they cover every direction. */
function fill(values: Floats, order: Inputs['order'], seed: number): Floats {
  let state = seed;
  return values.map((_, i) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const fraction = order === 'sweep' ? (i / COUNT + seed / 3) % 1 : state / 2 ** 32;
    return (fraction * 8 - 4) * Math.PI;
  });
}

async function workload(
  { order, bits }: Inputs,
  loop: Loop,
  reference: (a: number, b: number) => number,
): Promise<Workload> {
  await MathOps.init();
  const create = (): Floats => (bits === 32 ? new Float32Array(COUNT) : new Float64Array(COUNT));
  const [out, a, b] = [create(), fill(create(), order, 1), fill(create(), order, 2)];
  const tolerance = bits === 32 ? 2 ** -23 : 2 ** -50;
  return {
    operations: COUNT / 1000,
    run: () => loop(out, a, b),
    check() {
      out.forEach((actual, i) => {
        const expected = reference(a[i], b[i]);
        if (Math.abs(actual - expected) <= Math.abs(expected) * tolerance) return;
        throw new Error(`value ${i} is ${actual}, not ${expected}`);
      });
    },
  };
}

// Each loop is written out, so that the engine sees the callee as it would in a game.

const ourSinLoop: Loop = (out, a) => {
  for (let i = 0; i < COUNT; i++) out[i] = MathOps.sin(a[i]);
};

const builtInSinLoop: Loop = (out, a) => {
  for (let i = 0; i < COUNT; i++) out[i] = Math.sin(a[i]);
};

const ourAtan2Loop: Loop = (out, a, b) => {
  for (let i = 0; i < COUNT; i++) out[i] = MathOps.atan2(a[i], b[i]);
};

const builtInAtan2Loop: Loop = (out, a, b) => {
  for (let i = 0; i < COUNT; i++) out[i] = Math.atan2(a[i], b[i]);
};

export const ourSin = (inputs: Inputs): Promise<Workload> => workload(inputs, ourSinLoop, Math.sin);
export const ourSinBatch = (inputs: Inputs): Promise<Workload> =>
  workload(inputs, MathOps.sinBatch, Math.sin);
export const builtInSin = (inputs: Inputs): Promise<Workload> =>
  workload(inputs, builtInSinLoop, MathOps.sin);

export const ourAtan2 = (inputs: Inputs): Promise<Workload> => workload(inputs, ourAtan2Loop, Math.atan2);
export const ourAtan2Batch = (inputs: Inputs): Promise<Workload> =>
  workload(inputs, MathOps.atan2Batch, Math.atan2);
export const builtInAtan2 = (inputs: Inputs): Promise<Workload> =>
  workload(inputs, builtInAtan2Loop, MathOps.atan2);
