import type { ECSRunner } from 'retick';
import { type MatchOptions, type MatchReport, simulateMatch, type VirtualMatch } from 'retick/testing';
import { game, schema } from './game/game.js';

type Script = (match: VirtualMatch) => Promise<void>;

/** Directs a match of the test game. Unless told otherwise, it throws if any of the kit's checks fails. */
export function reportOf(options: Partial<MatchOptions>, script: Script): Promise<MatchReport> {
  return simulateMatch({ game, roundTripMs: 80, jitterMs: 10, ...options, script });
}

export async function scenario(options: Partial<MatchOptions>, script: Script): Promise<void> {
  await reportOf(options, script);
}

export async function forSeeds(count: number, run: (seed: number) => Promise<unknown>): Promise<void> {
  for (let seed = 1; seed <= count; seed++) await run(seed);
}

export function typeOf(inputName: string): number {
  return schema.inputs.findIndex(({ name }) => name === inputName);
}

/** How many ticks a runner's verified tick trails the relay's seal. */
export function lagOf(runner: ECSRunner, match: VirtualMatch): number {
  return match.sealedTick - runner.Simulation.verifiedTick;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
