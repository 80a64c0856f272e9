import { OutsideState } from '../../world/outside-state.js';
import { BodyType } from '../columns.js';
import { JointLoads } from '../joints/loads.js';
import { RapierWorld, type Scenery } from '../rapier/world.js';
import { createBody } from '../shapes/colliders.js';
import type { Models } from '../shapes/models.js';
import type { Solid } from '../shapes/solid.js';
import { Mirror, type Placed } from './mirror.js';

/** A collider's place among its body's shapes. */
export interface Owner {
  readonly body: Placed;
  readonly shape: number;
}

/** A static body's mesh or height field is not saved with the world, since the shapes' table and the data have it. */
export const isScenery = (type: number, solid: Solid): boolean =>
  type === BodyType.Static && !solid.convex && !solid.conveys;

/** Rapier's world. Only the step changes it; all else that a game does goes to the columns and tables. */
export class PhysicsWorld extends OutsideState {
  static readonly schemaName = 'PhysicsWorld';
  /** There is none until the first step, or after a state that had none. The next step builds it from the columns. */
  rapier: RapierWorld | undefined;
  mirror = new Mirror();
  private changed = true;
  /** Each is made on demand. */
  private owners: Map<number, Owner> | undefined;
  private scenery: Scenery[] | undefined;
  private loads: JointLoads | undefined;

  constructor(private readonly models: Models) {
    super();
  }

  /** For a step. */
  open(meter: number): RapierWorld {
    this.changed = true;
    this.loads = undefined;
    if (this.rapier && this.mirror.meter === meter) return this.rapier;
    this.clear();
    const world = (this.rapier = new RapierWorld());
    world.parameters.lengthUnit = this.mirror.meter = meter;
    this.mirror.ground = createBody(world, BodyType.Static);
    return world;
  }

  noteAdded(body: Placed): void {
    this.scenery = undefined;
    body.colliders.forEach((collider, shape) => this.owners?.set(collider, { body, shape }));
  }

  /** After the step, whose events may still name its colliders. */
  noteRemoved(body: Placed): void {
    this.scenery = undefined;
    for (const collider of body.colliders) this.owners?.delete(collider);
  }

  /** `removed` are the bodies that have left the mirror in this step. */
  ownerOf(collider: number, removed: readonly Placed[] = []): Owner | undefined {
    if (!this.owners) {
      this.owners = new Map();
      for (const body of [...removed, ...this.mirror.bodies]) this.noteAdded(body);
    }
    return this.owners.get(collider);
  }

  jointLoads(): JointLoads | undefined {
    return (this.loads ??= this.rapier && new JointLoads(this.rapier));
  }

  save(): Uint8Array[] | undefined {
    if (!this.changed) return undefined;
    this.changed = false;
    return this.rapier ? [this.mirror.write(), this.rapier.save(this.listScenery())] : [];
  }

  load(bytes: Uint8Array): void {
    this.clear();
    this.changed = false;
    if (bytes.length === 0) return;
    const used = this.mirror.read(bytes);
    // Contacts with a level that has been edited since would name triangles that are gone.
    if (
      this.mirror.bodies.some(
        ({ shapes, dataDigest }) => dataDigest !== 0 && this.models.of(shapes).dataDigest !== dataDigest,
      )
    )
      return this.clear();
    this.rapier = RapierWorld.load(bytes.subarray(used));
    this.rapier.restoreScenery(this.listScenery());
  }

  override dispose(): void {
    this.clear();
    this.models.dispose();
  }

  private clear(): void {
    this.rapier?.free();
    this.rapier = this.owners = this.scenery = this.loads = undefined;
    this.mirror.sinceWoken = 0;
    this.mirror.bodies = [];
    this.mirror.joints = [];
  }

  private listScenery(): Scenery[] {
    const sceneryOf = ({ type, shapes, colliders }: Placed): Scenery[] => {
      const solids = this.models.of(shapes).solids.slice(0, colliders.length);
      return solids.flatMap((solid, i) =>
        isScenery(type, solid) ? { collider: colliders[i], shape: solid.raw } : [],
      );
    };
    return (this.scenery ??= this.mirror.bodies
      .filter(({ type }) => type === BodyType.Static)
      .flatMap(sceneryOf));
  }
}
