import { MathOps } from '../../math/math-ops.js';
import { Vector3 } from '../../math/vector3.js';
import { Pose } from '../columns.js';
import { rapier, type RawShape } from '../rapier/library.js';
import { type FullShape, isConvex, refuseShape } from './check.js';

/** One shape, ready for Rapier. */
export class Solid {
  readonly raw: RawShape;
  /** On its body. */
  readonly pose = new Pose();
  /** The farthest that it goes from its own position. */
  readonly reach: number;
  /** Half of its least width along its own axes. */
  readonly thickness: number;
  readonly convex: boolean;
  readonly conveys: boolean;

  constructor(readonly shape: FullShape) {
    this.pose.position.copy(shape);
    this.pose.rotation.copy(shape.rotation).normalize();
    this.reach = reachOf(shape);
    this.thickness = thicknessOf(shape);
    this.convex = isConvex(shape);
    this.conveys = shape.surfaceSpeed !== 0 && !shape.sensor;
    this.raw =
      build(shape) ??
      refuseShape(
        shape.form === 'hull'
          ? "A hull's points are all in one plane."
          : 'A mesh has no triangle with any area.',
      );
  }
}

function thicknessOf({ form, halfWidth, halfHeight, halfDepth, radius, positions }: FullShape): number {
  if (form === 'box') return Math.min(halfWidth, halfHeight, halfDepth);
  if (form === 'cylinder') return Math.min(halfHeight, radius);
  if (form === 'sphere' || form === 'capsule') return radius;
  if (form !== 'hull') return 0;
  const widths = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < positions.length; at += 3)
      [low, high] = [Math.min(low, positions[at]), Math.max(high, positions[at])];
    return high - low;
  });
  return Math.min(...widths) / 2;
}

function build(shape: FullShape): RawShape | undefined {
  const { halfWidth, halfHeight, halfDepth, radius } = shape;
  switch (shape.form) {
    case 'box':
      return buildBox(halfWidth, halfHeight, halfDepth, radius);
    case 'sphere':
      return new rapier.Ball(radius).intoRaw();
    case 'capsule':
      return new rapier.Capsule(halfHeight, radius).intoRaw();
    case 'cylinder':
      return new rapier.Cylinder(halfHeight, radius).intoRaw();
    case 'hull':
      return buildHull(Float32Array.from(shape.positions), radius);
    case 'heightField':
      return buildHeightField(shape);
    case 'mesh':
      return buildMesh(Float32Array.from(shape.positions), shape.indices);
  }
}

export function buildBox(halfWidth: number, halfHeight: number, halfDepth: number, radius: number): RawShape {
  return radius > 0
    ? new rapier.RoundCuboid(halfWidth, halfHeight, halfDepth, radius).intoRaw()
    : new rapier.Cuboid(halfWidth, halfHeight, halfDepth).intoRaw();
}

/** Rapier makes a hull of such points, with no volume, or panics. */
function isFlat(positions: Float32Array): boolean {
  const pointAt = (i: number): Vector3 =>
    new Vector3(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]);
  const spans = Array.from({ length: positions.length / 3 }, (_, i) => pointAt(i).sub(pointAt(0)));
  // Takes away the longest direction, three times over.
  const [length, , thickness] = [0, 1, 2].map(() => {
    const longest = spans.reduce((a, b) => (a.lengthSquared() >= b.lengthSquared() ? a : b));
    const [extent, direction] = [longest.length(), longest.clone().normalize()];
    for (const span of spans) span.projectOnPlane(direction);
    return extent;
  });
  return !(thickness > 1e-5 * Math.max(length, 1));
}

function buildHull(positions: Float32Array, radius: number): RawShape | undefined {
  if (isFlat(positions)) return undefined;
  return radius > 0
    ? new rapier.RoundConvexPolyhedron(positions, null, radius).intoRaw()
    : new rapier.ConvexPolyhedron(positions, null).intoRaw();
}

/** A triangle with no area has no normal either, so it is left out. */
function buildMesh(positions: Float32Array, indices: ArrayLike<number>): RawShape | undefined {
  const kept: number[] = [];
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  const corner = (out: Vector3, i: number): Vector3 =>
    out.set(positions[3 * indices[i]], positions[3 * indices[i] + 1], positions[3 * indices[i] + 2]);
  for (let i = 0; i < indices.length; i += 3) {
    corner(a, i);
    if (
      corner(b, i + 1)
        .sub(a)
        .cross(corner(c, i + 2).sub(a))
        .lengthSquared() > 1e-20
    )
      kept.push(indices[i], indices[i + 1], indices[i + 2]);
  }
  const flags = rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED;
  return kept.length > 0 ? new rapier.TriMesh(positions, Uint32Array.from(kept), flags).intoRaw() : undefined;
}

function buildHeightField({ heights, columns, spacing }: FullShape): RawShape {
  const rows = heights.length / columns;
  // Rapier's run along z first.
  const turned = Float32Array.from(heights, (_, i) => heights[(i % rows) * columns + Math.floor(i / rows)]);
  const size = { x: (columns - 1) * spacing, y: 1, z: (rows - 1) * spacing };
  const flags = rapier.HeightFieldFlags.FIX_INTERNAL_EDGES;
  return new rapier.Heightfield(rows - 1, columns - 1, turned, size, flags).intoRaw();
}

function reachOf(shape: FullShape): number {
  const { form, halfWidth = 0, halfHeight = 0, halfDepth = 0, radius = 0, positions = [] } = shape;
  if (form === 'heightField') {
    const { heights, columns, spacing } = shape;
    let highest = 0;
    for (let i = 0; i < heights.length; i++) highest = Math.max(highest, Math.abs(heights[i]));
    return MathOps.hypot((columns * spacing) / 2, highest, ((heights.length / columns) * spacing) / 2);
  }
  let farthest = MathOps.hypot(halfWidth, halfHeight, halfDepth);
  for (let i = 0; i < positions.length; i += 3)
    farthest = Math.max(farthest, MathOps.hypot(positions[i], positions[i + 1], positions[i + 2]));
  return farthest + radius;
}
