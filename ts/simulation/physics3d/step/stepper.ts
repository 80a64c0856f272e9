import type { World } from '../../world/world.js';
import type { BodyColumns } from '../columns.js';
import type { JointTable } from '../joints/table.js';
import type { Settings } from '../settings.js';
import type { Models } from '../shapes/models.js';
import { BodySync } from './bodies.js';
import { EventTable } from './events.js';
import { JointSync } from './joints.js';
import { OneWays } from './one-way.js';
import type { PhysicsWorld } from './physics-world.js';
import { Touches } from './touches.js';

export class Stepper {
  readonly bodies: BodySync;
  readonly joints: JointSync;
  readonly events: EventTable;
  private readonly oneWays: OneWays;
  private readonly touches: Touches;

  constructor(
    world: World,
    table: JointTable,
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly settings: Settings,
    private readonly state: PhysicsWorld,
  ) {
    this.bodies = new BodySync(columns, models, settings, state);
    this.joints = new JointSync(table, state);
    this.events = new EventTable(world);
    this.oneWays = new OneWays(columns, models, settings, state);
    this.touches = new Touches(columns, models, state, this.bodies.removed, this.oneWays);
  }

  step(): void {
    const { seconds, subSteps, meter, gravity } = this.settings.read();
    this.columns.complete();
    if (seconds === 0) return this.events.write([]);
    const world = this.state.open(meter);
    world.parameters.dt = seconds;
    world.parameters.numSolverIterations = subSteps;
    this.bodies.push(world);
    this.joints.push(world);
    this.oneWays.prepare(world);
    world.step(gravity, this.touches);
    const events = this.touches.takeEvents(world, meter);
    this.bodies.pull(world);
    this.events.write([...events, ...this.joints.breakOverloaded()]);
    this.models.tidy();
  }
}
