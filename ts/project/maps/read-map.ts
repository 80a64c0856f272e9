import { RetickError } from '../../../bindings/errors.js';
import { encodeData } from '../../simulation/data/encoding.js';
import type { Drawing, LayerArt } from '../../simulation/maps/art.js';
import type { Box, MapLayer, TileMap } from '../../simulation/maps/model.js';
import { MathOps } from '../../simulation/math/index.js';
import { boundsOf, flatten, initCells, readChunks, type Chunk } from './cells.js';
import type { Entry } from './entry.js';
import { MapFiles } from './files.js';
import { listLayers, type LayerHead } from './layers.js';
import { BUDGETS, MAX_IMAGE_SIDE, MAX_MAGNITUDE } from './limits.js';
import { ObjectReader } from './objects.js';
import { readClasses } from './project-classes.js';
import { PropertyReader } from './properties.js';
import { Tilesets } from './tilesets.js';

export interface ReadMap {
  readonly map: TileMap;
  readonly drawing: Drawing;
  readonly imagePaths: readonly string[];
  readonly warnings: readonly string[];
}

/** Throws a `UserError` with the file and the reason. `onSource` hears of each file that the outcome depends on. */
export async function readMap(path: string, onSource: (path: string) => void = () => {}): Promise<ReadMap> {
  await Promise.all([MathOps.init(), initCells()]);
  const files = new MapFiles(onSource);
  const entry = files.map(path);
  const { map, drawing } = readContents(entry, files);
  checkIsData(map, entry);
  return {
    map,
    drawing,
    imagePaths: files.images.map((image) => image.path),
    warnings: [...files.warnings.values()],
  };
}

function readContents(entry: Entry, files: MapFiles): Pick<ReadMap, 'map' | 'drawing'> {
  if (!entry.has('orientation')) entry.refuse('This is no map of Tiled\'s: it has no "orientation".');
  entry.choice('orientation', ['orthogonal']);
  const [tileWidth, tileHeight] = ['tilewidth', 'tileheight'].map((key) =>
    entry.integer(key, 1, MAX_IMAGE_SIDE),
  );
  const properties = new PropertyReader(files, readClasses(entry, files));
  const tilesets = new Tilesets(files, properties, { tileWidth, tileHeight });
  const findTile = tilesets.finderFor(entry.list('tilesets', 'tileset'));
  const objectReader = new ObjectReader(files, properties, tilesets, findTile);
  const heads = listLayers(entry, files, properties);
  const { bounds, chunks } = readCells(entry, heads, files);
  const [x, y] = [bounds.x * tileWidth, bounds.y * tileHeight];

  const layers = heads.map(({ entry: layer, kind, base, art }, index): [MapLayer, LayerArt] => {
    if (kind === 'group') return [{ kind, ...base }, art];
    if (kind === 'image')
      return [
        { kind, ...base },
        { ...art, backdrop: backdropOf(layer, files) },
      ];
    if (kind === 'tiles')
      return [
        { kind, ...base, x: base.x + x, y: base.y + y, ...flatten(chunks[index], bounds, findTile, layer) },
        art,
      ];
    const { objects, art: shown } = objectReader.read(layer, base);
    return [
      { kind, ...base, objects },
      { ...art, objects: shown },
    ];
  });

  const order = entry.choice('renderorder', ['right-down', 'right-up', 'left-down', 'left-up']);
  return {
    map: {
      ...properties.described('map', [entry]),
      ...{ x, y, columns: bounds.width, rows: bounds.height, tileWidth, tileHeight },
      layers: layers.map(([layer]) => layer),
      tilesets: tilesets.all.map(({ model }) => model),
      tiles: tilesets.tiles,
    },
    drawing: {
      drawsLeftward: order.startsWith('left'),
      drawsUpward: order.endsWith('up'),
      background: entry.color('backgroundcolor'),
      parallaxOriginX: entry.measure('parallaxoriginx'),
      parallaxOriginY: entry.measure('parallaxoriginy'),
      colorKeys: files.images.map(({ colorKey }) => colorKey),
      tilesets: tilesets.all.map(({ art }) => art),
      layers: layers.map(([, art]) => art),
    },
  };
}

/** The chunks of each layer, and the cells that the map covers. */
function readCells(
  map: Entry,
  heads: readonly LayerHead[],
  files: MapFiles,
): { bounds: Box; chunks: Chunk[][] } {
  const side = (key: string): number => map.integer(key, 1, MAX_MAGNITUDE);
  const size = map.flag('infinite')
    ? undefined
    : { x: 0, y: 0, width: side('width'), height: side('height') };
  const chunks = heads.map(({ entry, kind }) => (kind === 'tiles' ? readChunks(entry, size, files) : []));
  const bounds = size ?? boundsOf(chunks.flat());
  const layerCount = heads.filter(({ kind }) => kind === 'tiles').length;
  const limit = BUDGETS['cells in all its tile layers'];
  if (layerCount * bounds.width * bounds.height > limit) {
    map.refuse(
      `Its tiles spread over ${bounds.width} by ${bounds.height} cells from ${bounds.x}, ${bounds.y}, ` +
        `which is past the limit of ${limit} cells in all its tile layers.`,
    );
  }
  return { bounds, chunks };
}

function backdropOf(layer: Entry, files: MapFiles): LayerArt['backdrop'] {
  const picture = files.picture(layer);
  return picture && { picture, repeatX: layer.flag('repeatx'), repeatY: layer.flag('repeaty') };
}

/** A map that a runner would refuse fails the build instead. */
function checkIsData(map: TileMap, entry: Entry): void {
  try {
    encodeData({ map });
  } catch (error) {
    if (error instanceof RetickError)
      entry.refuse(`The map is too large for a game's data: ${error.message}`);
    throw error;
  }
}
