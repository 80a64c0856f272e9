import { CoreBodies } from '../../../bindings/physics2d/bodies.js';
import { CoreEvents } from '../../../bindings/physics2d/events.js';
import { CoreJoints } from '../../../bindings/physics2d/joints.js';
import { PhysicsLink } from '../../../bindings/physics2d/link.js';
import { CoreQueries } from '../../../bindings/physics2d/queries.js';
import { CoreShapes } from '../../../bindings/physics2d/shapes.js';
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
} from '../../../bindings/physics2d/types.js';
import { RetickError } from '../../../bindings/errors.js';
import { type World, WorldService } from '../world/world.js';

/**
 * What a system injects for all of physics that is not a column. An object that it gives a system is used again
 * in a later tick.
 */
export class Physics extends WorldService {
  /** @internal */
  readonly link: PhysicsLink;
  /** @internal */
  readonly shapes: CoreShapes;
  /** @internal Each brings some bodies' shapes up to date with other state. */
  readonly followers: { follow(): void }[] = [];
  private readonly bodies: CoreBodies;
  private readonly joints: CoreJoints;
  private readonly queries: CoreQueries;
  private readonly stepEvents: CoreEvents;

  constructor(world: World) {
    super(world);
    if (world.schema.simulationType !== 'physics2d')
      throw new RetickError('NotInSchema', 'Physics needs "simulationType: physics2d" in the schema.');
    this.link = new PhysicsLink(world.core, world.config.fps);
    this.shapes = new CoreShapes(this.link);
    this.bodies = new CoreBodies(this.link, world);
    this.joints = new CoreJoints(this.link, world);
    this.queries = new CoreQueries(this.link, this.shapes, world);
    this.stepEvents = new CoreEvents(this.link, world);
  }

  /** What happened in the last step, by the rows of the bodies, and then by the ids of the joints that broke. */
  get events(): readonly PhysicsEvent[] {
    return this.stepEvents.read();
  }

  /** For the next step. `point` is in the world, and by default the centre of mass. */
  applyForce(entity: number, force: Point, point?: Point): void {
    this.bodies.applyForce(entity, force, point);
  }

  /** Changes the velocity now. */
  applyImpulse(entity: number, impulse: Point, point?: Point): void {
    this.bodies.applyImpulse(entity, impulse, point);
  }

  applyTorque(entity: number, torque: number): void {
    this.bodies.applyTorque(entity, torque);
  }

  applyAngularImpulse(entity: number, impulse: number): void {
    this.bodies.applyAngularImpulse(entity, impulse);
  }

  /** From its shapes, as if it were dynamic. */
  massOf(entity: number): Mass {
    return this.bodies.massOf(entity);
  }

  wake(entity: number): void {
    this.bodies.wake(entity);
  }

  /** Whether the last step left it at rest, as it leaves every static body, and nothing has disturbed it since. */
  isAsleep(entity: number): boolean {
    return this.bodies.isAsleep(entity);
  }

  /** Moves a `Character` for one tick by its `RigidBody`'s velocity and by gravity, sliding along what it meets. */
  move(entity: number): void {
    this.bodies.move(entity);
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
    return this.joints.get(id);
  }

  /** A new list of every joint's id, ascending. */
  jointIds(): number[] {
    return this.joints.ids();
  }

  /** The nearest hit. A ray misses a shape that it starts inside. */
  raycast(from: Point, to: Point, filter?: QueryFilter): Hit | undefined {
    return this.queries.first(this.queries.cast(null, from, to, filter, false));
  }

  /** Each shape once, the nearest first. */
  raycastAll(from: Point, to: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.all(this.queries.cast(null, from, to, filter, true));
  }

  /** The first hit of a convex shape that moves without turning. It can leave, or slide along, what it starts against. */
  castShape(shape: Shape, from: Point, to: Point, filter?: QueryFilter): Hit | undefined {
    return this.queries.first(this.queries.cast(shape, from, to, filter, false));
  }

  /** The shapes that a convex shape would overlap there, by entity. */
  overlap(shape: Shape, at: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.all(this.queries.overlap(shape, at, filter));
  }

  overlapPoint(point: Point, filter?: QueryFilter): readonly Hit[] {
    return this.queries.all(this.queries.overlap(null, point, filter));
  }

  /** The shapes that a body has been touching since their `contactBegin`. Each normal points towards the body. */
  contactsOf(entity: number, filter?: QueryFilter): readonly Hit[] {
    return this.queries.all(this.queries.contacts(entity, filter));
  }

  /** Makes the next query see the poses and tiles that this same system has written since its last one. */
  refresh(): void {
    for (let i = 0; i < this.followers.length; i++) this.followers[i].follow();
    this.bodies.refresh();
    this.stepEvents.expire();
  }

  /** @internal */
  update(): void {
    this.bodies.step();
  }
}
