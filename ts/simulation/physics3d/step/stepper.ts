import type { World } from '../../world/world.js';
import type { BodyColumns } from '../columns.js';
import type { Settings } from '../settings.js';
import type { Models } from '../shapes/models.js';
import { BodySync } from './bodies.js';
import { EventTable } from './events.js';
import type { PhysicsWorld } from './physics-world.js';
import { Touches } from './touches.js';

export class Stepper {
  readonly bodies: BodySync;
  readonly events: EventTable;
  private readonly touches: Touches;

  constructor(
    world: World,
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly settings: Settings,
    private readonly state: PhysicsWorld,
  ) {
    this.bodies = new BodySync(columns, models, settings, state);
    this.events = new EventTable(world);
    this.touches = new Touches(columns, models, state, this.bodies.removed);
  }

  step(): void {
    const { seconds, subSteps, meter, gravity } = this.settings.read();
    this.columns.complete();
    if (seconds === 0) return this.events.write([]);
    const world = this.state.open(meter);
    world.parameters.dt = seconds;
    world.parameters.numSolverIterations = subSteps;
    this.bodies.push(world);
    world.step(gravity, this.touches);
    const events = this.touches.takeEvents(world, meter);
    this.bodies.pull(world);
    this.events.write(events);
    this.models.tidy();
  }
}
