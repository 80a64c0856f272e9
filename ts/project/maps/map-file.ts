import { emitForNode, emitForVite, emitSource } from './emit.js';
import { emitLevel } from './emit-level.js';

/** Tiled's maps, and levels in glTF. */
export const MAP_FILE = /\.([tT][mM][xXjJ]|[gG][lL]([bB]|[tT][fF]))$/;
const LEVEL_FILE = /\.gl(b|tf)$/i;

export interface LoadedMap {
  /** What the rules see of it. */
  readonly data: object;
  readonly warnings: readonly string[];
  forNode(): string;
  forVite(folder: string): string;
  /** TypeScript for any other build. */
  source(folder: string): string;
}

/** The parsers are loaded only for a game that has such a file. */
export async function loadMap(path: string, onSource?: (path: string) => void): Promise<LoadedMap> {
  if (LEVEL_FILE.test(path)) {
    const data = await (await import('./gltf/read-level.js')).readLevel(path, onSource);
    const module = (): string => emitLevel(data, false);
    return { data, warnings: [], forNode: module, forVite: module, source: () => emitLevel(data, true) };
  }
  const read = await (await import('./read-map.js')).readMap(path, onSource);
  return {
    data: read.map,
    warnings: read.warnings,
    forNode: () => emitForNode(read),
    forVite: (folder) => emitForVite(read, folder),
    source: (folder) => emitSource(read, folder),
  };
}
