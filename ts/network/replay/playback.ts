import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { MatchHeader } from './match-header.js';

/** Another version of a library neither reads the stored bytes nor gives the same results. */
export function expectSameLibraries(recorded: Schema, now: Schema): void {
  for (const { name, outside } of recorded.tables ?? []) {
    const library = now.tables?.find((table) => table.name === name)?.outside?.library;
    if (!outside?.library || !library || library === outside.library) continue;
    throw new RetickError(
      'GameMismatch',
      `The match was played with ${outside.library}, and this game has ${library}. Install the former, in a build of the game that uses it.`,
    );
  }
}

/** Throws unless the game could have made the file. A game that states no version matches any. */
export function expectSameGame(recorded: MatchHeader, schema: Schema, gameVersion: string): void {
  expectSameLibraries(recorded.schema, schema);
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
