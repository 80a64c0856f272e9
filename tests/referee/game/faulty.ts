/** The game as a referee's thread loads it, with a system that misbehaves when a `Fault` input says so. */
import { existsSync, rmSync } from 'node:fs';
import { AbstractInputProvider } from 'retick';
import { FAULT_FILE_VARIABLE, FaultKind } from './faults.js';
import { systems as soundSystems } from './game.js';
import { Fault } from './gen/core.js';

export { config, referee, schema } from './game.js';

const file = process.env[FAULT_FILE_VARIABLE] ?? '';
const block = (durationMs: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, durationMs);

function isFirstTime(): boolean {
  const first = existsSync(file);
  rmSync(file, { force: true });
  return first;
}

class FaultSystem {
  static readonly inject = [AbstractInputProvider];
  constructor(private readonly inputs: AbstractInputProvider) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, Fault)) {
      if (data.kind === FaultKind.Throw) throw new Error('The treasure is under the oak');
      // In a worker, this ends only the thread.
      if (data.kind === FaultKind.Exit || (data.kind === FaultKind.ExitOnce && isFirstTime()))
        process.exit(3);
      if (data.kind === FaultKind.HangOnce && isFirstTime()) block(Infinity);
      while (data.kind === FaultKind.Wait && existsSync(file)) block(10);
    }
  }
}

export const systems = [...soundSystems, FaultSystem];
