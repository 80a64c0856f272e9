// A physics engine announces itself when a game's generated code imports it, so no other game loads it.
import type { ScratchMeasure } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { World } from '../world/world.js';
import type { Schedule } from './schedule.js';

export interface Engine {
  readonly scratch?: ScratchMeasure;
  /** Is called once the game's systems are in the schedule, and before setup. */
  attach(world: World, schedule: Schedule): void;
}

export const engines = new Map<Schema['simulationType'], Engine>();

export function engineOf({ simulationType }: Schema): Engine | undefined {
  const engine = engines.get(simulationType);
  if (engine || !simulationType) return engine;
  throw new RetickError(
    'BadDependency',
    `This schema needs retick/${simulationType}. Take it from the generated code, which imports that.`,
  );
}
