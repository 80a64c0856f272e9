import type { ReadMap } from './read-map.js';

export const MAP_FILE = /\.[tT][mM][xXjJ]$/;

/** `readMap`, whose parsers are loaded only for a game that has a map. */
export async function loadMap(path: string, onSource?: (path: string) => void): Promise<ReadMap> {
  return (await import('./read-map.js')).readMap(path, onSource);
}
