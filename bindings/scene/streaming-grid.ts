import {
  type SceneExports,
  type Pointer,
  rt_domain,
  rt_grid_cell,
  rt_grid_counts,
  RT_GRID_MAX_CLASSES,
  rt_grid_observer,
  rt_grid_transition,
  rt_streaming_grid,
} from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import { RetickError } from '../errors.js';
import { wordsOf } from '../memory.js';
import { checkInTick, type WorldStatus } from '../world/status.js';
import type { Aabb } from './aabb.js';
import {
  type GridConfig,
  gridSettings,
  type RegionClass,
  stageSettings,
  type StreamingBudget,
} from './grid-config.js';
import { type SceneMemory, ViewMemory } from './memory.js';
import { SCENE } from './module.js';

/** How near a cell is to the observers. Margin and Inner cells are resident. */
export const Domain = { Outer: rt_domain.outer, Margin: rt_domain.margin, Inner: rt_domain.inner } as const;
export type Domain = (typeof Domain)[keyof typeof Domain];

/** The cell from `x * cellWidth` to `(x + 1) * cellWidth`, and likewise on z. */
export interface CellCoord {
  readonly x: number;
  readonly z: number;
}

export interface Transition {
  readonly id: number;
  readonly coord: CellCoord;
  readonly from: Domain;
  readonly to: Domain;
}

const MAX_OBSERVERS = 1024;
const NO_TRANSITIONS: readonly Transition[] = Object.freeze([]);

export function checkObserverCount(count: number): number {
  if (count <= MAX_OBSERVERS) return count;
  throw new RetickError('TooManyObservers', `A grid takes up to 1,024 observers, not ${count}.`);
}

export function checkDomain(domain: Domain): Domain {
  if (domain === Domain.Outer || domain === Domain.Margin || domain === Domain.Inner) return domain;
  throw new RetickError(
    'BadValue',
    `Expected Domain.Outer, Domain.Margin or Domain.Inner, not ${String(domain)}.`,
  );
}

/** Square cells on the x-z plane that step between domains as observers come and go. */
export class StreamingGrid {
  /** @internal */
  readonly address: Pointer<'rt_streaming_grid'>;
  /** @internal */
  readonly observersAddress: Pointer<'rt_grid_observer'>;
  /** @internal */
  readonly native: SceneExports;
  private readonly observers: Float64Array;
  private readonly counts: Uint32Array;
  private readonly cells: DataView;
  private readonly taken: Uint32Array;

  /** A grid for a camera, in a memory that holds no game state. For one that rolls back, see `SceneState`. */
  static async create(
    config: GridConfig,
    budget: StreamingBudget,
    classes: readonly RegionClass[] = [],
  ): Promise<StreamingGrid> {
    const settings = gridSettings(config, budget, classes);
    const measure = (memory: SceneMemory): number => {
      const staged = stageSettings(memory, settings);
      const exports = SCENE.exportsIn(memory);
      return exports.rt_grid_state_bytes(staged) + exports.rt_grid_scratch_bytes(staged);
    };
    return ViewMemory.host(measure, (memory) => new StreamingGrid(memory, settings));
  }

  /** @internal */
  constructor(
    private readonly memory: SceneMemory,
    settings: Float64Array,
    private readonly world?: WorldStatus,
  ) {
    const { buffer } = memory;
    const exports = SCENE.exportsIn(memory);
    const config = stageSettings(memory, settings);
    const state = memory.allocState(exports.rt_grid_state_bytes(config));
    this.native = exports;
    this.address = exports.rt_grid_open(
      config,
      state,
      memory.allocScratch(exports.rt_grid_scratch_bytes(config)),
    );
    const observerBytes = MAX_OBSERVERS * rt_grid_observer.sizeof;
    this.observersAddress = memory.allocScratch(observerBytes);
    this.observers = new Float64Array(buffer, this.observersAddress, observerBytes / 8);
    const word = wordsOf(buffer, this.address);
    const maxCells = word(rt_streaming_grid.max_cells_u32);
    this.counts = new Uint32Array(buffer, word(rt_streaming_grid.counts_ptr), rt_grid_counts.sizeof / 4);
    this.cells = new DataView(buffer, word(rt_streaming_grid.cells_ptr), maxCells * rt_grid_cell.sizeof);
    this.taken = new Uint32Array(
      buffer,
      word(rt_streaming_grid.transitions_ptr),
      (maxCells * rt_grid_transition.sizeof) / 4,
    );
  }

  get materializedCount(): number {
    return this.counts[rt_grid_counts.materialized_u32 / 4];
  }

  get residentCount(): number {
    let count = 0;
    for (let i = 0; i < RT_GRID_MAX_CLASSES; i++) count += this.counts[rt_grid_counts.resident_u32 / 4 + i];
    return count;
  }

  /** The cells that the last `classify` kept Outer for want of budget. */
  get deferredCount(): number {
    return this.counts[rt_grid_counts.deferred_u32 / 4];
  }

