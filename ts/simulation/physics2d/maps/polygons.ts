// A map's shapes as polygons, and as the convex shapes that physics takes.
import { RetickError } from '../../../../bindings/errors.js';
import type { Point, ShapeOptions } from '../../../../bindings/physics2d/types.js';
import type { MapShape } from '../../maps/model.js';
import { MathOps } from '../../math/index.js';
import { Shape } from '../shape.js';

const MAX_CONVEX_CORNERS = 8;
const ELLIPSE_CORNERS = 16;
/** Cutting a polygon up takes the cube of its corners at worst. */
const MAX_CUT_CORNERS = 256;

/** Positive where the way from `a` through `b` to `c` bends clockwise on the map. */
const bend = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);

const around = (ring: readonly Point[], i: number): [Point, Point, Point] => [
  ring[(i + ring.length - 1) % ring.length],
  ring[i],
  ring[(i + 1) % ring.length],
];

export function pointsOf({ points }: MapShape): Point[] {
  return Array.from({ length: points.length / 2 }, (_, i) => ({ x: points[2 * i], y: points[2 * i + 1] }));
}

/** The true corners, clockwise on the map. There are none if it has no area. */
export function clockwise(points: readonly Point[]): Point[] {
  const ring = [...points];
  for (let i = 0; i < ring.length;) {
    const isCorner = bend(...around(ring, i)) !== 0;
    if (!isCorner) ring.splice(i, 1);
    i = isCorner ? i + 1 : Math.max(0, i - 1);
  }
  const area = ring.reduce((sum, _, i) => sum + bend(ring[0], ring[i], ring[(i + 1) % ring.length]), 0);
  return ring.length < 3 ? [] : area > 0 ? ring : ring.reverse();
}

export function isRound({ kind, width, height }: MapShape): boolean {
  return width > 0 && height > 0 && (kind === 'capsule' || (kind === 'ellipse' && width === height));
}

/** A circle or a capsule. */
export function roundShape(shape: MapShape, options: ShapeOptions): Shape {
  const { x, y, width, height, rotation } = shape;
  const radius = Math.min(width, height) / 2;
  if (width === height) return Shape.circle(radius, { ...options, x, y });
  const end = { x: width / 2 - radius, y: height / 2 - radius };
  return Shape.segment({ x: -end.x, y: -end.y }, end, { ...options, radius, x, y, rotation });
}

/** The corners of a closed shape that is not round. */
export function cornersOf(shape: MapShape): Point[] {
  if (shape.kind !== 'ellipse') return pointsOf(shape);
  const [cos, sin] = [MathOps.cos(shape.rotation), MathOps.sin(shape.rotation)];
  return Array.from({ length: shape.width * shape.height > 0 ? ELLIPSE_CORNERS : 0 }, (_, i) => {
    const angle = (i * MathOps.PI_2) / ELLIPSE_CORNERS;
    const [x, y] = [(MathOps.cos(angle) * shape.width) / 2, (MathOps.sin(angle) * shape.height) / 2];
    return { x: shape.x + x * cos - y * sin, y: shape.y + x * sin + y * cos };
  });
}

const isConvex = (ring: readonly Point[]): boolean => ring.every((_, i) => bend(...around(ring, i)) > 0);

export const fitsOneShape = (ring: readonly Point[]): boolean =>
  ring.length <= MAX_CONVEX_CORNERS && isConvex(ring);

/** Whether the triangle at a corner holds no other corner, and so can be cut off. */
function isEar(ring: readonly Point[], i: number): boolean {
  const [a, b, c] = around(ring, i);
  const isInside = (p: Point): boolean => bend(a, b, p) >= 0 && bend(b, c, p) >= 0 && bend(c, a, p) >= 0;
  return bend(a, b, c) > 0 && !ring.some((p) => p !== a && p !== b && p !== c && isInside(p));
}

function crossesItself(ring: readonly Point[]): boolean {
  const parts = (a: Point, b: Point, c: Point, d: Point): boolean => bend(a, b, c) * bend(a, b, d) < 0;
  const sides = ring.map((from, i) => [from, ring[(i + 1) % ring.length]]);
  return sides.some(([a, b]) => sides.some(([c, d]) => parts(a, b, c, d) && parts(c, d, a, b)));
}

/** Convex polygons that together fill a clockwise ring. `owner` is as in "Tile 5". */
export function convexParts(whole: readonly Point[], owner: string): Point[][] {
  const refusal = (problem: string): RetickError =>
    new RetickError('BadShape', `${owner} is a sensor or can move, and its polygon ${problem}.`);
  if (whole.length > MAX_CUT_CORNERS) throw refusal(`has over ${MAX_CUT_CORNERS} corners`);
  if (crossesItself(whole)) throw refusal('crosses itself');
  const parts: Point[][] = [];
  let ring = [...whole];
  while (!fitsOneShape(ring)) {
    if (isConvex(ring)) {
      parts.push(ring.slice(0, MAX_CONVEX_CORNERS));
      ring.splice(1, MAX_CONVEX_CORNERS - 2);
      continue;
    }
    const ear = ring.findIndex((_, i) => isEar(ring, i));
    if (ear < 0) throw refusal('touches itself');
    parts.push(around(ring, ear));
    ring = clockwise(ring.filter((_, i) => i !== ear));
  }
  return ring.length > 0 ? [...parts, ring] : parts;
}
