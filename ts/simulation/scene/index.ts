export type { Aabb } from './aabb.js';
export { Collision } from './collision.js';
export {
  ALL_LAYERS,
  CollisionIndex,
  type CollisionIndexOptions,
  type Hit,
  type Pairs,
  type Shape,
} from './collision-index.js';
export { RegionSleep, type RegionSleepOptions } from './region-sleep.js';
export { SceneState } from './scene-state.js';
export { SpatialCell } from './spatial-cell.js';
export {
  type CellCoord,
  Domain,
  type GridConfig,
  type RegionClass,
  type StreamingBudget,
  StreamingGrid,
  type Transition,
} from './streaming-grid.js';
