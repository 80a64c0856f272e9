import {
  Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  Sphere,
  type Box3,
  type InstancedMesh,
} from 'three';
import { MATRIX_CELLS } from './matrices.js';

const UNPAINTED = -1;

/** A mesh's arrays of matrices and colours: grows them, and tells the renderer what has changed. */
export class InstanceBuffers {
  matrices = new Float32Array(0);
  private entities = new Int32Array(0);
  /** What each instance was last painted, since converting a colour costs more than placing it. */
  private hexes = new Int32Array(0);
  private readonly color = new Color();

  constructor(
    private readonly mesh: InstancedMesh,
    private readonly isColored: boolean,
  ) {
    this.allocate(Math.max(mesh.instanceMatrix.count, 1));
    mesh.count = 0;
  }

  entityAt(instance: number): number {
    return instance < this.mesh.count ? (this.entities[instance] ?? -1) : -1;
  }

  /** Gives each entity an instance, in order. */
  assign(entities: Int32Array): void {
    if (entities.length > this.entities.length)
      this.allocate(Math.max(entities.length, 2 * this.entities.length));
    this.entities.set(entities);
    this.mesh.count = entities.length;
  }

  paint(colorOf: (entity: number) => number): void {
    const { mesh, entities, hexes } = this;
    let isChanged = false;
    for (let i = 0; i < mesh.count; i++) {
      const hex = colorOf(entities[i]) & 0xffffff;
      if (hexes[i] === hex) continue;
      hexes[i] = hex;
      mesh.setColorAt(i, this.color.setHex(hex));
      isChanged = true;
    }
    if (isChanged) mesh.instanceColor!.needsUpdate = true;
  }

  /** Also renews the bounds that culling and raycasts go by, which three.js works out only once. */
  submit(positions: Box3, largestSize: number): void {
    const { mesh } = this;
    const { instanceMatrix, geometry } = mesh;
    if (mesh.count > 0) {
      instanceMatrix.clearUpdateRanges();
      instanceMatrix.addUpdateRange(0, mesh.count * MATRIX_CELLS);
      instanceMatrix.needsUpdate = true;
    }
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    const { center, radius } = geometry.boundingSphere!;
    const bounds = positions.getBoundingSphere((mesh.boundingSphere ??= new Sphere()));
    if (!bounds.isEmpty()) bounds.radius += (center.length() + radius) * largestSize;
    mesh.boundingBox = null;
  }

  dispose(): void {
    this.mesh.count = 0;
    this.mesh.dispose();
  }

  private allocate(capacity: number): void {
    const { mesh } = this;
    // A buffer on the GPU cannot be resized. This frees the old ones, and the renderer makes new ones.
    mesh.dispose();
    this.matrices = new Float32Array(capacity * MATRIX_CELLS);
    for (let i = 1; i <= capacity; i++) this.matrices[i * MATRIX_CELLS - 1] = 1;
    this.entities = new Int32Array(capacity);
    mesh.instanceMatrix = new InstancedBufferAttribute(this.matrices, MATRIX_CELLS).setUsage(
      DynamicDrawUsage,
    );
    if (!this.isColored && !mesh.instanceColor) return;
    const colors = new Float32Array(capacity * 3).fill(1);
    if (mesh.instanceColor) colors.set(mesh.instanceColor.array.subarray(0, colors.length));
    mesh.instanceColor = new InstancedBufferAttribute(colors, 3);
    this.hexes = new Int32Array(capacity).fill(UNPAINTED);
  }
}
