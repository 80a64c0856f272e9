import { RetickError } from '../../../bindings/errors.js';
import { CoreCell } from '../../../bindings/scene/cell.js';
import { type SceneMemory, ViewMemory } from '../../../bindings/scene/memory.js';
import type { World } from '../world/world.js';
import type { Aabb } from './aabb.js';
import { checkInTick } from './state-guard.js';

type Columns = Readonly<Record<'minX' | 'minY' | 'minZ' | 'maxX' | 'maxY' | 'maxZ', Float32Array>>;

/** A page of up to 1,024 boxes, scanned four at a time. A handle is a uint32 that outlives its row; 0 is none. */
export class SpatialCell {
  /** What a positional query writes for a row that it did not hit. */
  static readonly MISS = 0xffffffff;

  /** The boxes by row, to read. A freed row, like a NaN or inverted box, is all NaN. */
  readonly columns: Columns;
  /** Where a query leaves its answer, whether or not it is given an array to copy that to. */
  readonly results: Uint32Array;
  private readonly cell: CoreCell;

  /** A cell outside any game state. For one that rolls back, see `SceneState`. */
  static create(capacity: number): Promise<SpatialCell> {
    return ViewMemory.host(
      (memory) => CoreCell.measure(memory, capacity),
      (memory) => new SpatialCell(memory, capacity),
    );
  }

  /** @internal */
  constructor(
    memory: SceneMemory,
    readonly capacity: number,
    private readonly world?: World,
  ) {
    this.cell = new CoreCell(memory, capacity);
    const [minX, minY, minZ, maxX, maxY, maxZ] = this.cell.columns;
    this.columns = { minX, minY, minZ, maxX, maxY, maxZ };
    this.results = this.cell.results;
  }

  /** Freed rows count until `compact`. */
  get rowsInUse(): number {
    return Math.min(this.cell.counts[0], this.capacity);
  }

  get liveCount(): number {
    return this.cell.counts[1];
  }

  /** Appends a row and gives its handle, or 0 if every row is in use. */
  alloc(box: Aabb): number {
    checkInTick(this.world, 'alloc');
    return this.given(box).alloc();
  }

  /** Replaces a box. False if the handle is not live. */
  move(handle: number, box: Aabb): boolean {
    checkInTick(this.world, 'move');
    return this.given(box).move(handle);
  }

  /** Ends the handle at once; its row stays until `compact`. False if the handle is not live. */
  free(handle: number): boolean {
    checkInTick(this.world, 'free');
    return this.cell.free(handle);
  }

  /** Moves the last rows into the freed ones. */
  compact(): void {
    checkInTick(this.world, 'compact');
    this.cell.compact();
  }

  isLive(handle: number): boolean {
    return this.cell.rowOf(handle) >= 0;
  }

  /** -1 if the handle is not live. */
  rowOf(handle: number): number {
    return this.cell.rowOf(handle);
  }

  /** 0 if the row is not live. */
  handleAt(row: number): number {
    return this.cell.handles[row] ?? 0;
  }

  /** Counts the boxes that touch `box`, and sets `out[row]` to `row` or `MISS` for each row in use. */
  queryAabb(box: Aabb, out: Uint32Array = this.results): number {
    const count = this.given(box).query();
    if (out !== this.results) this.copyResults(out, this.rowsInUse);
    return count;
  }

  /** Counts the same boxes, and lists their rows at the start of `out` in ascending order. */
  queryAabbDense(box: Aabb, out: Uint32Array = this.results): number {
    const count = this.given(box).queryDense();
    if (out !== this.results) this.copyResults(out, count);
    return count;
  }

  private given({ min, max }: Aabb): CoreCell {
    const { box } = this.cell;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = min[axis];
      box[3 + axis] = max[axis];
    }
    return this.cell;
  }

  private copyResults(out: Uint32Array, count: number): void {
    if (out.length < this.rowsInUse) {
      throw new RetickError(
        'BufferTooShort',
        `The cell has ${this.rowsInUse} rows in use, and the array holds ${out.length}.`,
      );
    }
    // A subarray would be an allocation, so only a full cell is copied in bulk.
    if (count === this.capacity) out.set(this.results);
    else for (let i = 0; i < count; i++) out[i] = this.results[i];
  }
}
