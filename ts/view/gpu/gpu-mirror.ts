import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { BufferImage, ComponentImage } from '../../../bindings/scene/mirror.js';
import type { Subscription } from '../../simulation/emitter.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { AnyComponent, ComponentClass, ValuesOf } from '../../simulation/world/component.js';
import type { GpuBackend } from './backend.js';
import { ImagePool } from './image-pool.js';

const FIRST_CAPACITY = 64;

export interface GpuMirrorOptions {
  /** By default, all that have a GPU field. One that has none, such as a tag, gets only its `versions`. */
  readonly components?: readonly ComponentClass[];
  /** With more than four dirty runs in a buffer, gaps of up to this size are uploaded too. 1,024 by default. */
  readonly mergeGapBytes?: number;
}

/** Entity e's value is at byte `offset + e * stride`. Ask again when the mirror's `epoch` changes. */
export interface MirrorColumn<Buffer> {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly stride: number;
}

export interface UploadStats {
  /** Writes to the GPU. */
  readonly ranges: number;
  readonly bytes: number;
  /** The size of the rows that had changed. */
  readonly dirtyBytes: number;
}

/** Keeps the fields that the schema marks `gpu` in GPU buffers, indexed by entity. It never changes the state. */
export class GpuMirror<Buffer> {
  private readonly last = { ranges: 0, bytes: 0, dirtyBytes: 0 };
  private readonly sums = { ranges: 0, bytes: 0, dirtyBytes: 0 };
  private readonly pool: ImagePool;
  private readonly components: readonly ComponentImage[];
  private readonly widestStride: number;
  private readonly mergeGapBytes: number;
  private readonly subscriptions: readonly Subscription[];
  private readonly buffers = new Map<BufferImage, Buffer>();
  private rows = 0;
  private reservedRows = FIRST_CAPACITY;
  private allocations = 0;
  /** The back end's generation when the buffers were made. */
  private generation: number | undefined;
  private stateReplaced = true;
  private disposed = false;

  constructor(
    private readonly runner: ECSRunner,
    readonly backend: GpuBackend<Buffer>,
    options: GpuMirrorOptions = {},
  ) {
    checkOptionKeys('GpuMirror', options, { components: true, mergeGapBytes: true });
    const { components, mergeGapBytes = 1024 } = options;
    if (!(mergeGapBytes >= 0))
      throw new RetickError('BadValue', `mergeGapBytes is a size, not ${mergeGapBytes}.`);
    this.mergeGapBytes = Math.min(mergeGapBytes, 2 ** 30);
    this.pool = runner.get(ImagePool);
    this.components = this.pool.take(components);
    if (this.components.length === 0) {
      throw new RetickError(
        'NotMirrored',
        'There is nothing to mirror. Mark fields in the schema with "gpu: true".',
      );
    }
    this.widestStride = this.components
      .flatMap(({ images }) => images)
      .reduce((most, { stride }) => Math.max(most, stride), 0);
    this.reservedRows = Math.min(FIRST_CAPACITY, this.maxRows);
    const { onRollback, onStateLoaded } = runner.Simulation;
    const noteReplacement = (): void => void (this.stateReplaced = true);
    this.subscriptions = [onRollback.subscribe(noteReplacement), onStateLoaded.subscribe(noteReplacement)];
  }

  /** How many instances to draw: one past the highest entity that had a mirrored component at the last flush. */
  get rowCount(): number {
    return this.rows;
  }

  /** The rows that each buffer has room for. */
  get capacity(): number {
    return this.reservedRows;
  }

  /** Rises whenever the buffers are replaced, which ends every bind group and vertex array that names them. */
  get epoch(): number {
    return this.allocations;
  }

  /** Of every upload so far, including those that filled new buffers. */
  get totals(): UploadStats {
    return this.sums;
  }

  /**
   * Uploads what has changed since the last flush, however many ticks and rollbacks ago that was. While the back
   * end is lost it does nothing, and afterwards it uploads everything. The next flush overwrites the statistics.
   */
  flush(): UploadStats {
    this.checkOpen();
    const { components, last } = this;
    last.ranges = last.bytes = last.dirtyBytes = 0;
    if (this.backend.lost) return last;
    let rows = 0;
    for (let i = 0; i < components.length; i++) rows = Math.max(rows, components[i].measure());
    const capacity = this.capacityFor(rows);
    const reallocating = capacity !== this.reservedRows || this.generation !== this.backend.generation;
    this.rows = rows;
    for (let i = 0; i < components.length; i++) {
      const component = components[i];
      component.scan(this.stateReplaced);
      for (let j = 0; j < component.images.length; j++) {
        this.uploadDirty(component.images[j], component.scannedRows, reallocating);
      }
    }
    this.stateReplaced = false;
    if (reallocating) this.reallocate(capacity, last);
    return last;
  }

  /** Where a field is on the GPU. The fields of a packed component share a buffer. */
  field<C extends AnyComponent>(
    Kind: ComponentClass<C>,
    name: keyof ValuesOf<C> | keyof C['refs'] | `${keyof ValuesOf<C> & string}.${string}`,
  ): MirrorColumn<Buffer> {
    const field = this.imageOf(Kind).fields.find((mirrored) => mirrored.name === name);
    if (field) return this.column(field.image, field.offset);
    throw new RetickError(
      'NotMirrored',
      `The schema does not mark ${Kind.name}.${String(name)} for the GPU.`,
    );
  }

