import type { Point } from '../../../../bindings/physics2d/types.js';
import type { Frozen } from '../../data/static-data.js';
import { findLayer } from '../../maps/find.js';
import { checkGrids, type LayerGrids } from '../../maps/layer-grids.js';
import type { TileLayer, TileMap } from '../../maps/model.js';
import type { Shape } from '../shape.js';
import { Outline, PARTS } from './outline.js';
import { layerSurface } from './surface.js';
import { type TileKind, TileKinds } from './tile-kinds.js';

/** The shapes of a tile layer, from the top left of its first cell. `grids` take the place of its tiles. */
export function layerShapes(map: Frozen<TileMap>, name: string, grids?: LayerGrids): Shape[] {
  if (grids) checkGrids(map, name, grids);
  return shapesOfLayer(map, findLayer(map, name, 'tiles'), grids);
}

export function shapesOfLayer(map: Frozen<TileMap>, layer: Frozen<TileLayer>, grids?: LayerGrids): Shape[] {
  const kinds = new TileKinds(map, layerSurface(map, layer));
  const area = { x: 0, y: 0, width: map.columns, height: map.rows };
  const tiles = grids?.tiles.read(area) ?? layer.tiles;
  const flips = grids?.flips?.read(area);
  const cells: TileKind[] = [];
  for (let cell = 0; cell < tiles.length; cell++) {
    const tile = tiles[cell];
    cells.push(kinds.get(tile, flips?.[cell] ?? (tile === layer.tiles[cell] ? layer.flips[cell] : 0)));
  }
  return [...chainsOf(map, cells), ...convexShapesOf(map, cells)];
}

function chainsOf({ columns, tileWidth, tileHeight }: Frozen<TileMap>, cells: readonly TileKind[]): Shape[] {
  const outlines = new Map<string, Outline>();
  cells.forEach(({ edges }, cell) => {
    const column = cell % columns;
    const row = (cell - column) / columns;
    for (const { from, to, options, outline: name, facing } of edges) {
      // Most edges lie between two whole cells. The outline would drop them too, but slowly.
      const isInMap = facing && column + facing.x >= 0 && column + facing.x < columns;
      if (isInMap && cells[cell + facing.y * columns + facing.x]?.fills === name) continue;
      const moved = ({ x, y }: Point): Point => ({
        x: x + column * tileWidth * PARTS,
        y: y + row * tileHeight * PARTS,
      });
      const outline = outlines.get(name) ?? new Outline();
      outlines.set(name, outline);
      outline.add(moved(from), moved(to), options);
    }
  });
  return [...outlines.values()].flatMap((outline) => outline.chains());
}

/** A row of the same box, such as a pool's surface, is one shape, so that a walk along it is one overlap. */
function convexShapesOf(
  { columns, tileWidth, tileHeight }: Frozen<TileMap>,
  cells: readonly TileKind[],
): Shape[] {
  const spansCell = ({ points }: Shape): boolean =>
    points.length === 4 &&
    points.every(({ x, y }) => points.some((p) => p.y === y && p.x + x === tileWidth && p.x * x === 0));
  return cells.flatMap((kind, cell) => {
    if (kind.convex.length === 0) return [];
    const column = cell % columns;
    const [left, top] = [column * tileWidth, ((cell - column) / columns) * tileHeight];
    return kind.convex.flatMap((shape) => {
      const placed = { ...shape, x: left + (shape.x ?? 0), y: top + (shape.y ?? 0) };
      if (!spansCell(shape)) return placed;
      if (column > 0 && cells[cell - 1] === kind) return [];
      let run = 1;
      while (column + run < columns && cells[cell + run] === kind) run++;
      return { ...placed, points: shape.points.map(({ x, y }) => ({ x: x * run, y })) };
    });
  });
}
