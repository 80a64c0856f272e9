import { join } from 'node:path';
import {
  type DrainInputs,
  ECSRunner,
  type RecorderOptions,
  ReplayRecorder,
  type RunnerOptions,
} from 'retick';
import { type Outcome, runTypeScript } from '../support/process.js';
import * as game from './game.js';
import { Fire, Steer } from './gen/core.js';

export const GAME_PATH = join(import.meta.dirname, 'game.ts');

const pressKeys: DrainInputs = (tick, addRPC) => {
  if (tick % 11 === 0) addRPC(Steer, { x: ((tick % 7) - 3) / 3 });
  if (tick % 25 === 0) addRPC(Fire, { power: tick % 10 });
};

export async function startGame(options: Partial<RunnerOptions> = {}): Promise<ECSRunner> {
  const runner = await ECSRunner.create({ ...game, drainInputs: pressKeys, ...options });
  runner.start();
  return runner;
}

/** Plays a local match, and gives its file and the hash of every tick. */
export async function recordMatch(
  ticks: number,
  options: RecorderOptions = {},
): Promise<{ file: Uint8Array; hashes: string[] }> {
  const runner = await startGame({ config: { ...game.config, seed: 42, fps: 30, gameVersion: '1.0' } });
  const recorder = new ReplayRecorder(runner, { checkpointIntervalTicks: 100, ...options });
  const hashes = [runner.Simulation.hashAt(0)];
  runner.Simulation.onVerified.subscribe((tick) => hashes.push(runner.Simulation.hashAt(tick)));
  runner.step(ticks);
  return { file: recorder.bytes(), hashes };
}

export function retick(...args: string[]): Promise<Outcome> {
  return runTypeScript(['ts/tools/cli/bin.ts', ...args]);
}
