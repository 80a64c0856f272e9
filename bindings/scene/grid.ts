import type { CoreExports } from '../../wasm/abi.generated.js';
import { asRow, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { writePosition } from './columns.js';
import type { SceneMemory } from './memory.js';

const MAX_OBSERVERS = 1024;
const MAX_CLASSES = 16;
const CONFIG_DOUBLES = 10 + MAX_CLASSES;
const MAX_CELLS_AT = 6;
const CELL_BYTES = 16;
const DOMAIN_AT = 10;

/** The doubles of `rt_grid_config`, in order. */
export type GridSettings = readonly number[];

function stageConfig(memory: SceneMemory, settings: GridSettings): number {
  new Float64Array(memory.buffer, memory.staging, CONFIG_DOUBLES)
    .fill(0)
    .set(settings.slice(0, CONFIG_DOUBLES));
  memory.check(memory.exports.rt_grid_check(memory.staging));
  return memory.staging;
}

function checkObserverCount(count: number): number {
  if (count <= MAX_OBSERVERS) return count;
  throw new RetickError('TooManyObservers', `A grid takes up to 1,024 observers, not ${count}.`);
}

/** `retick/streaming_grid.h`. An id of -1 is no cell. */
export class CoreGrid {
  /** The id, the old domain and the new one of each transition that was last taken. */
  readonly transitions: Uint32Array;
  readonly address: number;
  readonly observersAddress: number;
  private readonly native: CoreExports;
  private readonly counts: Uint32Array;
  private readonly cells: DataView;
  private readonly observers: Float64Array;

  static measure(memory: SceneMemory, settings: GridSettings): number {
    const config = stageConfig(memory, settings);
    return memory.exports.rt_grid_state_bytes(config) + memory.exports.rt_grid_scratch_bytes(config);
  }

  constructor(
    readonly memory: SceneMemory,
    settings: GridSettings,
  ) {
    const { buffer } = memory;
    const native = (this.native = memory.exports);
    const config = stageConfig(memory, settings);
    const state = memory.allocState(native.rt_grid_state_bytes(config));
    this.address = native.rt_grid_open(
      config,
      state,
      memory.allocScratch(native.rt_grid_scratch_bytes(config)),
    );
    this.observersAddress = memory.allocScratch(MAX_OBSERVERS * 4 * 8);
    const [counts, cells, transitions] = new Uint32Array(buffer, this.address, 3);
    this.counts = new Uint32Array(buffer, counts, 4 + MAX_CLASSES);
    this.cells = new DataView(buffer, cells, settings[MAX_CELLS_AT] * CELL_BYTES);
    this.transitions = new Uint32Array(buffer, transitions, settings[MAX_CELLS_AT] * 3);
    this.observers = new Float64Array(buffer, this.observersAddress, MAX_OBSERVERS * 4);
  }

  get materializedCount(): number {
    return this.counts[0];
  }

  get deferredCount(): number {
    return this.counts[1];
  }

  get residentCount(): number {
    let count = 0;
    for (let regionClass = 0; regionClass < MAX_CLASSES; regionClass++) count += this.counts[4 + regionClass];
    return count;
  }

  coordOf(id: number): { x: number; z: number } {
    return {
      x: this.cells.getInt32(id * CELL_BYTES, true),
      z: this.cells.getInt32(id * CELL_BYTES + 4, true),
    };
  }

  domainOf(id: number): number {
    return this.cells.getUint8(id * CELL_BYTES + DOMAIN_AT);
  }

  find(x: number, z: number): number {
    if ((x | 0) === x && (z | 0) === z) return this.native.rt_grid_find(this.address, x, z);
    throw new RetickError('BadValue', `A cell's x and z are 32-bit integers, not ${x} and ${z}.`);
  }

  findAt(x: number, z: number): number {
    return this.native.rt_grid_find_at(this.address, x, z);
  }

  materialize(x: number, z: number, regionClass: number): number {
    const id = this.find(x, z);
    this.memory.check(this.native.rt_grid_materialize(this.address, x, z, asRow(regionClass)));
    return id >= 0 ? id : this.find(x, z);
  }

  release(id: number): boolean {
    return this.native.rt_grid_release(this.address, id) !== 0;
  }

  pin(id: number, domain: number): boolean {
    return this.native.rt_grid_pin(this.address, id, domain) !== 0;
  }

  unpin(id: number): boolean {
    return this.native.rt_grid_unpin(this.address, id) !== 0;
  }

  /** Stores the observers for `classify` or `update`, and gives their number. */
  observe(boxes: readonly { readonly min: ArrayLike<number>; readonly max: ArrayLike<number> }[]): number {
    const count = checkObserverCount(boxes.length);
    for (let i = 0; i < count; i++) {
      const { min, max } = boxes[i];
      this.observers[i * 4] = min[0];
      this.observers[i * 4 + 1] = min[2];
      this.observers[i * 4 + 2] = max[0];
      this.observers[i * 4 + 3] = max[2];
    }
    return count;
  }

  classify(observerCount: number): void {
    this.native.rt_grid_classify(this.address, this.observersAddress, observerCount);
  }

  update(observerCount: number): number {
    return this.native.rt_grid_update(this.address, this.observersAddress, observerCount);
  }

  takeTransitions(): number {
    return this.native.rt_grid_take_transitions(this.address);
  }

  commit(id: number, from: number, to: number): boolean {
    return this.native.rt_grid_commit(this.address, id, asRow(from), asRow(to)) !== 0;
  }
}

/** The functions of a grid that read a world's entities. Lists of rows lie in that world's memory. */
export class CoreSleep {
  readonly changes: Int32Array;
  private readonly native: CoreExports;
  private readonly position: number;
  private readonly asleep: number;

  constructor(
    core: Core,
    private readonly grid: CoreGrid,
    x: NumberArray,
    y: NumberArray,
    tag: number,
  ) {
    if (grid.memory !== core) {
      throw new RetickError(
        'BadValue',
        "Only a grid from this world's SceneState can put its entities to sleep.",
      );
    }
    this.native = core.exports;
    this.position = writePosition(core, x, y);
    this.asleep = core.exports.rt_component_presence(core.world, tag);
    this.changes = new Int32Array(core.buffer, core.allocScratch(core.rowCount * 4), core.rowCount);
  }

  /** Like `CoreGrid.observe`. */
  observe(rows: Int32Array): number {
    const count = checkObserverCount(rows.length);
    this.native.rt_grid_observe_rows(this.position, rows.byteOffset, count, this.grid.observersAddress);
    return count;
  }

  findChanges(rows: Int32Array, awakeFrom: number): number {
    const { grid, position, asleep, changes } = this;
    return this.native.rt_grid_find_sleep_changes(
      grid.address,
      position,
      rows.byteOffset,
      rows.length,
      asleep,
      awakeFrom,
      changes.byteOffset,
    );
  }
}
