export type { Aabb } from '../../../bindings/scene/aabb.js';
export { ALL_LAYERS, CollisionIndex, type Shape } from '../../../bindings/scene/collision-index.js';
export type { Hit, Pairs } from '../../../bindings/scene/collision-results.js';
export type { GridConfig, RegionClass, StreamingBudget } from '../../../bindings/scene/grid-config.js';
export { SpatialCell } from '../../../bindings/scene/spatial-cell.js';
export {
  type CellCoord,
  Domain,
  StreamingGrid,
  type Transition,
} from '../../../bindings/scene/streaming-grid.js';
export { Collision, type CollisionIndexOptions } from './collision.js';
export { RegionSleep, type RegionSleepOptions } from './region-sleep.js';
export { SceneState } from './scene-state.js';