  /** Adds a cell as Outer, unless it exists, and gives its id: the lowest that is free. */
  materialize({ x, z }: CellCoord, regionClass = 0): number {
    checkInTick(this.world, 'materialize');
    const id = this.find(x, z);
    this.memory.check(this.native.rt_grid_materialize(this.address, x, z, asRow(regionClass)));
    return id >= 0 ? id : this.find(x, z);
  }

  /** Removes a cell that is Outer and has no pin. False for any other. */
  release(coord: CellCoord): boolean {
    checkInTick(this.world, 'release');
    return this.native.rt_grid_release(this.address, this.idOf(coord)) !== 0;
  }

  /** -1 for a cell that is not materialized. */
  idOf({ x, z }: CellCoord): number {
    return this.find(x, z);
  }

  domainOf(coord: CellCoord): Domain | undefined {
    const id = this.idOf(coord);
    return id < 0 ? undefined : this.domainOfCell(id);
  }

  /** The domain at a point of the world. Where there is no cell, Outer. */
  domainAt(x: number, z: number): Domain {
    const id = this.native.rt_grid_find_at(this.address, x, z);
    return id < 0 ? Domain.Outer : this.domainOfCell(id);
  }

  /** Has a cell jump to a domain at the next `classify`, and stay. False if it is not materialized. */
  pin(coord: CellCoord, domain: Domain): boolean {
    checkInTick(this.world, 'pin');
    return this.native.rt_grid_pin(this.address, this.idOf(coord), checkDomain(domain)) !== 0;
  }

  unpin(coord: CellCoord): boolean {
    checkInTick(this.world, 'unpin');
    return this.native.rt_grid_unpin(this.address, this.idOf(coord)) !== 0;
  }

  /** Replaces the queue with at most one step for each cell. It changes no domain. */
  classify(observers: readonly Aabb[]): void {
    checkInTick(this.world, 'classify');
    this.native.rt_grid_classify(this.address, this.observersAddress, this.observe(observers));
  }

  /** Empties the queue, by ascending id. A transition that is not committed comes again after `classify`. */
  takeTransitions(): readonly Transition[] {
    checkInTick(this.world, 'takeTransitions');
    return this.transitions(this.native.rt_grid_take_transitions(this.address));
  }

  /** False if the cell has left `from` since, or if other commits have used up the budget. */
  commitTransition({ coord, from, to }: Transition): boolean {
    checkInTick(this.world, 'commitTransition');
    return this.native.rt_grid_commit(this.address, this.idOf(coord), asRow(from), asRow(to)) !== 0;
  }

  /** Classifies, and then takes and commits every transition. */
  update(observers: readonly Aabb[]): readonly Transition[] {
    checkInTick(this.world, 'update');
    return this.step(this.observe(observers));
  }

  /** @internal `update`, for observers that are already at `observersAddress`. */
  step(observerCount: number): readonly Transition[] {
    return this.transitions(this.native.rt_grid_update(this.address, this.observersAddress, observerCount));
  }

  private find(x: number, z: number): number {
    if ((x | 0) === x && (z | 0) === z) return this.native.rt_grid_find(this.address, x, z);
    throw new RetickError('BadValue', `A cell's x and z are 32-bit integers, not ${x} and ${z}.`);
  }

  /** Stores the observers, and gives their number. */
  private observe(boxes: readonly Aabb[]): number {
    const count = checkObserverCount(boxes.length);
    for (let i = 0, at = 0; i < count; i++, at += rt_grid_observer.sizeof / 8) {
      const { min, max } = boxes[i];
      this.observers[at + rt_grid_observer.min_x_f64 / 8] = min[0];
      this.observers[at + rt_grid_observer.min_z_f64 / 8] = min[2];
      this.observers[at + rt_grid_observer.max_x_f64 / 8] = max[0];
      this.observers[at + rt_grid_observer.max_z_f64 / 8] = max[2];
    }
    return count;
  }

  private domainOfCell(id: number): Domain {
    return this.cells.getUint8(id * rt_grid_cell.sizeof + rt_grid_cell.domain_u8) as Domain;
  }

  /** The first `count` of those last taken. */
  private transitions(count: number): readonly Transition[] {
    if (count === 0) return NO_TRANSITIONS;
    const { cells, taken } = this;
    const transitions: Transition[] = [];
    for (let i = 0, at = 0; i < count; i++, at += rt_grid_transition.sizeof / 4) {
      const id = taken[at + rt_grid_transition.id_u32 / 4];
      transitions.push({
        id,
        coord: {
          x: cells.getInt32(id * rt_grid_cell.sizeof + rt_grid_cell.x_i32, true),
          z: cells.getInt32(id * rt_grid_cell.sizeof + rt_grid_cell.z_i32, true),
        },
        from: taken[at + rt_grid_transition.from_u32 / 4] as Domain,
        to: taken[at + rt_grid_transition.to_u32 / 4] as Domain,
      });
    }
    return transitions;
  }
}
