// Shapes as lines, for the debug drawing.
import { MathOps } from '../../math/math-ops.js';
import { Vector3 } from '../../math/vector3.js';
import type { TriangleMesh } from '../types.js';
import type { FullShape } from './check.js';
import type { Solid } from './solid.js';

/** The x, y and z of each point, and two points for each line. */
export type Outline = TriangleMesh;

const CIRCLE_STEPS = 16;
const outlines = new WeakMap<Solid, Outline>();

function fromPaths(paths: readonly (readonly Vector3[])[]): Outline {
  const [positions, indices]: number[][] = [[], []];
  for (const path of paths) {
    path.forEach(({ x, y, z }, i) => {
      const index = positions.push(x, y, z) / 3 - 1;
      if (i > 0) indices.push(index - 1, index);
    });
  }
  return { positions, indices };
}

function fromTriangles({ positions, indices }: TriangleMesh): Outline {
  const count = positions.length / 3;
  const edges = new Set<number>();
  for (let i = 0; i < indices.length; i++) {
    const [from, to] = [indices[i], indices[i % 3 === 2 ? i - 2 : i + 1]];
    edges.add(Math.min(from, to) * count + Math.max(from, to));
  }
  return { positions, indices: [...edges].flatMap((edge) => [Math.floor(edge / count), edge % count]) };
}

function box({ halfWidth, halfHeight, halfDepth, radius }: FullShape): Outline {
  const halves = [halfWidth, halfHeight, halfDepth].map((half) => half + radius);
  const corners = [0, 1, 2, 3, 4, 5, 6, 7];
  return {
    positions: corners.flatMap((corner) => halves.map((half, axis) => (corner & (1 << axis) ? half : -half))),
    indices: corners.flatMap((corner) =>
      [1, 2, 4].flatMap((bit) => (corner & bit ? [] : [corner, corner | bit])),
    ),
  };
}

/** A ring at each end, and the profile from two sides. */
function round({ form, halfHeight = 0, radius }: FullShape): Outline {
  const circle = Array.from({ length: CIRCLE_STEPS + 1 }, (_, step) => {
    const angle = (2 * MathOps.PI * step) / CIRCLE_STEPS;
    return [radius * MathOps.cos(angle), radius * MathOps.sin(angle)];
  });
  const cap = circle
    .slice(0, CIRCLE_STEPS / 2 + 1)
    .map(([across, up]) => [across, halfHeight + (form === 'cylinder' ? 0 : up)]);
  const profile = [...cap, ...cap.map(([across, up]) => [-across, -up]), cap[0]];
  return fromPaths([
    ...[...new Set([halfHeight, -halfHeight])].map((y) => circle.map(([x, z]) => new Vector3(x, y, z))),
    profile.map(([x, y]) => new Vector3(x, y, 0)),
    profile.map(([z, y]) => new Vector3(0, y, z)),
  ]);
}

function heightField({ heights, columns, spacing }: FullShape): Outline {
  const [positions, indices]: number[][] = [[], []];
  const rows = heights.length / columns;
  for (let i = 0; i < heights.length; i++) {
    const [column, row] = [i % columns, Math.floor(i / columns)];
    positions.push((column - (columns - 1) / 2) * spacing, heights[i], (row - (rows - 1) / 2) * spacing);
    if (column > 0) indices.push(i - 1, i);
    if (row > 0) indices.push(i - columns, i);
  }
  return { positions, indices };
}

function hull({ raw }: Solid): Outline {
  const data = raw.convexMeshData();
  const outline = fromTriangles({ positions: data?.vertices ?? [], indices: data?.indices ?? [] });
  data?.free();
  return outline;
}

/** In its own frame. */
export function outlineOf(solid: Solid): Outline {
  const { shape } = solid;
  const makers = {
    box,
    sphere: round,
    capsule: round,
    cylinder: round,
    heightField,
    mesh: fromTriangles,
    hull: () => hull(solid),
  };
  const outline = outlines.get(solid) ?? makers[shape.form](shape);
  outlines.set(solid, outline);
  return outline;
}
