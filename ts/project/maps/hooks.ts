// The Node module hook that imports maps. It stands apart, since a game in JavaScript needs no other.
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { MAP_FILE } from './map-file.js';
import { compileMap } from './node-module.js';

export const load: LoadHook = async (url, context, nextLoad) => {
  if (!url.startsWith('file:') || !MAP_FILE.test(new URL(url).pathname)) return nextLoad(url, context);
  return { format: 'module', source: await compileMap(fileURLToPath(url)), shortCircuit: true };
};
