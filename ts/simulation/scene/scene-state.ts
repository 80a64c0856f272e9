import {
  type GridConfig,
  gridSettings,
  type RegionClass,
  type StreamingBudget,
} from '../../../bindings/scene/grid-config.js';
import { SpatialCell } from '../../../bindings/scene/spatial-cell.js';
import { StreamingGrid } from '../../../bindings/scene/streaming-grid.js';
import { WorldService } from '../world/world.js';
import { RegionSleep, type RegionSleepOptions } from './region-sleep.js';

/**
 * Makes cells and grids that are game state: they roll back, are hashed and reach a late joiner. Make them in a
 * system's constructor or in setup. The view may read them, and only systems and setup may change them.
 */
export class SceneState extends WorldService {
  createCell(capacity: number): SpatialCell {
    return new SpatialCell(this.world.core, capacity, this.world);
  }

  createGrid(
    config: GridConfig,
    budget: StreamingBudget,
    classes: readonly RegionClass[] = [],
  ): StreamingGrid {
    return new StreamingGrid(this.world.core, gridSettings(config, budget, classes), this.world);
  }

  createSleep(options: RegionSleepOptions): RegionSleep {
    return new RegionSleep(this.world, options);
  }
}
