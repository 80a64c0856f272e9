import { Snapshot } from 'retick/replication';
import type { Workload } from '../harness/suite.js';
import { emptyWorld, fullWorld, positionSum } from './world.js';

const target = await emptyWorld();

function restoredSum(bytes: Uint8Array): number {
  new Snapshot(bytes).restore(target);
  return positionSum(target);
}

export async function capture(): Promise<Workload> {
  const runner = await fullWorld();
  let bytes: Uint8Array = new Uint8Array(0);
  return { run: () => void (bytes = Snapshot.capture(runner).bytes), check: () => restoredSum(bytes) };
}

/** Like a capture, it gives a new array that the caller may keep. */
export async function copy(): Promise<Workload> {
  const source = Snapshot.capture(await fullWorld()).bytes;
  let bytes = new Uint8Array(0);
  return { run: () => void (bytes = source.slice()), check: () => restoredSum(bytes) };
}

/** A harsher measure: the copy overwrites one array, and so allocates nothing. */
export async function overwrite(): Promise<Workload> {
  const source = Snapshot.capture(await fullWorld()).bytes;
  const bytes = new Uint8Array(source.length);
  return { run: () => bytes.set(source), check: () => restoredSum(bytes) };
}
