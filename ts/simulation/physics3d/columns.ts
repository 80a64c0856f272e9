import { RetickError } from '../../../bindings/errors.js';
import type { EntityStore } from '../../../bindings/world/entity-store.js';
import { CoreFilter } from '../../../bindings/world/filter.js';
import { CoreTable } from '../../../bindings/world/table.js';
import { Quaternion } from '../math/quaternion.js';
import { Vector3, type Vector3Like } from '../math/vector3.js';
import { flatFieldsOf } from '../world/fields.js';
import type { World } from '../world/world.js';

export const BodyType = { Static: 0, Kinematic: 1, Dynamic: 2 } as const;

/** The places of the components that `physics3d` puts first in a schema. */
export const Part = { Transform: 0, Body: 1, Character: 2, Refs: 3 } as const;

/** Where each vector begins among a body's `numbers`. */
export const At = {
  Position: 0,
  Rotation: 3,
  Velocity: 7,
  Spin: 10,
  Damping: 13,
  GravityScale: 15,
  End: 16,
} as const;

export class Pose {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();

  toWorld(point: Vector3): Vector3 {
    return point.rotate(this.rotation).add(this.position);
  }

  /** Of something that has a pose on this. */
  compose(local: Pose, out = new Pose()): Pose {
    this.toWorld(out.position.copy(local.position));
    out.rotation.copy(this.rotation).multiply(local.rotation);
    return out;
  }

  toLocal(point: Vector3): Vector3 {
    return point.sub(this.position).rotate(this.rotation.clone().invert());
  }
}

/** A record's columns, in the order of the schema. The engine's come before any that a game adds. */
export function openRecord<Columns extends unknown[]>(world: World, name: string): Columns {
  const record = world.core.records.findIndex((each) => each.name === name);
  return flatFieldsOf(world, record).fields.map(({ column }) => column) as Columns;
}

export function openRows(world: World, name: string): CoreTable {
  const record = world.core.records.findIndex((each) => each.name === name);
  return new CoreTable(world.core, record);
}

export function isFinitePoint(point: Vector3Like | undefined): point is Vector3Like {
  return Number.isFinite(point?.x) && Number.isFinite(point?.y) && Number.isFinite(point?.z);
}

export function badBody(entity: number, problem: string): RetickError {
  return new RetickError('BadBody', `Physics cannot use entity ${entity}: ${problem}.`);
}

type Floats = Float32Array;
type Flags = Uint8Array;

/** The columns of the bodies. */
export class BodyColumns {
  readonly store: EntityStore;
  /** By `At`. */
  readonly numbers: readonly Floats[];
  readonly type: Flags;
  readonly shapes: Uint32Array;
  readonly fixedRotation: Flags;
  readonly bullet: Flags;
  readonly canSleep: Flags;
  readonly woken: Flags;
  /** For each body, the force and the torque of the next step. */
  readonly load: Floats;
  private readonly names: readonly string[];
  private readonly bodies: CoreFilter;
  private readonly characters: CoreFilter;
  private readonly lacking: readonly (readonly [number, CoreFilter])[];
  private readonly former: CoreFilter;

  constructor(world: World) {
    const { core, schema } = world;
    this.store = world.store;
    const [type, shapes, ...body] = openRecord<[Flags, Uint32Array, ...unknown[]]>(world, 'RigidBody');
    const count = At.End - At.Velocity;
    const pose = openRecord<Floats[]>(world, 'Transform3d').slice(0, At.Velocity);
    this.numbers = [...pose, ...(body.slice(0, count) as Floats[])];
    [this.type, this.shapes] = [type, shapes];
    [this.fixedRotation, this.bullet, this.canSleep] = body.slice(count) as Flags[];
    [this.woken, this.load] = openRecord<[Flags, Floats]>(world, 'PhysicsRefs');
    const [transformNames, bodyNames] = [Part.Transform, Part.Body].map((part) => {
      const { name, fields } = schema.components[part];
      return fields.map((field) => `${name}.${field.name}`);
    });
    this.names = [...transformNames.slice(0, At.Velocity), ...bodyNames.slice(2)];
    for (const part of Object.values(Part)) this.store.lend(part, true);
    this.bodies = new CoreFilter(core, [Part.Body], []);
    this.characters = new CoreFilter(core, [Part.Body, Part.Character], []);
    this.lacking = [Part.Transform, Part.Refs].map((part) => [
      part,
      new CoreFilter(core, [Part.Body], [part]),
    ]);
    this.former = new CoreFilter(core, [Part.Refs], [Part.Body]);
  }

  /** Ascending, and valid until the next call. */
  listBodies(): Int32Array {
    return this.bodies.list();
  }

  listCharacters(): Int32Array {
    return this.characters.list();
  }

  isBody(entity: number): boolean {
    return this.store.hasComponent(entity, Part.Body);
  }

  expectBody(entity: number): void {
    if (this.isBody(entity)) return;
    throw this.store.isAlive(entity)
      ? new RetickError('MissingComponent', `Entity ${entity} has no RigidBody.`)
      : new RetickError('NoSuchEntity', `Physics was given entity ${entity}, which is not alive.`);
  }

  expectFinite(row: number): void {
    const at = this.numbers.findIndex((column) => !Number.isFinite(column[row]));
    if (at >= 0) throw badBody(row, `${this.names[at]} is not finite`);
  }

  /** Gives each body the components that go with one, and takes `PhysicsRefs` from what is a body no more. */
  complete(): void {
    for (const [part, rows] of this.lacking) if (rows.length > 0) this.store.addComponentToAll(rows, part);
    if (this.former.length > 0) this.store.removeComponentFromAll(this.former, Part.Refs);
  }

  read(at: number, row: number, out: Vector3): Vector3 {
    return out.read(this.numbers[at], this.numbers[at + 1], this.numbers[at + 2], row);
  }

  /** Zero for a static body, whatever its columns hold. */
  velocityOf(row: number): Vector3 {
    return this.type[row] === BodyType.Static ? new Vector3() : this.read(At.Velocity, row, new Vector3());
  }

  write(at: number, row: number, value: Vector3): void {
    value.write(this.numbers[at], this.numbers[at + 1], this.numbers[at + 2], row);
  }

  /** A rotation of any length will do. */
  poseOf(row: number, out = new Pose()): Pose {
    const [, , , x, y, z, w] = this.numbers;
    this.read(At.Position, row, out.position);
    out.rotation.read(x, y, z, w, row).normalize();
    return out;
  }
}
