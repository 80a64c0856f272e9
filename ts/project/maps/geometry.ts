// Works out where shapes lie. Its results are hashed, so it uses only arithmetic that every machine does alike.
import type { Fit, Picture } from '../../simulation/maps/art.js';
import type { Box, MapShape } from '../../simulation/maps/model.js';
import { movedShape } from '../../simulation/maps/shapes.js';
import { MathOps } from '../../simulation/math/index.js';

type Outline = Pick<MapShape, 'x' | 'y' | 'width' | 'height' | 'rotation' | 'points'>;

export function outlineOfBox({ x, y, width, height }: Box): Outline {
  const [right, bottom] = [x + width, y + height];
  const points = [x, y, right, y, right, bottom, x, bottom];
  return { x: x + width / 2, y: y + height / 2, width, height, rotation: 0, points };
}

/** Turns a shape about the origin, exactly if by right angles, and then moves the origin to `x`, `y`. */
export function placed(shape: MapShape, x: number, y: number, degrees: number): MapShape {
  const angle = (degrees / 180) * MathOps.PI;
  const exactly = degrees % 90 === 0 ? Math.round : Number;
  const [sin, cos] = [exactly(MathOps.sin(angle)), exactly(MathOps.cos(angle))];
  const moved = movedShape(shape, (u, v) => [x + (u * cos - v * sin), y + (u * sin + v * cos)]);
  return { ...moved, rotation: shape.rotation + angle };
}

/** A shape that was drawn on a picture, where that is drawn. Undefined for a round one that this would skew. */
export function fitted(shape: MapShape, picture: Picture, { drawn }: Fit): MapShape | undefined {
  const [scaleX, scaleY] = [drawn.width / picture.width, drawn.height / picture.height];
  const moved = movedShape(shape, (x, y) => [drawn.x + x * scaleX, drawn.y + y * scaleY]);
  const quarters = shape.rotation / MathOps.PI_HALF;
  const isUpright = Math.abs(quarters - Math.round(quarters)) < 1e-9;
  if (isUpright || Math.abs(scaleX / scaleY - 1) < 1e-4) {
    const [across, down] = Math.round(quarters) % 2 === 0 ? [scaleX, scaleY] : [scaleY, scaleX];
    return { ...moved, width: shape.width * across, height: shape.height * down };
  }
  if (shape.kind === 'ellipse' || shape.kind === 'capsule') return undefined;
  return shape.kind === 'rectangle' ? { ...moved, kind: 'polygon', width: 0, height: 0 } : moved;
}
