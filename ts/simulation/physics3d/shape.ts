import type { Point, Shape as ShapeData, ShapeOptions, TriangleMesh } from './types.js';

export type Shape = ShapeData;

/** A radius grows the shape outwards, and rounds its corners. */
type Rounded = ShapeOptions & Pick<Shape, 'radius'>;

/** Shapes belong to no runner, so they can be constants. They are checked when a body or a query is given them. */
export const Shape = {
  sphere(radius: number, options?: ShapeOptions): Shape {
    return { form: 'sphere', radius, ...options };
  },

  box(halfWidth: number, halfHeight: number, halfDepth: number, options?: Rounded): Shape {
    return { form: 'box', halfWidth, halfHeight, halfDepth, ...options };
  },

  /** Upright, with the centres of its ends `halfHeight` above and below its own. */
  capsule(halfHeight: number, radius: number, options?: ShapeOptions): Shape {
    return { form: 'capsule', halfHeight, radius, ...options };
  },

  /** Upright. */
  cylinder(halfHeight: number, radius: number, options?: ShapeOptions): Shape {
    return { form: 'cylinder', halfHeight, radius, ...options };
  },

  /** The least convex shape around some points, or around a mesh. */
  hull(around: readonly Point[] | Pick<TriangleMesh, 'positions'>, options?: Rounded): Shape {
    const positions = Array.isArray(around)
      ? (around as Point[]).flatMap((point) => [point?.x, point?.y, point?.z])
      : (around as TriangleMesh)?.positions;
    return { form: 'hull', positions, ...options };
  },

  /** Rows of `columns` heights along +x, one after another along +z, `spacing` apart and centred on the body. */
  heightField(heights: ArrayLike<number>, columns: number, spacing: number, options?: ShapeOptions): Shape {
    return { form: 'heightField', heights, columns, spacing, ...options };
  },

  /** Triangles that are solid from both sides, with nothing to catch on where they meet. */
  mesh(mesh: TriangleMesh, options?: ShapeOptions): Shape {
    return { form: 'mesh', positions: mesh?.positions, indices: mesh?.indices, ...options };
  },
};
