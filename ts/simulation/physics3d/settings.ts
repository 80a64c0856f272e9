import { RetickError } from '../../../bindings/errors.js';
import { Vector3 } from '../math/vector3.js';
import type { World } from '../world/world.js';
import { openRecord } from './columns.js';

const SUB_STEPS_A_SECOND = 240;

/** `PhysicsSettings`, checked and in the game's units. */
export class Settings {
  readonly gravity = new Vector3();
  meter = 1;
  /** Of a tick. */
  seconds = 0;
  subSteps = 1;
  sleep = true;
  private readonly columns: readonly ArrayLike<number>[];
  private readonly fps: number;

  constructor(world: World) {
    this.columns = openRecord<ArrayLike<number>[]>(world, 'PhysicsSettings');
    this.fps = world.config.fps;
  }

  read(): this {
    const [x, y, z, [meter], [timeScale], [subSteps], [sleep]] = this.columns as Float32Array[];
    this.gravity.read(x, y, z, 0).scale(meter);
    if (!(meter >= 0.001 && meter <= 10_000)) refuse('unitsPerMeter must be from 0.001 to 10,000');
    if (!(this.gravity.length() <= 1e6 * meter)) refuse('gravity must be at most 1,000,000');
    if (!(timeScale >= 0 && timeScale <= 100)) refuse('timeScale must be from 0 to 100');
    this.meter = meter;
    this.seconds = timeScale / this.fps;
    this.subSteps = subSteps || Math.ceil(SUB_STEPS_A_SECOND / this.fps);
    this.sleep = sleep !== 0;
    return this;
  }
}

function refuse(problem: string): never {
  throw new RetickError('BadValue', `PhysicsSettings.${problem}.`);
}
