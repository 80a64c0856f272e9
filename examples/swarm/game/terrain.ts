import { ECSConfig, ECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { SceneState, type StreamingGrid } from 'retick/scene';

export const CELL_WIDTH = 200;
const ENTITIES_PER_CELL = 87;

/** The square world and its grid, which is part of the state: every player has the same regions awake. */
@ECSSystem()
export class Terrain {
  readonly cellsPerSide: number;
  readonly width: number;
  readonly grid: StreamingGrid;

  constructor(config: ECSConfig, scene: SceneState) {
    // The world grows with its population, so a small match is as crowded as the full one.
    this.cellsPerSide = Math.ceil(MathOps.sqrt(config.maxEntities / ENTITIES_PER_CELL));
    this.width = this.cellsPerSide * CELL_WIDTH;
    this.grid = scene.createGrid(
      { cellWidth: CELL_WIDTH, padFraction: 1, marginRadius: 2 * CELL_WIDTH, hysteresis: 60 },
      { maxMaterializedCells: this.cellsPerSide * this.cellsPerSide },
    );
  }
}
