import type { Frozen } from '../data/static-data.js';
import { Flip, type Box, type MapShape, type TileMap } from './model.js';

/** The shape with its position and its points moved by `move`. */
export function movedShape(shape: MapShape, move: (x: number, y: number) => [number, number]): MapShape {
  const points: number[] = [];
  for (let i = 0; i < shape.points.length; i += 2) points.push(...move(shape.points[i], shape.points[i + 1]));
  const [x, y] = move(shape.x, shape.y);
  return { ...shape, x, y, points };
}

/** Where a point of a tile's `box` goes. The box's bottom left stays put, as it does in Tiled. */
export function flippedPoint(x: number, y: number, box: Box, flips: number): [number, number] {
  let { width, height } = box;
  let [across, down] = [x - box.x, y - box.y];
  if (flips & Flip.Diagonal) [across, down, width, height] = [down, across, height, width];
  if (flips & Flip.Horizontal) across = width - across;
  if (flips & Flip.Vertical) down = height - down;
  return [box.x + across, box.y + (box.height - height) + down];
}

export function flippedShape(shape: MapShape, box: Box, flips: number): MapShape {
  if (flips === 0) return shape;
  const moved = movedShape(shape, (x, y) => flippedPoint(x, y, box, flips));
  const size = flips & Flip.Diagonal ? { width: shape.height, height: shape.width } : {};
  const isMirrored = ((flips ^ (flips >> 1) ^ (flips >> 2)) & 1) === 1;
  if (!isMirrored) return { ...moved, ...size };
  // Backwards, so that the inside stays on the same hand.
  const points = moved.points.map((_, i, all) => all[all.length - 2 - i + 2 * (i % 2)]);
  return { ...moved, ...size, rotation: 0 - shape.rotation, points };
}

/** The collision shapes of a tile with these flips, from the top left of its cell. */
export function tileShapes(map: Frozen<TileMap>, tile: number, flips = 0): MapShape[] {
  const described = map.tiles[tile];
  return described?.shapes.map((shape) => flippedShape(shape, described, flips)) ?? [];
}
