import type { CoreExports } from '../../wasm/abi.generated.js';
import { RetickError } from '../errors.js';
import type { SceneMemory } from './memory.js';

const CELL_WORDS = 11;

/** WebAssembly would truncate a number that is no handle into one that is. */
function asHandle(handle: number): number {
  return handle >>> 0 === handle ? handle : 0;
}

/** `retick/spatial_cell.h`. */
export class CoreCell {
  /** The box that `alloc`, `move` and `query` take: three minima, then three maxima. */
  readonly box: Float32Array;
  /** Rows in use, then live rows. */
  readonly counts: Uint32Array;
  readonly columns: readonly Float32Array[];
  readonly handles: Uint32Array;
  readonly results: Uint32Array;
  private readonly native: CoreExports;
  private readonly cell: number;
  private readonly boxAddress: number;
  private readonly resultsAddress: number;

  static measure(memory: SceneMemory, capacity: number): number {
    const bytes = capacity >>> 0 === capacity ? memory.exports.rt_cell_bytes(capacity) : 0;
    if (bytes > 0) return bytes;
    throw new RetickError('BadCapacity', `A SpatialCell holds from 1 to 1,024 boxes, not ${capacity}.`);
  }

  constructor(memory: SceneMemory, capacity: number) {
    const { buffer } = memory;
    const state = memory.allocState(CoreCell.measure(memory, capacity));
    this.native = memory.exports;
    this.cell = memory.allocScratch(CELL_WORDS * 4);
    this.boxAddress = memory.allocScratch(6 * 4);
    this.resultsAddress = memory.allocScratch(capacity * 4);
    this.native.rt_cell_open(this.cell, state, capacity);
    const [, counts, ...arrays] = new Uint32Array(buffer, this.cell, CELL_WORDS);
    this.box = new Float32Array(buffer, this.boxAddress, 6);
    this.counts = new Uint32Array(buffer, counts, 2);
    this.columns = arrays.slice(0, 6).map((address) => new Float32Array(buffer, address, capacity));
    this.handles = new Uint32Array(buffer, arrays[6], capacity);
    this.results = new Uint32Array(buffer, this.resultsAddress, capacity);
  }

  alloc(): number {
    return this.native.rt_cell_alloc(this.cell, this.boxAddress) >>> 0;
  }

  move(handle: number): boolean {
    return this.native.rt_cell_move(this.cell, asHandle(handle), this.boxAddress) !== 0;
  }

  free(handle: number): boolean {
    return this.native.rt_cell_free(this.cell, asHandle(handle)) !== 0;
  }

  rowOf(handle: number): number {
    return this.native.rt_cell_row(this.cell, asHandle(handle));
  }

  compact(): void {
    this.native.rt_cell_compact(this.cell);
  }

  query(): number {
    return this.native.rt_cell_query(this.cell, this.boxAddress, this.resultsAddress);
  }

  queryDense(): number {
    return this.native.rt_cell_query_dense(this.cell, this.boxAddress, this.resultsAddress);
  }
}
