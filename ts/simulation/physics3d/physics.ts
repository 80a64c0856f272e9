import { RetickError } from '../../../bindings/errors.js';
import { OutsideStates } from '../world/outside-state.js';
import { type World, WorldService } from '../world/world.js';
import { Mover } from './characters/mover.js';
import { BodyColumns } from './columns.js';
import { Forces } from './forces.js';
import { JointTable } from './joints/table.js';
import { Pieces } from './queries/pieces.js';
import { Queries } from './queries/queries.js';
import { Settings } from './settings.js';
import { Models } from './shapes/models.js';
import { PhysicsWorld } from './step/physics-world.js';
import { Stepper } from './step/stepper.js';
import type {
  Hit,
  Joint,
  JointOptions,
  JointSettings,
  Mass,
  PhysicsEvent,
  Point,
  QueryFilter,
  Shape,
} from './types.js';

/** What a system injects for all of physics that is not a column. All that it gives is plain data. */
export class Physics extends WorldService {
  /** @internal */
  readonly shapes: Models;
  /** @internal */
  readonly columns: BodyColumns;
  /** @internal */
  readonly pieces: Pieces;
  private readonly forces: Forces;
  private readonly joints: JointTable;
  private readonly mover: Mover;
  private readonly queries: Queries;
  private readonly stepper: Stepper;

  constructor(world: World) {
    super(world);
    if (world.schema.simulationType !== 'physics3d')
      throw new RetickError('NotInSchema', 'Physics needs "simulationType: physics3d" in the schema.');
    const columns = (this.columns = new BodyColumns(world));
    const models = (this.shapes = new Models(world, columns));
    const [settings, state, pieces] = [
      new Settings(world),
      new PhysicsWorld(models),
      new Pieces(columns, models),
    ];
    world.get(OutsideStates).add(state);
    this.pieces = pieces;
    this.forces = new Forces(columns, models, settings);
    this.mover = new Mover(world, columns, pieces, settings, this.forces);
    this.queries = new Queries(pieces, state);
    this.joints = new JointTable(world, columns);
    this.stepper = new Stepper(world, this.joints, columns, models, settings, state);
  }

  /** What happened in the last step, by the rows of the bodies, and then by the ids of the joints that broke. */
  get events(): readonly PhysicsEvent[] {
    return this.stepper.events.read();
  }

  /** For the next step. `point` is in the world, and by default the centre of mass. */
  applyForce(entity: number, force: Point, point?: Point): void {
    this.forces.applyForce(entity, force, point);
  }

  /** Changes the velocity now. */
  applyImpulse(entity: number, impulse: Point, point?: Point): void {
    this.forces.applyImpulse(entity, impulse, point);
  }

  applyTorque(entity: number, torque: Point): void {
    this.forces.applyTorque(entity, torque);
  }

  applyAngularImpulse(entity: number, impulse: Point): void {
    this.forces.applyAngularImpulse(entity, impulse);
  }

  /** From its shapes, as if it were dynamic. */
  massOf(entity: number): Mass {
    return this.forces.massOf(entity);
  }

  wake(entity: number): void {
    this.forces.wake(entity);
  }

  /** Whether the last step left it at rest, as it leaves every static body, and nothing has disturbed it since. */
  isAsleep(entity: number): boolean {
    this.columns.expectBody(entity);
    return this.stepper.bodies.isAsleep(entity);
  }

  /** Moves a `Character` for one tick by its `RigidBody`'s velocity and by gravity, sliding along what it meets. */
  move(entity: number): void {
    this.mover.move(entity);
  }

  /** Gives its id, which is above 0 and fits a `uint32`. It goes when it breaks, or with either body. */
  addJoint(options: JointOptions): number {
    return this.joints.add(options);
  }

  /** Changes the settings that are given. */
  setJoint(id: number, settings: JointSettings): void {
    this.joints.set(id, settings);
  }

  /** False if it had gone already. */
  removeJoint(id: number): boolean {
    return this.joints.remove(id);
  }

  getJoint(id: number): Joint | undefined {
    return this.stepper.joints.describe(id);
  }

  /** A new list of every joint's id, ascending. */
  jointIds(): number[] {
    return this.joints.listIds();
  }

  /** The nearest hit. A ray misses a convex shape that it starts inside. */
  raycast(from: Point, to: Point, filter?: QueryFilter): Hit | undefined {
    return this.queries.raycast(from, to, filter).at(0);
  }

  /** Each shape once, the nearest first. */
  raycastAll(from: Point, to: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.raycast(from, to, filter);
  }

  /** The first hit of a convex shape that moves without turning. It can leave, or slide along, what it starts against. */
  castShape(shape: Shape, from: Point, to: Point, filter?: QueryFilter): Hit | undefined {
    return this.queries.castShape(shape, from, to, filter).at(0);
  }

  /** The shapes that a convex shape would overlap there, by entity. */
  overlap(shape: Shape, at: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.overlap(shape, at, filter);
  }

  overlapPoint(point: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.overlapPoint(point, filter);
  }

  /** The shapes that a body touched in the last step. Each normal points towards the body. */
  contactsOf(entity: number, filter?: QueryFilter): readonly Hit[] {
    this.columns.expectBody(entity);
    return this.queries.contactsOf(entity, (row) => this.stepper.bodies.isCurrent(row), filter);
  }

  /** @internal */
  update(): void {
    this.stepper.step();
    this.mover.carryAll();
  }
}
