import { MAX_DATA_VALUES } from '../../simulation/data/encoding.js';

/** Groups inside groups, and properties inside properties. */
export const MAX_NESTING = 16;
/** Of a pixel position, a size or an angle. */
export const MAX_MAGNITUDE = 2 ** 31;
/** What graphics cards take. */
export const MAX_IMAGE_SIDE = 16_384;
/** Tiled keeps a cell's top four bits for its flips. */
export const MAX_TILE_NUMBER = 2 ** 28 - 1;

/** What a map, with all the files that it names, may use up. */
export const BUDGETS = {
  files: 10_000,
  'bytes of XML and JSON': 32 * 2 ** 20,
  layers: 1024,
  tilesets: 1024,
  'cells in all its tile layers': 2 ** 24,
  objects: 30_000,
  'characters in text objects': 1_000_000,
  'properties and coordinates': MAX_DATA_VALUES,
};
