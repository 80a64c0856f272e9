import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { NavGrid, type NavGridSettings } from '../../../bindings/navigation/nav-grid.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { GridLayer } from '../world/grid-layer.js';
import { WorldService } from '../world/world.js';
import { checkCostLayer } from './cost-layer.js';

export interface NavGridOptions extends NavGridSettings {
  /** A `uint8` layer: 0 for a wall, or else what it costs to enter the cell. */
  readonly costs: GridLayer;
}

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
}
