import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { Crowd, type CrowdColumns } from '../../../bindings/navigation/crowd.js';
import { NavGrid, type NavGridSettings } from '../../../bindings/navigation/nav-grid.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { checkColumnOptionKeys } from '../world/column-options.js';
import type { Filter } from '../world/filter.js';
import type { GridLayer } from '../world/grid-layer.js';
import { WorldService } from '../world/world.js';
import { checkCostLayer } from './cost-layer.js';

export interface NavGridOptions extends NavGridSettings {
  /** A `uint8` layer: 0 for a wall, or else what it costs to enter the cell. */
  readonly costs: GridLayer;
}

export interface CrowdOptions extends CrowdColumns {
  readonly filter: Filter;
  /** It gives the units their radius. Of several, `kind` picks one for each unit. */
  readonly grid: NavGrid | readonly NavGrid[];
}

const CROWD_KEYS: KeysOf<CrowdOptions> = {
  filter: true,
  grid: true,
  x: true,
  y: true,
  velocityX: true,
  velocityY: true,
  goalX: true,
  goalY: true,
  speed: true,
  status: true,
  timer: true,
  kind: true,
};

const GRID_KEYS: KeysOf<NavGridOptions> = {
  costs: true,
  cellSize: true,
  origin: true,
  radius: true,
  diagonals: true,
  cachedFields: true,
};

/** What a system injects to find ways. What it makes lasts as long as the runner, so make each in a constructor. */
export class Navigation extends WorldService {
  createGrid(options: NavGridOptions): NavGrid {
    checkOptionKeys('createGrid', options, GRID_KEYS);
    const { costs } = options;
    checkCostLayer(costs);
    if (costs.core.cells.buffer !== this.world.core.buffer)
      throw new RetickError('BadValue', "costs must be a layer of this runner's, not of another.");
    return new NavGrid(this.world.core, costs.core, options);
  }

  createCrowd(options: CrowdOptions): Crowd {
    const { world } = this;
    checkColumnOptionKeys('createCrowd', world.schema, options, CROWD_KEYS);
    world.membersOf(options.filter);
    return new Crowd(world, options.filter, [options.grid].flat(), options, world.config.fps);
  }
}
