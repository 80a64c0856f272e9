import { type mat4, type Mesh, Primitive } from '@gltf-transform/core';
import { formatCount } from '../../../../schema/limits.js';
import { FARTHEST, MAX_TRIANGLES } from '../../../simulation/physics3d/limits.js';
import type { LevelMesh } from '../../../simulation/physics3d/types.js';

/** The places of each triangle's corners in a primitive's list. Points and lines have none. */
function cornersOf(mode: number, count: number): number[] {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  const corners: number[] = [];
  for (let i = 0; i + 2 < count; i += mode === TRIANGLES ? 3 : 1) {
    if (mode === TRIANGLES) corners.push(i, i + 1, i + 2);
    if (mode === TRIANGLE_STRIP) corners.push(i, i + 1 + (i % 2), i + 2 - (i % 2));
    if (mode === TRIANGLE_FAN) corners.push(0, i + 1, i + 2);
  }
  return corners;
}

function mirrors([a, b, c, , d, e, f, , g, h, i]: mat4): boolean {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}

/** Gathers meshes into one. Exporters split a vertex for each normal, and this joins them again. */
export class Triangles {
  private readonly positions: number[] = [];
  private readonly indices: number[] = [];
  private readonly vertices = new Map<string, number>();

  /** All that a file gives share one budget. */
  constructor(private readonly budget: { triangles: number }) {}

  add(mesh: Mesh, matrix: mat4): void {
    for (const primitive of mesh.listPrimitives()) {
      const [source, order] = [primitive.getAttribute('POSITION'), primitive.getIndices()];
      if (!source) continue;
      const corners = cornersOf(primitive.getMode(), (order ?? source).getCount());
      if ((this.budget.triangles -= corners.length / 3) < 0)
        throw new Error(
          `It has over ${formatCount(MAX_TRIANGLES)} triangles. Mark what is only for show with "collider: none"`,
        );
      if (mirrors(matrix)) corners.reverse();
      const joined: number[] = [];
      const vertexAt = (corner: number): number => {
        const index = order ? order.getScalar(corner) : corner;
        if (!(index < source.getCount())) throw new Error(`A triangle has vertex ${index}, which is missing`);
        return (joined[index] ??= this.vertex(source.getElement(index, [0, 0, 0]), matrix));
      };
      for (let i = 0; i < corners.length; i += 3) {
        const triangle = corners.slice(i, i + 3).map(vertexAt);
        if (new Set(triangle).size === 3) this.indices.push(...triangle);
      }
    }
  }

  finish(): LevelMesh {
    const Indices = this.vertices.size <= 65_536 ? Uint16Array : Uint32Array;
    return { positions: Float32Array.from(this.positions), indices: new Indices(this.indices) };
  }

  private vertex([x, y, z]: readonly number[], m: mat4): number {
    const point = [0, 1, 2].map((i) => Math.fround(m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]) + 0);
    if (!point.every((value) => Math.abs(value) <= FARTHEST))
      throw new Error(`A vertex is not within ${formatCount(FARTHEST)} of the origin`);
    const key = point.join();
    if (!this.vertices.has(key)) this.vertices.set(key, this.positions.push(...point) / 3 - 1);
    return this.vertices.get(key) as number;
  }
}
