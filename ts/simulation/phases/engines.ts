// A physics engine announces itself when a game's generated code imports it, so no other game loads it.
import type { ScratchMeasure } from '../../../bindings/core.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import type { World } from '../world/world.js';
import type { Schedule } from './schedule.js';

/** What a line of the debug drawing stands for. A dynamic body is `awake` or `asleep`. */
export type Stroke = 'static' | 'kinematic' | 'awake' | 'asleep' | 'sensor' | 'contact' | 'joint';

export interface WorldPoint {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export type DrawLine = (stroke: Stroke, from: WorldPoint, to: WorldPoint) => void;

export interface Engine {
  readonly scratch?: ScratchMeasure;
  /** Outlines every shape, contact and joint, and changes nothing. */
  draw(world: World, line: DrawLine): void;
  isYDown(world: World): boolean;
  /** Fetches what it needs, before the runner joins a match. */
  load?(): Promise<void>;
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
