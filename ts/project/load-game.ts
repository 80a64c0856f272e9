import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Schema } from '../../schema/model.js';
import { closest } from '../../schema/suggest.js';
import { registerLoader, registerMapLoader } from './register-loader.js';
import { UserError } from './user-error.js';

export function modulePath(pathOrUrl: string | URL): string {
  const isUrl = pathOrUrl instanceof URL || pathOrUrl.startsWith('file:');
  return isUrl ? fileURLToPath(pathOrUrl) : resolve(pathOrUrl);
}

/** Imports a user's JavaScript or TypeScript file. */
export async function loadModule(path: string): Promise<Record<string, unknown>> {
  if (!existsSync(path)) throw new UserError(`There is no file ${path}.`);
  if (/\.(ts|mts|tsx)$/.test(path)) registerLoader();
  else registerMapLoader();
  try {
    return (await import(pathToFileURL(path).href)) as Record<string, unknown>;
  } catch (cause) {
    throw new UserError(`Cannot load ${path}: ${String(cause)}`, { cause });
  }
}

const isObject = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What is read from a game's module, and how to know a value that would do for it. */
const GAME_EXPORTS: Readonly<Record<string, (value: unknown) => boolean>> = {
  schema: isObject,
  systems: Array.isArray,
  signals: Array.isArray,
  subsystems: Array.isArray,
  setup: (value) => typeof value === 'function',
  config: isObject,
  data: isObject,
  referee: isObject,
};

/** A module may export anything else, so a slip is a name close to one that is missing, with a value that fits it. */
function checkExports(path: string, exports: Record<string, unknown>): void {
  const missing = Object.keys(GAME_EXPORTS).filter((name) => exports[name] === undefined);
  for (const [name, value] of Object.entries(exports)) {
    const isConstant = name === name.toUpperCase();
    if (Object.hasOwn(GAME_EXPORTS, name) || isConstant) continue;
    const meant = closest(
      name,
      missing.filter((wanted) => GAME_EXPORTS[wanted](value)),
    );
    if (meant !== undefined)
      throw new UserError(
        `${path} exports ${JSON.stringify(name)}, which nothing reads. Did you mean "${meant}"?`,
      );
  }
}

/** Imports a game's module: one that exports `schema` and `systems`, by name or in its default export. */
export async function loadGame<Game extends { readonly schema: Schema }>(path: string): Promise<Game> {
  const exports = await loadModule(path);
  const game = ('systems' in exports ? exports : (exports.default ?? exports)) as Record<string, unknown>;
  checkExports(path, { ...exports, ...game });
  if (typeof (game.schema as Partial<Schema> | undefined)?.hash !== 'string') {
    throw new UserError(`${path} does not export the schema. Add: export { schema } from './gen/core.js';`);
  }
  if (!Array.isArray(game.systems)) {
    throw new UserError(`${path} does not export its systems. Add: export const systems = [/* classes */];`);
  }
  // A `referee` that was dropped for standing beside the default export would hide nothing from replicas.
  return { referee: exports.referee, ...game } as unknown as Game;
}
