export { Fix16 } from './fix16.js';
export { MathOps } from './math-ops.js';
export { Vector2, type Vector2Like } from './vector2.js';
