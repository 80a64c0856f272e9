import { loadMap } from './map-file.js';

/** A map's module, for Node and for the command line's bundles. */
export async function compileMap(path: string): Promise<string> {
  const read = await loadMap(path);
  for (const warning of read.warnings) console.warn(warning);
  return read.forNode();
}
