import { physicsScratch } from '../../../bindings/physics2d/module.js';
import type { Schema } from '../../../schema/model.js';
import { type Engine, engines } from '../phases/engines.js';
import { columnOf, drawPhysics } from './drawing.js';
import { Physics } from './physics.js';

const ENGINE: Engine = {
  scratch: physicsScratch,
  draw: drawPhysics,
  isYDown: (world) => columnOf(world, 'PhysicsSettings', 'gravityY')[0] > 0,
  attach(world, schedule) {
    const physics = world.get(Physics);
    schedule.addLast('Physics', physics);
    world.refreshPhysics = () => physics.refresh();
    // So that no system's queries depend on whether an earlier one made any.
    schedule.wrapSimulatingSteps((update, tick) => {
      update(tick);
      physics.refresh();
    });
  },
};

/** For generated code: lets runners use the schema. */
export function withPhysics(schema: Schema): Schema {
  engines.set('physics2d', ENGINE);
  return schema;
}
