// Queries read the columns and never Rapier's world, so they see every write at once, and change nothing.
import { Vector3, type Vector3Like } from '../../math/vector3.js';
import { At, type BodyColumns, Pose } from '../columns.js';
import type { Models } from '../shapes/models.js';
import type { Solid } from '../shapes/solid.js';
import { Piece } from '../shapes/piece.js';

const offset = /* @__PURE__ */ new Vector3();

/** A ball that moves in a line. */
export interface Path {
  readonly from: Vector3Like;
  readonly direction: Vector3Like;
  readonly length: number;
  readonly radius: number;
}

function isNear({ from, direction, length, radius }: Path, center: Vector3Like, reach: number): boolean {
  const along = Math.min(Math.max(offset.copy(center).sub(from).dot(direction), 0), length);
  const within = 1.001 * (radius + reach);
  return offset.addScaled(direction, -along).lengthSquared() <= within * within;
}

export class Pieces {
  private readonly pose = new Pose();

  constructor(
    private readonly columns: BodyColumns,
    private readonly models: Models,
  ) {}

  of(entity: number): Piece[] {
    const pose = this.columns.poseOf(entity, this.pose);
    return this.models
      .of(this.columns.shapes[entity])
      .solids.map((solid, shape) => new Piece(entity, shape, solid, pose));
  }

  /** Those whose bounding balls the path meets, by entity and shape. */
  near(path: Path, ignore: number, accepts: (solid: Solid) => boolean): Piece[] {
    const { columns, models, pose } = this;
    const found: Piece[] = [];
    const rows = columns.listBodies();
    let [id, model] = [0, models.of(0)];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (columns.shapes[row] !== id) model = models.of((id = columns.shapes[row]));
      if (row === ignore || !isNear(path, columns.read(At.Position, row, pose.position), model.reach))
        continue;
      columns.poseOf(row, pose);
      if (!Number.isFinite(pose.rotation.w)) columns.expectFinite(row);
      for (let shape = 0; shape < model.solids.length; shape++) {
        const solid = model.solids[shape];
        const piece = accepts(solid) && new Piece(row, shape, solid, pose);
        if (piece && isNear(path, piece.position, solid.reach)) found.push(piece);
      }
    }
    return found;
  }
}
