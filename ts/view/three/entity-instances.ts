import { Box3, Matrix4, Quaternion, Vector3, type InstancedMesh } from 'three';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { ECSRunner, Filter } from '../../index.js';
import { EntityTracker } from '../entities/entity-tracker.js';
import { Motion3d, type Pose3d, type Pose3dOptions } from '../entities/motion-3d.js';
import { checkColumn, type Column } from '../entities/pose-options.js';
import { PredictedTracker } from '../entities/predicted-tracker.js';
import { InstanceBuffers } from './instance-buffers.js';
import { MATRIX_CELLS, scaleAxis, writeMatrices } from './matrices.js';

export interface EntityInstancesOptions {
  readonly filter: Filter;
  /** Its instances become the filter's entities. It grows if it has too few. */
  readonly mesh: InstancedMesh;
  readonly pose: Pose3dOptions;
  /** What the geometry is scaled by: one column, or one for each axis. */
  readonly size?: Column | { readonly x?: Column; readonly y?: Column; readonly z?: Column };
  /** Each entity's colour as 0xRRGGBB, from a column or a function. It multiplies the material's. */
  readonly color?: Column | ((entity: number) => number);
  /** As for `EntityViews`: an entity whose creation is run again keeps its smoothing if this is unchanged. */
  readonly identity?: (entity: number) => string | number | bigint | boolean;
}

const OPTION_KEYS: KeysOf<EntityInstancesOptions> = {
  filter: true,
  mesh: true,
  pose: true,
  size: true,
  color: true,
  identity: true,
};

function sizeColumns(size: EntityInstancesOptions['size']): (Column | undefined)[] {
  if (!size || typeof size !== 'object' || 'length' in size) return [checkColumn('size', size), size, size];
  checkOptionKeys('size', size, { x: true, y: true, z: true });
  return (['x', 'y', 'z'] as const).map((axis) => checkColumn(`size.${axis}`, size[axis]));
}

/** Draws all the entities of a filter as the instances of one mesh, in one draw call. */
export class EntityInstances {
  private readonly filter: Filter;
  private readonly motion: Motion3d;
  private readonly tracker: EntityTracker;
  private readonly predicted: PredictedTracker<Pose3d> | undefined;
  private readonly buffers: InstanceBuffers;
  private readonly sizes: readonly (Column | undefined)[];
  private readonly colorOf: ((entity: number) => number) | undefined;
  private readonly positions = new Box3();
  private readonly scratch = {
    position: new Vector3(),
    quaternion: new Quaternion(),
    size: new Vector3(1, 1, 1),
    matrix: new Matrix4(),
  };
  private isDisposed = false;

  constructor(runner: ECSRunner, options: EntityInstancesOptions) {
    checkOptionKeys('EntityInstances', options, OPTION_KEYS);
    const { filter, mesh, pose, size, color, identity } = options;
    for (const [name, value] of Object.entries({ filter, pose }))
      if (!value) throw new RetickError('BadValue', `EntityInstances needs the option ${name}`);
    if (!mesh?.isInstancedMesh) throw new RetickError('BadValue', 'mesh must be an InstancedMesh');
    this.filter = filter;
    this.sizes = sizeColumns(size);
    this.colorOf =
      typeof color === 'function' ? color : checkColumn('color', color) && ((entity) => color![entity]);
    this.motion = new Motion3d(pose, runner.schema);
    this.buffers = new InstanceBuffers(mesh, color !== undefined);
    this.tracker = new EntityTracker(runner, filter, this.motion, identity);
    this.predicted = PredictedTracker.of(runner.Simulation, filter, () => new Motion3d(pose, runner.schema));
  }

  /** The entity that the last `update` drew as an instance, such as a raycast's `instanceId`; -1 if none. */
  entityAt(instance: number): number {
    return this.buffers.entityAt(instance);
  }

  /** Call once per frame, after `runner.update`. As there, a negative time counts as 0. */
  update(elapsedMs: number): void {
    if (this.isDisposed) return;
    const { tracker, motion, buffers, positions } = this;
    const slots = tracker.beginFrame(elapsedMs > 0 ? elapsedMs : 0);
    const rows = this.filter.entities;
    buffers.assign(rows);
    writeMatrices(buffers.matrices, motion, slots, rows.length, positions.makeEmpty());
    for (let i = 0; (i = motion.nextCorrected(slots, i, rows.length)) < rows.length; i++)
      this.place(i, motion.poseOf(slots[i]));
    this.placePredicted(rows, elapsedMs > 0 ? elapsedMs : 0);
    const largest = this.sizes.map((sizes, axis) =>
      sizes ? scaleAxis(buffers.matrices, axis, sizes, rows) : 1,
    );
    buffers.submit(positions, Math.max(...largest));
    if (this.colorOf) buffers.paint(this.colorOf);
  }

  /** Empties the mesh and frees its instances. The mesh, its geometry and its material remain the game's. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.tracker.dispose();
    this.predicted?.dispose();
    this.buffers.dispose();
  }

  private placePredicted(rows: Int32Array, elapsedMs: number): void {
    const { predicted } = this;
    if (!predicted?.motion) return;
    predicted.beginFrame(elapsedMs);
    for (const [row, { slot }] of predicted.byRow)
      this.place(rows.indexOf(row), predicted.motion.poseOf(slot));
  }

  private place(instance: number, pose: Pose3d): void {
    const { position, quaternion, size, matrix } = this.scratch;
    matrix.compose(position.copy(pose.position), quaternion.copy(pose.quaternion), size);
    matrix.toArray(this.buffers.matrices, instance * MATRIX_CELLS);
    if (Number.isFinite(position.lengthSq())) this.positions.expandByPoint(position);
  }
}
