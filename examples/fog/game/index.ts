// The module that the referee loads. The page imports none of it but the schema, the rules and the predicted systems.
import { predictedSystems } from './predicted.js';
import { ExplorerSystem } from './systems/explorers.js';
import { GemSystem } from './systems/gems.js';
import { HearthSystem } from './systems/hearth.js';
import { ShadeSystem } from './systems/shades.js';

export { schema } from './gen/core.js';
export { referee } from './referee.js';
export { config } from './rules.js';
export { setup } from './setup.js';
export const systems = [ExplorerSystem, ...predictedSystems, GemSystem, ShadeSystem, HearthSystem];
