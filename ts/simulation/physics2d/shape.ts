import type { Point, Shape as ShapeData, ShapeOptions } from '../../../bindings/physics2d/types.js';

export type Shape = ShapeData;

/** A radius grows the shape outwards, and rounds its corners. */
type Rounded = ShapeOptions & Pick<Shape, 'radius'>;

/** Shapes belong to no runner, so they can be constants. They are checked when a body or a query is given them. */
export const Shape = {
  circle(radius: number, options?: ShapeOptions): Shape {
    return { points: [{ x: 0, y: 0 }], radius: radius ?? NaN, ...options };
  },

  box(halfWidth: number, halfHeight: number, options?: Rounded): Shape {
    const points = [
      { x: -halfWidth, y: -halfHeight },
      { x: halfWidth, y: -halfHeight },
      { x: halfWidth, y: halfHeight },
      { x: -halfWidth, y: halfHeight },
    ];
    return { points, ...options };
  },

  /** Upright, with the centres of its ends `halfHeight` above and below its own. */
  capsule(halfHeight: number, radius: number, options?: ShapeOptions): Shape {
    const points = [
      { x: 0, y: -halfHeight },
      { x: 0, y: halfHeight },
    ];
    return { points, radius: radius ?? NaN, ...options };
  },

  /** Convex, with 3 to 8 points that run either way round. */
  polygon(points: readonly Point[], options?: Rounded): Shape {
    return { points, ...options };
  },

  segment(from: Point, to: Point, options?: Rounded): Shape {
    return { points: [from, to], ...options };
  },

  /** A line through the points, solid from both sides, with nothing to catch on where its links meet. */
  chain(points: readonly Point[], options?: ShapeOptions): Shape {
    return { form: 'chain', points, ...options };
  },

  /** A chain that comes back to its first point. */
  loop(points: readonly Point[], options?: ShapeOptions): Shape {
    return { form: 'loop', points, ...options };
  },
};
