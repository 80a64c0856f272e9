import {
  Box3,
  Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  Sphere,
  Vector3,
  type InstancedMesh,
} from 'three';
import { ROTATION } from '../entities/motion.js';

const MATRIX_CELLS = 16;
const UNPAINTED = -1;

/** Writes a frame's instances straight into a mesh's arrays, and keeps its bounds true for culling and raycasts. */
export class InstanceBuffers {
  /** What the next `place` scales by. */
  readonly size = new Vector3(1, 1, 1);
  private matrices = new Float32Array(0);
  private entities = new Int32Array(0);
  /** What each instance was last painted, since converting a colour costs more than placing it. */
  private hexes = new Int32Array(0);
  private isRepainted = false;
  private readonly color = new Color();
  private readonly positions = new Box3();
  private largestSize = 0;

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

  begin(entities: Int32Array): void {
    if (entities.length > this.entities.length)
      this.allocate(Math.max(entities.length, 2 * this.entities.length));
    this.entities.set(entities);
    this.mesh.count = entities.length;
    this.positions.makeEmpty();
    this.largestSize = 0;
  }

  /** `pose` is as `Motion.draw` gives it. */
  place(instance: number, pose: Float64Array): void {
    const { matrices } = this;
    const { x: width, y: height, z: depth } = this.size;
    const x = pose[ROTATION];
    const y = pose[ROTATION + 1];
    const z = pose[ROTATION + 2];
    const w = pose[ROTATION + 3];
    const at = instance * MATRIX_CELLS;
    matrices[at] = (1 - 2 * (y * y + z * z)) * width;
    matrices[at + 1] = 2 * (x * y + w * z) * width;
    matrices[at + 2] = 2 * (x * z - w * y) * width;
    matrices[at + 4] = 2 * (x * y - w * z) * height;
    matrices[at + 5] = (1 - 2 * (x * x + z * z)) * height;
    matrices[at + 6] = 2 * (y * z + w * x) * height;
    matrices[at + 8] = 2 * (x * z + w * y) * depth;
    matrices[at + 9] = 2 * (y * z - w * x) * depth;
    matrices[at + 10] = (1 - 2 * (x * x + y * y)) * depth;
    matrices[at + 12] = pose[0];
    matrices[at + 13] = pose[1];
    matrices[at + 14] = pose[2];
    matrices[at + 15] = 1;
    this.enclose(pose);
  }

  paint(instance: number, color: number): void {
    const hex = color & 0xffffff;
    if (this.hexes[instance] === hex) return;
    this.hexes[instance] = hex;
    this.mesh.setColorAt(instance, this.color.setHex(hex));
    this.isRepainted = true;
  }

  end(): void {
    const { mesh } = this;
    const { instanceMatrix, instanceColor, geometry } = mesh;
    if (mesh.count > 0) {
      instanceMatrix.clearUpdateRanges();
      instanceMatrix.addUpdateRange(0, mesh.count * MATRIX_CELLS);
      instanceMatrix.needsUpdate = true;
    }
    if (this.isRepainted && instanceColor) instanceColor.needsUpdate = true;
    this.isRepainted = false;

    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    const { center, radius } = geometry.boundingSphere!;
    this.positions.expandByScalar((center.length() + radius) * this.largestSize);
    this.positions.getBoundingSphere((mesh.boundingSphere ??= new Sphere()));
    mesh.boundingBox = null;
  }

  dispose(): void {
    this.mesh.count = 0;
    this.mesh.dispose();
  }

  /** By comparisons, which a NaN fails, so that one lost entity cannot hide the rest. */
  private enclose(pose: Float64Array): void {
    const x = pose[0];
    const y = pose[1];
    const z = pose[2];
    const { min, max } = this.positions;
    if (x < min.x) min.x = x;
    if (x > max.x) max.x = x;
    if (y < min.y) min.y = y;
    if (y > max.y) max.y = y;
    if (z < min.z) min.z = z;
    if (z > max.z) max.z = z;
    const size = Math.max(Math.abs(this.size.x), Math.abs(this.size.y), Math.abs(this.size.z));
    if (size > this.largestSize) this.largestSize = size;
  }

  private allocate(capacity: number): void {
    const { mesh } = this;
    // A buffer on the GPU cannot be resized. This frees the old ones, and the renderer makes new ones.
    mesh.dispose();
    this.matrices = new Float32Array(capacity * MATRIX_CELLS);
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
