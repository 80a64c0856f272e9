import type * as Rapier from '@dimforge/rapier3d-deterministic-compat';
import { RetickError } from '../../../../bindings/errors.js';
import type { Vector3Like } from '../../math/vector3.js';
import { rapier, type RawShape, release, vector, ZERO } from './library.js';

type Raw<Name extends keyof Rapier.World> = Rapier.World[Name] extends { raw: infer Inner } ? Inner : never;

/** All that Rapier serialises but gravity, in the order of its arguments. */
type Sets = readonly [
  parameters: Raw<'integrationParameters'>,
  islands: Raw<'islands'>,
  broadPhase: Raw<'broadPhase'>,
  narrowPhase: Raw<'narrowPhase'>,
  bodies: Raw<'bodies'>,
  colliders: Raw<'colliders'>,
  softBodies: Raw<'softBodies'>,
  joints: Raw<'impulseJoints'>,
  articulations: Raw<'multibodyJoints'>,
];

/** A collider with no parent, whose shape is left out of the saved bytes. */
export interface Scenery {
  readonly collider: number;
  readonly shape: RawShape;
}

export interface StepListener {
  /** Is asked about pairs with a collider that has hooks. */
  meets(colliderA: number, colliderB: number): boolean;
  /** The same, where neither is a sensor. */
  blocks(colliderA: number, colliderB: number): boolean;
  touch(colliderA: number, colliderB: number, began: boolean): void;
}

let placeholder: RawShape | undefined;

function emptySets(): Sets {
  return [
    new rapier.IntegrationParameters().raw,
    new rapier.IslandManager().raw,
    new rapier.BroadPhase().raw,
    new rapier.NarrowPhase().raw,
    new rapier.RigidBodySet().raw,
    new rapier.ColliderSet().raw,
    new rapier.SoftBodySet().raw,
    new rapier.ImpulseJointSet().raw,
    new rapier.MultibodyJointSet().raw,
  ];
}

export class RapierWorld {
  readonly parameters: Sets[0];
  readonly narrowPhase: Sets[3];
  readonly bodies: Sets[4];
  readonly colliders: Sets[5];
  readonly joints: Sets[7];
  private readonly pipeline = new rapier.PhysicsPipeline().raw;
  private readonly sweeper = new rapier.CCDSolver().raw;
  private readonly queue = new rapier.EventQueue(true).raw;

  constructor(private readonly sets: Sets = emptySets()) {
    [this.parameters, , , this.narrowPhase, this.bodies, this.colliders, , this.joints] = sets;
  }

  /** Call `restoreScenery` next. */
  static load(bytes: Uint8Array): RapierWorld {
    const serializer = new rapier.SerializationPipeline().raw;
    const read = serializer.deserializeAll(bytes);
    serializer.free();
    if (!read) throw new RetickError('StateDamaged', 'Rapier cannot read the stored bytes of PhysicsWorld.');
    const sets = [
      read.takeIntegrationParameters(),
      read.takeIslandManager(),
      read.takeBroadPhase(),
      read.takeNarrowPhase(),
      read.takeBodies(),
      read.takeColliders(),
      read.takeSoftBodies(),
      read.takeImpulseJoints(),
      read.takeMultibodyJoints(),
    ];
    // Rapier's own `restoreSnapshot` leaves this out, and so leaks.
    read.free();
    return new RapierWorld(sets as unknown as Sets);
  }

  /** Only straight after a step. */
  save(scenery: readonly Scenery[]): Uint8Array {
    placeholder ??= new rapier.Ball(1).intoRaw();
    for (const { collider } of scenery) this.colliders.coSetShape(collider, placeholder);
    const bytes = this.serialize(this.sets);
    this.restoreScenery(scenery);
    return bytes;
  }

  /**
   * Rapier takes a new shape for a reason to drop its contacts and wake what rests on it. A step of these colliders
   * in an empty world uses up that news, and leaves them exactly as they were before the placeholders.
   */
  restoreScenery(scenery: readonly Scenery[]): void {
    if (scenery.length === 0) return;
    for (const { collider, shape } of scenery) this.colliders.coSetShape(collider, shape);
    const empty = new RapierWorld();
    empty.pipeline.step(vector(0, ZERO), ...empty.setsWith(empty.colliders, this.colliders), empty.sweeper);
    empty.free();
  }

  /** The bytes of a world with nothing in it but these joints. */
  saveJoints(): Uint8Array {
    const empty = new RapierWorld();
    const bytes = this.serialize(empty.setsWith(empty.joints, this.joints));
    empty.free();
    return bytes;
  }

  step(gravity: Vector3Like, listener: StepListener): void {
    this.pipeline.stepWithEvents(
      vector(0, gravity),
      ...this.sets,
      this.sweeper,
      this.queue,
      listener,
      (a: number, b: number) => (listener.blocks(a, b) ? rapier.SolverFlags.COMPUTE_IMPULSE : null),
      (a: number, b: number) => listener.meets(a, b),
    );
    this.queue.drainCollisionEvents((a: number, b: number, began: boolean) => listener.touch(a, b, began));
  }

  removeBody(handle: number): void {
    const [, islands, , , bodies, colliders, softBodies, joints, articulations] = this.sets;
    bodies.remove(handle, islands, colliders, softBodies, joints, articulations);
  }

  removeCollider(handle: number): void {
    const [, islands, , , bodies, colliders, softBodies] = this.sets;
    colliders.remove(handle, islands, bodies, softBodies, true);
  }

  free(): void {
    for (const part of [...this.sets, this.pipeline, this.sweeper, this.queue]) release(part);
  }

  private setsWith<Set extends Sets[number]>(own: Set, other: Set): Sets {
    return this.sets.map((set) => (set === own ? other : set)) as unknown as Sets;
  }

  private serialize(sets: Sets): Uint8Array {
    const serializer = new rapier.SerializationPipeline().raw;
    const bytes = serializer.serializeAll(vector(0, ZERO), ...sets) as Uint8Array;
    serializer.free();
    return bytes;
  }
}
