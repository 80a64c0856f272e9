import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { quote } from '../../../schema/problems.js';
import type { Frozen } from '../data/static-data.js';
import type { MapLayer, TileLayer, TileMap } from '../maps/model.js';
import { asksToCollide, layerSurface, type Surface, surfaceOf } from '../physics2d/maps/surface.js';
import type { GridLayer } from '../world/grid-layer.js';
import { checkCostLayer } from './cost-layer.js';

export interface MapCostOptions {
  /** In the map's pixels. By default a tile's width. */
  readonly cellSize?: number;
  /** Of a cell in which no tile has one. 1 by default. */
  readonly defaultCost?: number;
  /** A tile's cost, in place of what the map says of it. Give `undefined` to leave that. */
  readonly costOf?: (tile: number, layer: Frozen<TileLayer>) => number | undefined;
}

const OPTION_KEYS: KeysOf<MapCostOptions> = { cellSize: true, defaultCost: true, costOf: true };

/** A solid tile is a wall whatever lies on it, as it is in physics. */
const SOLID = -1;
const NO_SAY = -2;

function checkCost(cost: unknown, owner: string): number {
  if (typeof cost === 'number' && (cost & 0xff) === cost) return cost;
  const given =
    typeof cost === 'string' ? quote(cost) : typeof cost === 'object' ? 'an object' : `${cost as number}`;
  throw new RetickError('BadValue', `${owner} must be a whole number from 0 to 255, not ${given}.`);
}

const blocks = ({ solid, sensor, oneWay }: Surface): boolean => solid !== false && !sensor && !oneWay;

function isSolid(map: Frozen<TileMap>, layer: Frozen<TileLayer>, tile: number): boolean {
  const ofLayer = layerSurface(map, layer);
  if (ofLayer.solid === false) return false;
  const surface = surfaceOf(ofLayer, map.tiles[tile]?.properties ?? {}, `Tile ${tile}`);
  const shapes = map.tiles[tile]?.shapes.filter(({ kind }) => kind !== 'point') ?? [];
  if (shapes.length === 0) return asksToCollide(surface) && blocks(surface);
  return shapes.some(({ properties }) => blocks(surfaceOf(surface, properties, `A shape of tile ${tile}`)));
}

function layerCost(map: Frozen<TileMap>, { properties, path, group }: Frozen<MapLayer>): number {
  if (properties.cost !== undefined)
    return checkCost(properties.cost, `The cost of the layer ${quote(path)}`);
  return group < 0 ? NO_SAY : layerCost(map, map.layers[group]);
}

function tileCost(
  map: Frozen<TileMap>,
  layer: Frozen<TileLayer>,
  tile: number,
  { costOf }: MapCostOptions,
): number {
  const given = costOf?.(tile, layer);
  if (given !== undefined) return checkCost(given, `What costOf gives for tile ${tile}`);
  if (isSolid(map, layer, tile)) return SOLID;
  const own = map.tiles[tile]?.properties.cost;
  return own === undefined ? layerCost(map, layer) : checkCost(own, `The cost of tile ${tile}`);
}

/** For each cell along one axis, the tiles that it overlaps. */
function tilesUnder(
  cells: number,
  cellSize: number,
  offset: number,
  tiles: number,
  tileSize: number,
): number[][] {
  return Array.from({ length: cells }, (_, cell) => {
    const first = Math.max(Math.floor((cell * cellSize - offset) / tileSize), 0);
    const end = Math.min(Math.ceil(((cell + 1) * cellSize - offset) / tileSize), tiles);
    return Array.from({ length: Math.max(end - first, 0) }, (_, i) => first + i);
  });
}

/** Of the tiles that share a cell, the one with the highest rank counts. */
const rank = (cost: number): number => (cost === SOLID ? 257 : cost === 0 ? 256 : cost);

function paintLayer(
  cells: Int16Array,
  width: number,
  map: Frozen<TileMap>,
  layer: Frozen<TileLayer>,
  options: MapCostOptions,
): void {
  const { cellSize = map.tileWidth } = options;
  const known = new Map([[0, NO_SAY]]);
  const columns = tilesUnder(width, cellSize, layer.x - map.x, map.columns, map.tileWidth);
  const rows = tilesUnder(cells.length / width, cellSize, layer.y - map.y, map.rows, map.tileHeight);
  for (let cell = 0; cell < cells.length; cell++) {
    let worst = NO_SAY;
    for (const row of rows[Math.floor(cell / width)]) {
      for (const column of columns[cell % width]) {
        const tile = layer.tiles[row * map.columns + column];
        let cost = known.get(tile);
        if (cost === undefined) known.set(tile, (cost = tileCost(map, layer, tile, options)));
        if (rank(cost) > rank(worst)) worst = cost;
      }
    }
    if (worst !== NO_SAY && cells[cell] !== SOLID) cells[cell] = worst;
  }
}

/** Fills a layer of costs from a map's tiles, with its first cell at the map's top left. Cells beyond the map are walls. */
export function writeMapCosts(costs: GridLayer, map: Frozen<TileMap>, options: MapCostOptions = {}): void {
  checkOptionKeys('writeMapCosts', options, OPTION_KEYS);
  checkCostLayer(costs);
  const { cellSize = map.tileWidth, defaultCost = 1 } = options;
  if (!(Number.isFinite(cellSize) && cellSize > 0))
    throw new RetickError('BadValue', `cellSize must be a finite number above 0, not ${cellSize}.`);
  const width = Math.ceil((map.columns * map.tileWidth) / cellSize);
  const height = Math.ceil((map.rows * map.tileHeight) / cellSize);
  if (width > costs.width || height > costs.height) {
    const sizes = `${width} by ${height} cells, and the grid has ${costs.width} by ${costs.height}`;
    throw new RetickError('NoSuchCell', `The map needs ${sizes}. Raise its $width or $height.`);
  }
  const cells = new Int16Array(width * height).fill(checkCost(defaultCost, 'defaultCost'));
  for (const layer of map.layers) if (layer.kind === 'tiles') paintLayer(cells, width, map, layer, options);
  costs.fill(0);
  costs.write(
    cells.map((cost) => Math.max(cost, 0)),
    { x: 0, y: 0, width, height },
  );
}
