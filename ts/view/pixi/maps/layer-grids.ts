import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import { quote } from '../../../../schema/problems.js';
import type { GridLayer } from '../../../index.js';
import type { Frozen } from '../../../simulation/data/static-data.js';
import { findLayer } from '../../../simulation/maps/find.js';
import type { MapLayer, TileMap } from '../../../simulation/maps/model.js';

type ReadableGrid = Pick<GridLayer, 'width' | 'height' | 'digest' | 'get'>;

/** Where the state keeps a layer whose tiles change. The map's first cell is the grid's. */
export interface LayerGrids {
  readonly tiles: ReadableGrid;
  readonly flips?: ReadableGrid;
}

export function gridsByLayer(
  map: Frozen<TileMap>,
  byName: Readonly<Record<string, LayerGrids>>,
): Map<Frozen<MapLayer>, LayerGrids> {
  const pairs = Object.entries(byName).map(([name, grids]) => {
    checkOptionKeys(`The grids of ${quote(name)}`, grids, { tiles: true, flips: true });
    for (const { width, height } of [grids.tiles, grids.flips ?? grids.tiles]) {
      if (width >= map.columns && height >= map.rows) continue;
      throw new RetickError(
        'NoSuchCell',
        `A grid of ${quote(name)} is ${width} by ${height}, and the map is ${map.columns} by ${map.rows}.`,
      );
    }
    return [findLayer(map, name, 'tiles'), grids] as const;
  });
  return new Map(pairs);
}
