import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { MatchHeader } from './match-header.js';

/** Throws unless the game could have made the file. A game that states no version matches any. */
export function expectSameGame(recorded: MatchHeader, schema: Schema, gameVersion: string): void {
  if (schema.hash !== recorded.schema.hash) {
    throw new RetickError(
      'GameMismatch',
      `The match was played with schema ${recorded.schema.hash}, and this game has schema ${schema.hash}.`,
    );
  }
  if (gameVersion !== '' && gameVersion !== recorded.config.gameVersion) {
    const [then, now] = [recorded.config.gameVersion, gameVersion].map((version) => JSON.stringify(version));
    throw new RetickError(
      'GameMismatch',
      `The match was played with game version ${then}, and this is ${now}.`,
    );
  }
}
