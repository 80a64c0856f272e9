import {
  type SceneExports,
  type Pointer,
  rt_aabb,
  rt_cell_counts,
  RT_CELL_MAX_CAPACITY,
  RT_CELL_MISS,
  rt_spatial_cell,
} from '../../wasm/abi.generated.js';
import { formatCount } from '../../schema/limits.js';
import { RetickError } from '../errors.js';
import { wordsOf } from '../memory.js';
import { checkInTick, type WorldStatus } from '../world/status.js';
import type { Aabb } from './aabb.js';
import { type SceneMemory, ViewMemory } from './memory.js';
import { SCENE } from './module.js';

type Columns = Readonly<Record<'minX' | 'minY' | 'minZ' | 'maxX' | 'maxY' | 'maxZ', Float32Array>>;

/** WebAssembly would truncate a number that is no handle into one that is. */
function asHandle(handle: number): number {
  return handle >>> 0 === handle ? handle : 0;
}

function stateBytes(memory: SceneMemory, capacity: number): number {
  const bytes = capacity >>> 0 === capacity ? SCENE.exportsIn(memory).rt_cell_bytes(capacity) : 0;
  if (bytes > 0) return bytes;
  throw new RetickError(
    'BadCapacity',
    `A SpatialCell holds from 1 to ${formatCount(RT_CELL_MAX_CAPACITY)} boxes, not ${capacity}.`,
  );
}

/** A page of up to 1,024 boxes, scanned four at a time. A handle is a uint32 that outlives its row; 0 is none. */
export class SpatialCell {
  /** What a positional query writes for a row that it did not hit. */
  static readonly MISS = RT_CELL_MISS;

  /** The boxes by row, to read. A freed row, like a NaN or inverted box, is all NaN. */
  readonly columns: Columns;
  /** Where a query leaves its answer, whether or not it is given an array to copy that to. */
  readonly results: Uint32Array;
  private readonly native: SceneExports;
  private readonly cell: Pointer<'rt_spatial_cell'>;
  private readonly boxAddress: Pointer<'rt_aabb'>;
  private readonly resultsAddress: Pointer;
  private readonly box: Float32Array;
  private readonly counts: Uint32Array;
  private readonly handles: Uint32Array;

  /** A cell outside any game state. For one that rolls back, see `SceneState`. */
  static create(capacity: number): Promise<SpatialCell> {
    return ViewMemory.host(
      (memory) => stateBytes(memory, capacity),
      (memory) => new SpatialCell(memory, capacity),
    );
  }

  /** @internal */
  constructor(
    memory: SceneMemory,
    readonly capacity: number,
    private readonly world?: WorldStatus,
  ) {
    const { buffer } = memory;
    const state = memory.allocState(stateBytes(memory, capacity));
    this.native = SCENE.exportsIn(memory);
    this.cell = memory.allocScratch(rt_spatial_cell.sizeof);
    this.boxAddress = memory.allocScratch(rt_aabb.sizeof);
    this.resultsAddress = memory.allocScratch(capacity * 4);
    this.native.rt_cell_open(this.cell, state, capacity);
    const word = wordsOf(buffer, this.cell);
    const columns = new Uint32Array(buffer, this.cell + rt_spatial_cell.columns_ptr, rt_aabb.sizeof / 4);
    const [minX, minY, minZ, maxX, maxY, maxZ] = Array.from(
      columns,
      (at) => new Float32Array(buffer, at, capacity),
    );
    this.columns = { minX, minY, minZ, maxX, maxY, maxZ };
    this.results = new Uint32Array(buffer, this.resultsAddress, capacity);
    this.box = new Float32Array(buffer, this.boxAddress, rt_aabb.sizeof / 4);
    this.counts = new Uint32Array(buffer, word(rt_spatial_cell.counts_ptr), rt_cell_counts.sizeof / 4);
    this.handles = new Uint32Array(buffer, word(rt_spatial_cell.handles_ptr), capacity);
  }

  /** Freed rows count until `compact`. */
  get rowsInUse(): number {
    return Math.min(this.counts[rt_cell_counts.rows_in_use_u32 / 4], this.capacity);
  }

  get liveCount(): number {
    return this.counts[rt_cell_counts.live_u32 / 4];
  }

  /** Appends a row and gives its handle, or 0 if every row is in use. */
  alloc(box: Aabb): number {
    checkInTick(this.world, 'alloc');
    return this.native.rt_cell_alloc(this.cell, this.stage(box)) >>> 0;
  }

  /** Replaces a box. False if the handle is not live. */
  move(handle: number, box: Aabb): boolean {
    checkInTick(this.world, 'move');
    return this.native.rt_cell_move(this.cell, asHandle(handle), this.stage(box)) !== 0;
  }

  /** Ends the handle at once; its row stays until `compact`. False if the handle is not live. */
  free(handle: number): boolean {
    checkInTick(this.world, 'free');
    return this.native.rt_cell_free(this.cell, asHandle(handle)) !== 0;
  }

  /** Moves the last rows into the freed ones. */
  compact(): void {
    checkInTick(this.world, 'compact');
    this.native.rt_cell_compact(this.cell);
  }

  isLive(handle: number): boolean {
    return this.rowOf(handle) >= 0;
  }

  /** -1 if the handle is not live. */
  rowOf(handle: number): number {
    return this.native.rt_cell_row(this.cell, asHandle(handle));
  }

  /** 0 if the row is not live. */
  handleAt(row: number): number {
    return this.handles[row] ?? 0;
  }

  /** Counts the boxes that touch `box`, and sets `out[row]` to `row` or `MISS` for each row in use. */
  queryAabb(box: Aabb, out: Uint32Array = this.results): number {
    const count = this.native.rt_cell_query(this.cell, this.stage(box), this.resultsAddress);
    if (out !== this.results) this.copyResults(out, this.rowsInUse);
    return count;
  }

  /** Counts the same boxes, and lists their rows at the start of `out` in ascending order. */
  queryAabbDense(box: Aabb, out: Uint32Array = this.results): number {
    const count = this.native.rt_cell_query_dense(this.cell, this.stage(box), this.resultsAddress);
    if (out !== this.results) this.copyResults(out, count);
    return count;
  }

  private stage({ min, max }: Aabb): Pointer<'rt_aabb'> {
    const { box } = this;
    for (let axis = 0; axis < 3; axis++) {
      box[rt_aabb.min_f32 / 4 + axis] = min[axis];
      box[rt_aabb.max_f32 / 4 + axis] = max[axis];
    }
    return this.boxAddress;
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
