// Moves a contiguous 5% of 50,000 bodies, and counts what reaches a back end that keeps its buffers in memory.
import { type GpuBackend, GpuMirror } from 'retick/gpu';
import type { Measurement } from '../harness/suite.js';
import { Body } from './gen/core.js';
import { worldOf } from './world.js';

const BODIES = 50_000;
const FIRST_MOVED = 12_345;

function move(column: Float32Array): void {
  for (let row = FIRST_MOVED; row < FIRST_MOVED + BODIES * 0.05; row++) column[row] += row;
}

const sumOf = (values: Float32Array): number => values.reduce((sum, value, row) => sum + value * row, 0);

export async function uploadedBytes(): Promise<Measurement> {
  let written = 0;
  const backend: GpuBackend<Uint8Array> = {
    maxBufferBytes: 2 ** 28,
    lost: false,
    generation: 0,
    createBuffer: (bytes) => new Uint8Array(bytes),
    write(buffer, offset, source, sourceOffset, bytes) {
      buffer.set(source.subarray(sourceOffset, sourceOffset + bytes), offset);
      written += bytes;
    },
    destroyBuffer: () => undefined,
    dispose: () => undefined,
  };
  const runner = await worldOf(BODIES);
  const mirror = new GpuMirror(runner, backend);
  mirror.flush();
  written = 0;
  move(runner.get(Body).unsafe.x);
  move(runner.get(Body).unsafe.y);
  mirror.flush();
  const onGpu = (field: 'x' | 'y'): number =>
    sumOf(new Float32Array(mirror.field(Body, field).buffer.buffer));
  return { value: written, result: onGpu('x') + onGpu('y') };
}

export function changedBytes(): Measurement {
  const columns = [new Float32Array(BODIES), new Float32Array(BODIES)];
  columns.forEach(move);
  const changed = columns.flatMap((column) => [...column]).filter((value) => value !== 0);
  return {
    value: changed.length * Float32Array.BYTES_PER_ELEMENT,
    result: sumOf(columns[0]) + sumOf(columns[1]),
  };
}
