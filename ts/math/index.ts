export { MathOps } from './math-ops.js';
