import type { Frozen } from '../../data/static-data.js';
import type { MapObject, MapShape } from '../../maps/model.js';
import { movedShape } from '../../maps/shapes.js';
import { MathOps } from '../../math/index.js';
import { Shape } from '../shape.js';
import {
  clockwise,
  convexParts,
  cornersOf,
  fitsOneShape,
  isRound,
  pointsOf,
  roundShape,
} from './polygons.js';
import { optionsOf, type Surface, surfaceOf } from './surface.js';

export const nameOf = ({ id }: Frozen<MapObject>): string => `Object ${id} of the map`;

export const collisionShapesOf = (object: Frozen<MapObject>): MapShape[] =>
  object.shapes.filter(({ kind }) => kind !== 'point');

/** Its collision shapes, or else its outline, for a body at its position and rotation. */
export function objectShapes(object: Frozen<MapObject>, surface: Surface, isStatic: boolean): Shape[] {
  const [cos, sin] = [MathOps.cos(object.rotation), MathOps.sin(object.rotation)];
  const drawn = collisionShapesOf(object);
  return (drawn.length > 0 ? drawn : [object]).flatMap((onMap) => {
    const own = surfaceOf(surface, onMap.properties, nameOf(object));
    if (own.solid === false) return [];
    const moved = movedShape(onMap, (mapX, mapY) => {
      const [x, y] = [mapX - object.x, mapY - object.y];
      return [x * cos + y * sin, y * cos - x * sin];
    });
    const shape = { ...moved, rotation: onMap.rotation - object.rotation };
    const options = optionsOf(own);
    if (isRound(shape)) return roundShape(shape, options);
    if (shape.kind === 'polyline') return Shape.chain(pointsOf(shape), options);
    const ring = clockwise(cornersOf(shape));
    if (isStatic && !own.sensor && !fitsOneShape(ring)) return Shape.loop(ring, options);
    return convexParts(ring, nameOf(object)).map((part) => Shape.polygon(part, options));
  });
}
