export type {
  Hit,
  Joint,
  JointOptions,
  JointSettings,
  JointType,
  Mass,
  PhysicsEvent,
  Point,
  QueryFilter,
  ShapeOptions,
} from '../../../bindings/physics2d/types.js';
export { BodyComponent } from './body-component.js';
export { withPhysics } from './engine.js';
export { layerShapes } from './maps/layer-shapes.js';
export { MapBodies, type MapBodiesOptions } from './maps/map-bodies.js';
export { Physics } from './physics.js';
export { Shape } from './shape.js';
