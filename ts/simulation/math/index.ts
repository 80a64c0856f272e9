export { Fix16 } from './fix16.js';
export { MathOps } from './math-ops.js';
export { Quaternion } from './quaternion.js';
export { Vector2, type Vector2Like } from './vector2.js';
export { Vector3, type QuaternionLike, type Vector3Like } from './vector3.js';
