// A match goes on through an edit to the rules, unless the edit is to something that only a new match would show.
import { resolve } from 'node:path';
import type { RelayOptions } from '../../../relay-server/options.js';
import { gameDataOf } from '../../simulation/data/game-data.js';
import type { GameRules } from '../../simulation/runner/options.js';
import { markOf } from '../../simulation/runner/rule-marks.js';

const CODE = /\.([cm]?[jt]sx?|json|wasm)$/;

/** The relay's hooks have made the room, and a map or a model is likely to have been built into its world. */
export function isStartingPoint(file: string, relayModule: string): boolean {
  return resolve(file) === relayModule || !CODE.test(file);
}

/** Text that differs if a match would start otherwise. Undefined if that cannot be told. */
export function startingPointOf(
  { schema, room }: RelayOptions,
  games: readonly GameRules[],
): string | undefined {
  if (games.length === 0 || games.some(({ setup }) => setup && !markOf(setup))) return undefined;
  const starts = games.map(({ config, setup, data }) =>
    JSON.stringify([config, setup && [markOf(setup), gameDataOf(data).hashes]]),
  );
  return JSON.stringify([schema, room, starts.sort()]);
}
