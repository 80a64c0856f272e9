import type { KeysOf } from '../../schema/known-keys.js';
import { type Pointer, rt_grid_config, RT_GRID_MAX_CLASSES } from '../../wasm/abi.generated.js';
import { checkOptionKeys } from '../check-options.js';
import type { SceneMemory } from './memory.js';
import { SCENE } from './module.js';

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

/** The bytes of an `rt_grid_config`, whose values the core checks. */
export function gridSettings(
  config: GridConfig,
  budget: StreamingBudget,
  classes: readonly RegionClass[],
): Float64Array {
  checkOptionKeys("A grid's config", config, CONFIG_KEYS);
  checkOptionKeys("A grid's budget", budget, BUDGET_KEYS);
  for (const regionClass of classes)
    checkOptionKeys('A region class', regionClass, { maxResidentCells: true });
  const doubles = new Float64Array(rt_grid_config.sizeof / 8);
  doubles[rt_grid_config.cell_width_f64 / 8] = config.cellWidth;
  doubles[rt_grid_config.margin_radius_f64 / 8] = config.marginRadius;
  doubles[rt_grid_config.pad_fraction_f64 / 8] = config.padFraction;
  doubles[rt_grid_config.hysteresis_f64 / 8] = config.hysteresis;
  doubles[rt_grid_config.vram_hlod_budget_f64 / 8] = budget.vramHlodBudget ?? Infinity;
  doubles[rt_grid_config.vram_geometry_budget_f64 / 8] = budget.vramGeometryBudget ?? Infinity;
  doubles[rt_grid_config.max_materialized_cells_f64 / 8] = budget.maxMaterializedCells;
  doubles[rt_grid_config.proxy_mesh_bytes_f64 / 8] = budget.proxyMeshBytes ?? 0;
  doubles[rt_grid_config.mean_cell_geometry_bytes_f64 / 8] = budget.meanCellGeometryBytes ?? 0;
  doubles[rt_grid_config.class_count_f64 / 8] = classes.length;
  const shares = classes.slice(0, RT_GRID_MAX_CLASSES).map(({ maxResidentCells }) => maxResidentCells);
  doubles.set(shares, rt_grid_config.max_resident_cells_f64 / 8);
  return doubles;
}

/** Throws unless the core accepts the settings. */
export function stageSettings(memory: SceneMemory, settings: Float64Array): Pointer<'rt_grid_config'> {
  new Float64Array(memory.buffer, memory.staging, settings.length).set(settings);
  memory.check(SCENE.exportsIn(memory).rt_grid_check(memory.staging));
  return memory.staging;
}
