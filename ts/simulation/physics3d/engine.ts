import type { Schema } from '../../../schema/model.js';
import { type Engine, engines } from '../phases/engines.js';
import { drawPhysics } from './drawing.js';
import { Physics } from './physics.js';
import { loadRapier } from './rapier/library.js';

const ENGINE: Engine = {
  load: loadRapier,
  draw: drawPhysics,
  isYDown: () => false,
  attach: (world, schedule) => schedule.addLast('Physics', world.get(Physics)),
};

/** For generated code: lets runners use the schema. */
export function withPhysics(schema: Schema): Schema {
  engines.set('physics3d', ENGINE);
  return schema;
}
