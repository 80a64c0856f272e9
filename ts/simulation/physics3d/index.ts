export { BodyComponent } from './body-component.js';
export { withPhysics } from './engine.js';
export { Physics } from './physics.js';
export { Shape } from './shape.js';
export type {
  Hit,
  Joint,
  JointOptions,
  JointSettings,
  JointType,
  Level,
  LevelNode,
  Mass,
  PhysicsEvent,
  Point,
  QueryFilter,
  ShapeOptions,
  TriangleMesh,
} from './types.js';
