import { type ECSConfig, WorldService } from 'retick';
import { SceneState, type StreamingGrid } from 'retick/scene';

export const CELL_WIDTH = 200;
const ENTITIES_PER_CELL = 87;

/** The world grows with `maxEntities`, so a small match is as crowded as the full one. */
export function cellsPerSide(config: ECSConfig): number {
  return Math.ceil(Math.sqrt(config.maxEntities / ENTITIES_PER_CELL));
}

/** The square world and its grid, which is part of the state: every player has the same regions awake. */
export class Terrain extends WorldService {
  readonly cellsPerSide = cellsPerSide(this.world.config);
  readonly width = this.cellsPerSide * CELL_WIDTH;
  readonly grid: StreamingGrid = this.world
    .get(SceneState)
    .createGrid(
      { cellWidth: CELL_WIDTH, padFraction: 1, marginRadius: 2 * CELL_WIDTH, hysteresis: 60 },
      { maxMaterializedCells: this.cellsPerSide ** 2 },
    );
}
