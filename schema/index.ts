export { emitC } from './emit/c.js';
export { emitTypeScript } from './emit/typescript.js';
export type { Schema } from './model.js';
export { parseSchema } from './parse.js';
export { SchemaError } from './problems.js';
export type { SchemaProblem } from './problems.js';