  /** A uint32 for each row: the entity's version if it has the component, and otherwise 0. */
  versions(Kind: ComponentClass): MirrorColumn<Buffer> {
    return this.column(this.imageOf(Kind).versions, 0);
  }

  /** Has the next flush upload an entity's `once` fields, if they have changed. */
  touch(Kind: ComponentClass, entity: number): void {
    const image = this.imageOf(Kind);
    if (this.runner.get(Kind).has(entity)) image.touch(entity);
  }

  /** Doubles the buffers until they hold `rows`, so that no later flush has to. */
  reserve(rows: number): void {
    this.checkOpen();
    if (!(rows >= 0)) throw new RetickError('BadValue', `reserve takes a number of rows, not ${rows}.`);
    const capacity = this.capacityFor(rows);
    if (capacity > this.reservedRows) this.reallocate(capacity);
  }

  /** Cuts the buffers to `slack` times the rows up to `highest`, if that is less. A flush regrows them as needed. */
  shrink(highest = this.rows - 1, slack = 1): void {
    this.checkOpen();
    if (!(highest >= -1) || Number.isNaN(slack)) {
      throw new RetickError(
        'BadValue',
        `shrink takes the highest entity and a factor, not ${highest} and ${slack}.`,
      );
    }
    const capacity = Math.max(Math.ceil((highest + 1) * Math.max(slack, 1)), 1);
    if (capacity < this.reservedRows) this.reallocate(capacity);
  }

  /** Destroys the buffers, and disposes of the back end. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const subscription of this.subscriptions) subscription.unsubscribe();
    this.destroyBuffers();
    this.backend.dispose();
    this.pool.giveBack(this.components);
  }

  private get maxRows(): number {
    return Math.max(Math.floor(this.backend.maxBufferBytes / this.widestStride), 1);
  }

  private capacityFor(rows: number): number {
    // A replacement device may have a lower limit than the one that the capacity was chosen for.
    if (rows <= this.reservedRows && this.generation === this.backend.generation) return this.reservedRows;
    const { maxRows, widestStride, backend } = this;
    if (rows > maxRows) {
      const limit = `the device's buffers hold ${backend.maxBufferBytes}`;
      throw new RetickError(
        'CapacityError',
        `${rows} rows need a buffer of ${rows * widestStride} bytes, and ${limit}.`,
      );
    }
    let capacity = this.reservedRows;
    while (capacity < rows) capacity *= 2;
    return Math.min(capacity, maxRows);
  }

  private uploadDirty(image: BufferImage, endRow: number, reallocating: boolean): void {
    const { plan } = this.pool;
    const rangeCount = plan.take(image, endRow, Math.floor(this.mergeGapBytes / image.stride));
    this.last.dirtyBytes += plan.dirtyRows * image.stride;
    this.sums.dirtyBytes += plan.dirtyRows * image.stride;
    for (let i = 0; i < rangeCount && !reallocating; i++) {
      this.upload(image, plan.firstRowOf(i), plan.firstRowOf(i) + plan.rowCountOf(i), this.last);
    }
  }

  private upload(
    image: BufferImage,
    firstRow: number,
    endRow: number,
    stats?: GpuMirror<Buffer>['last'],
  ): void {
    const offset = firstRow * image.stride;
    const bytes = Math.min(endRow, this.reservedRows) * image.stride - offset;
    if (bytes <= 0) return;
    this.backend.write(this.buffers.get(image) as Buffer, offset, image.bytes, offset, bytes);
    this.sums.ranges++;
    this.sums.bytes += bytes;
    if (!stats) return;
    stats.ranges++;
    stats.bytes += bytes;
  }

  /** The images hold all that the old buffers did, so growing, shrinking and recovering are the same work. */
  private reallocate(capacity: number, stats?: GpuMirror<Buffer>['last']): void {
    this.destroyBuffers();
    this.reservedRows = capacity;
    this.rows = Math.min(this.rows, capacity);
    if (this.backend.lost) return;
    for (const { images, rowCount } of this.components) {
      for (const image of images) {
        this.buffers.set(image, this.backend.createBuffer(capacity * image.stride, image.label));
        this.upload(image, 0, rowCount, stats);
      }
    }
    this.generation = this.backend.generation;
    this.allocations++;
  }

  private destroyBuffers(): void {
    if (this.generation === this.backend.generation)
      this.buffers.forEach((buffer) => this.backend.destroyBuffer(buffer));
    this.buffers.clear();
    this.generation = undefined;
  }

  private imageOf(Kind: ComponentClass): ComponentImage {
    this.checkOpen();
    const { id } = this.runner.get(Kind);
    for (const image of this.components) if (image.component === id) return image;
    throw new RetickError(
      'NotMirrored',
      `${Kind.name} has no GPU field, or is not among the mirror's components.`,
    );
  }

  private column(image: BufferImage, offset: number): MirrorColumn<Buffer> {
    if (this.generation !== this.backend.generation && !this.backend.lost)
      this.reallocate(this.capacityFor(0));
    const buffer = this.buffers.get(image);
    if (buffer === undefined)
      throw new RetickError('GpuUnavailable', 'There are no buffers while the back end is lost.');
    return { buffer, offset, stride: image.stride };
  }

  private checkOpen(): void {
    if (this.disposed) throw new RetickError('Disposed', 'This mirror has been disposed.');
  }
}
