import { RetickError } from '../../../bindings/errors.js';
import { type DataHash, describeMismatch } from '../../simulation/data/game-data.js';
import type { MatchHeader } from './match-header.js';

/** Throws unless the game has each item that the match used. It may have gained others. */
export function expectSameData({ dataHashes = [] }: MatchHeader, own: readonly DataHash[] = []): void {
  const names = dataHashes.map(({ name }) => name);
  const mismatch = describeMismatch(names, ['this game', own], ['the recorded match', dataHashes]);
  if (mismatch) throw new RetickError('GameMismatch', mismatch);
}
