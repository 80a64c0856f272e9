import { RetickError } from '../../../bindings/errors.js';
import { CoreGrid, type GridSettings } from '../../../bindings/scene/grid.js';
import { type SceneMemory, ViewMemory } from '../../../bindings/scene/memory.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { checkOptionKeys } from '../check-options.js';
import type { World } from '../world/world.js';
import type { Aabb } from './aabb.js';
import { checkInTick } from './state-guard.js';

/** How near a cell is to the observers. Margin and Inner cells are resident. */
export const Domain = { Outer: 0, Margin: 1, Inner: 2 } as const;
export type Domain = (typeof Domain)[keyof typeof Domain];

/** The cell from `x * cellWidth` to `(x + 1) * cellWidth`, and likewise on z. */
export interface CellCoord {
  readonly x: number;
  readonly z: number;
}

export interface GridConfig {
  readonly cellWidth: number;
  /** A cell becomes Inner within this many cell widths of an observer. */
  readonly padFraction: number;
  /** A cell becomes Margin this much further out. */
  readonly marginRadius: number;
  /** How much further than either an observer must go for the cell to step back. */
  readonly hysteresis: number;
}

/** Sizes are in bytes. By default the budgets are unlimited, and cells cost nothing. */
export interface StreamingBudget {
  readonly maxMaterializedCells: number;
  /** For the stand-ins of all materialized cells, at `proxyMeshBytes` each. */
  readonly vramHlodBudget?: number;
  readonly proxyMeshBytes?: number;
  /** For the resident cells, at `meanCellGeometryBytes` each. */
  readonly vramGeometryBudget?: number;
  readonly meanCellGeometryBytes?: number;
}

/** A kind of cell with a share of the geometry budget to itself. */
export interface RegionClass {
  readonly maxResidentCells: number;
}

export interface Transition {
  readonly id: number;
  readonly coord: CellCoord;
  readonly from: Domain;
  readonly to: Domain;
}

const CONFIG_KEYS: KeysOf<GridConfig> = {
  cellWidth: true,
  padFraction: true,
  marginRadius: true,
  hysteresis: true,
};
const BUDGET_KEYS: KeysOf<StreamingBudget> = {
  maxMaterializedCells: true,
  vramHlodBudget: true,
  proxyMeshBytes: true,
  vramGeometryBudget: true,
  meanCellGeometryBytes: true,
};
const NO_TRANSITIONS: readonly Transition[] = Object.freeze([]);

export function gridSettings(
  config: GridConfig,
  budget: StreamingBudget,
  classes: readonly RegionClass[],
): GridSettings {
  checkOptionKeys("A grid's config", config, CONFIG_KEYS);
  checkOptionKeys("A grid's budget", budget, BUDGET_KEYS);
  for (const regionClass of classes)
    checkOptionKeys('A region class', regionClass, { maxResidentCells: true });
  return [
    config.cellWidth,
    config.marginRadius,
    config.padFraction,
    config.hysteresis,
    budget.vramHlodBudget ?? Infinity,
    budget.vramGeometryBudget ?? Infinity,
    budget.maxMaterializedCells,
    budget.proxyMeshBytes ?? 0,
    budget.meanCellGeometryBytes ?? 0,
    classes.length,
    ...classes.map(({ maxResidentCells }) => maxResidentCells),
  ];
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
  readonly cells: CoreGrid;

  /** A grid for a camera, in a memory that holds no game state. For one that rolls back, see `SceneState`. */
  static async create(
    config: GridConfig,
    budget: StreamingBudget,
    classes: readonly RegionClass[] = [],
  ): Promise<StreamingGrid> {
    const settings = gridSettings(config, budget, classes);
    return ViewMemory.host(
      (memory) => CoreGrid.measure(memory, settings),
      (memory) => new StreamingGrid(memory, settings),
    );
  }

  /** @internal */
  constructor(
    memory: SceneMemory,
    settings: GridSettings,
    private readonly world?: World,
  ) {
    this.cells = new CoreGrid(memory, settings);
  }

  get materializedCount(): number {
    return this.cells.materializedCount;
  }

  get residentCount(): number {
    return this.cells.residentCount;
  }

  /** The cells that the last `classify` kept Outer for want of budget. */
  get deferredCount(): number {
    return this.cells.deferredCount;
  }

  /** Adds a cell as Outer, unless it exists, and gives its id: the lowest that is free. */
  materialize({ x, z }: CellCoord, regionClass = 0): number {
    checkInTick(this.world, 'materialize');
    return this.cells.materialize(x, z, regionClass);
  }

  /** Removes a cell that is Outer and has no pin. False for any other. */
  release(coord: CellCoord): boolean {
    checkInTick(this.world, 'release');
    return this.cells.release(this.idOf(coord));
  }

  /** -1 for a cell that is not materialized. */
  idOf({ x, z }: CellCoord): number {
    return this.cells.find(x, z);
  }

  domainOf(coord: CellCoord): Domain | undefined {
    const id = this.idOf(coord);
    return id < 0 ? undefined : (this.cells.domainOf(id) as Domain);
  }

  /** The domain at a point of the world. Where there is no cell, Outer. */
  domainAt(x: number, z: number): Domain {
    const id = this.cells.findAt(x, z);
    return id < 0 ? Domain.Outer : (this.cells.domainOf(id) as Domain);
  }

  /** Has a cell jump to a domain at the next `classify`, and stay. False if it is not materialized. */
  pin(coord: CellCoord, domain: Domain): boolean {
    checkInTick(this.world, 'pin');
    return this.cells.pin(this.idOf(coord), checkDomain(domain));
  }

  unpin(coord: CellCoord): boolean {
    checkInTick(this.world, 'unpin');
    return this.cells.unpin(this.idOf(coord));
  }

  /** Replaces the queue with at most one step for each cell. It changes no domain. */
  classify(observers: readonly Aabb[]): void {
    checkInTick(this.world, 'classify');
    this.cells.classify(this.cells.observe(observers));
  }

  /** Empties the queue, by ascending id. A transition that is not committed comes again after `classify`. */
  takeTransitions(): readonly Transition[] {
    checkInTick(this.world, 'takeTransitions');
    return this.transitions(this.cells.takeTransitions());
  }

  /** False if the cell has left `from` since, or if other commits have used up the budget. */
  commitTransition({ coord, from, to }: Transition): boolean {
    checkInTick(this.world, 'commitTransition');
    return this.cells.commit(this.idOf(coord), from, to);
  }

  /** Classifies, and then takes and commits every transition. */
  update(observers: readonly Aabb[]): readonly Transition[] {
    checkInTick(this.world, 'update');
    return this.transitions(this.cells.update(this.cells.observe(observers)));
  }

  /** @internal The first `count` of those last taken. */
  transitions(count: number): readonly Transition[] {
    if (count === 0) return NO_TRANSITIONS;
    const transitions: Transition[] = [];
    for (let i = 0, words = this.cells.transitions; i < count * 3; i += 3) {
      const id = words[i];
      transitions.push({
        id,
        coord: this.cells.coordOf(id),
        from: words[i + 1] as Domain,
        to: words[i + 2] as Domain,
      });
    }
    return transitions;
  }
}
