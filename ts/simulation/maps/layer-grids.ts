import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { quote } from '../../../schema/problems.js';
import type { Frozen } from '../data/static-data.js';
import type { GridLayer } from '../world/grid-layer.js';
import { findLayer } from './find.js';
import type { MapLayer, TileMap } from './model.js';

/** Where the state keeps a layer whose tiles change. The map's first cell is the grid's. */
export interface LayerGrids {
  readonly tiles: GridLayer;
  readonly flips?: GridLayer;
}

export function checkGrids(map: Frozen<TileMap>, name: string, grids: LayerGrids): void {
  checkOptionKeys(`The grids of ${quote(name)}`, grids, { tiles: true, flips: true });
  for (const { width, height } of [grids.tiles, grids.flips ?? grids.tiles]) {
    if (width >= map.columns && height >= map.rows) continue;
    throw new RetickError(
      'NoSuchCell',
      `A grid of ${quote(name)} is ${width} by ${height}, and the map is ${map.columns} by ${map.rows}.`,
    );
  }
}

export function gridsByLayer(
  map: Frozen<TileMap>,
  byName: Readonly<Record<string, LayerGrids>>,
): Map<Frozen<MapLayer>, LayerGrids> {
  const pairs = Object.entries(byName).map(([name, grids]) => {
    checkGrids(map, name, grids);
    return [findLayer(map, name, 'tiles'), grids] as const;
  });
  return new Map(pairs);
}
