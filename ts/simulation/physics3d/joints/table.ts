import { RetickError } from '../../../../bindings/errors.js';
import { checkKeys } from '../../../../bindings/physics/checks.js';
import type { CoreTable } from '../../../../bindings/world/table.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import { MathOps } from '../../math/math-ops.js';
import { Quaternion } from '../../math/quaternion.js';
import { Vector3 } from '../../math/vector3.js';
import type { EntityColumn } from '../../world/entity-column.js';
import type { World } from '../../world/world.js';
import { type BodyColumns, isFinitePoint, openRecord, openRows, Pose } from '../columns.js';
import { FARTHEST } from '../limits.js';
import type { JointOptions, JointSettings, JointType, Point } from '../types.js';

/** Stored states hold a type's place here, so only append. */
const TYPES: readonly JointType[] = [
  'distance',
  'revolute',
  'prismatic',
  'wheel',
  'weld',
  'drag',
  'spherical',
];
const NUMBERS = [
  'rest',
  'hertz',
  'dampingRatio',
  'lower',
  'upper',
  'motorSpeed',
  'maxForce',
  'breakForce',
  'breakTorque',
] as const;
const SETTING_KEYS = Object.fromEntries(
  [...NUMBERS, 'target'].map((name) => [name, true]),
) as KeysOf<JointSettings>;
const OPTION_KEYS: KeysOf<JointOptions> = {
  ...SETTING_KEYS,
  type: true,
  a: true,
  b: true,
  anchor: true,
  anchorA: true,
  axis: true,
  axle: true,
  collide: true,
};
const [COLLIDES, TO_WORLD] = [1, 2];
const [FRAME_FLOATS, SETTING_FLOATS] = [14, 12];

export const X: Point = { x: 1, y: 0, z: 0 };
export const Y: Point = { x: 0, y: 1, z: 0 };

export type Tuning = Required<JointSettings>;

export interface StoredJoint extends Tuning {
  readonly id: number;
  readonly type: JointType;
  /** -1 for the world. */
  readonly a: number;
  readonly b: number;
  readonly collide: boolean;
  /** On each body. Its x is the axis, and its y a wheel's axle. */
  readonly frames: readonly [Pose, Pose];
}

function refuse(problem: string): never {
  throw new RetickError('BadJoint', `Cannot use the joint: ${problem}.`);
}

function pointOf(name: string, point: Point): Vector3 {
  if (isFinitePoint(point) && new Vector3().copy(point).length() <= 2 * FARTHEST)
    return new Vector3().copy(point);
  return refuse(`its ${name} needs an x, a y and a z within 1,000,000 of 0`);
}

function rotationOf({ type, axis = type === 'wheel' ? Y : X, axle = X }: JointOptions): Quaternion {
  const along = pointOf('axis', axis).normalize();
  if (along.lengthSquared() === 0) refuse('its axis has no length');
  const rotation = new Quaternion().setFromDirections(X, along);
  if (type !== 'wheel') return rotation;
  const { y, z } = pointOf('axle', axle).normalize().rotate(rotation.clone().invert());
  if (y * y + z * z < 0.01) refuse("a wheel's axle must lie across its axis");
  return rotation.multiply(new Quaternion().setFromAxisAngle(X, MathOps.atan2(z, y)));
}

function tuned(type: JointType, before: Tuning, given: JointSettings): Tuning {
  const tuning = { ...before, target: pointOf('target', given.target ?? before.target) };
  for (const name of NUMBERS) {
    const value = (tuning[name] = given[name] ?? before[name]);
    const isBound = name === 'lower' || name === 'upper' || name.startsWith('break') || name === 'maxForce';
    const isSigned = name === 'lower' || name === 'upper' || name === 'rest' || name === 'motorSpeed';
    if (
      typeof value !== 'number' ||
      !(Math.abs(value) <= (isBound ? Infinity : FARTHEST)) ||
      (value < 0 && !isSigned)
    )
      refuse(`its ${name} cannot be ${String(value)}`);
  }
  const { lower, upper, rest, maxForce } = tuning;
  if (lower > upper || lower === Infinity || upper === -Infinity)
    refuse('its lower limit is above its upper');
  if (type === 'distance' && lower > 0) refuse('in three dimensions a distance joint has no lower limit');
  if (type === 'distance' && (rest < 0 || upper < 0)) refuse('a length cannot be below 0');
  const isLimited = lower > -Infinity || upper < Infinity;
  if (
    (type === 'revolute' || type === 'spherical') &&
    isLimited &&
    !(lower >= -Math.fround(MathOps.PI) && upper <= Math.fround(MathOps.PI))
  )
    refuse('an angle takes both limits, from -π to π, or neither');
  if ((type === 'weld' || type === 'drag') && isLimited) refuse(`a ${type} joint has no limits`);
  if (type === 'weld' && maxForce > 0) refuse('a weld joint has no motor');
  return tuning;
}

/** `PhysicsJoints`, in the order of the ids. The step gives Rapier what has changed here. */
export class JointTable {
  readonly rows: CoreTable;
  readonly ids: Uint32Array;
  /** Rises with each change of the settings. */
  readonly revisions: Uint32Array;
  private readonly columns: [
    a: EntityColumn,
    b: EntityColumn,
    type: Uint8Array,
    flags: Uint8Array,
    frames: Float32Array,
    settings: Float32Array,
  ];
  private readonly lastId: Uint32Array;

  constructor(
    world: World,
    private readonly bodies: BodyColumns,
  ) {
    this.rows = openRows(world, 'PhysicsJoints');
    [this.ids, this.revisions, ...this.columns] = openRecord<
      [Uint32Array, Uint32Array, ...JointTable['columns']]
    >(world, 'PhysicsJoints');
    [this.lastId] = openRecord<Uint32Array[]>(world, 'PhysicsLedger');
  }

  add(options: JointOptions): number {
    checkKeys('A joint', options, OPTION_KEYS);
    const { type, a = -1, b } = options;
    if (!TYPES.includes(type)) refuse(`its type must be one of ${TYPES.join(', ')}`);
    for (const body of a === -1 ? [b] : [a, b]) this.bodies.expectBody(body);
    if (a === b) refuse('it joins a body to itself');
    if (type === 'drag' && a !== -1) refuse('a drag joint has no a');
    const [poseA, poseB] = [this.poseOf(a), this.poseOf(b)];
    const anchor = pointOf('anchor', options.anchor ?? poseB.position);
    const anchorA = pointOf(
      'anchorA',
      options.anchorA ?? (type === 'distance' && a !== -1 ? poseA.position : anchor),
    );
    const rotation = rotationOf(options);
    const defaults: Tuning = {
      rest: type === 'distance' ? anchor.distanceTo(anchorA) : 0,
      hertz: type === 'wheel' || type === 'drag' ? 5 : 0,
      dampingRatio: 0.7,
      lower: -Infinity,
      upper: Infinity,
      motorSpeed: 0,
      maxForce: type === 'drag' ? Infinity : 0,
      breakForce: Infinity,
      breakTorque: Infinity,
      target: anchor,
    };
    const tuning = tuned(type, defaults, options);

    const [as, bs, types, flags, frames] = this.columns;
    const row = this.rows.length;
    this.rows.insert(row);
    as.set(row, a);
    bs.set(row, b);
    types[row] = TYPES.indexOf(type);
    flags[row] = (options.collide ? COLLIDES : 0) | (a === -1 ? TO_WORLD : 0);
    const local = (pose: Pose, point: Vector3): number[] => {
      const [at, turn] = [pose.toLocal(point.clone()), pose.rotation.clone().invert().multiply(rotation)];
      return [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
    };
    frames.set([...local(poseA, anchorA), ...local(poseB, anchor)], FRAME_FLOATS * row);
    this.store(row, tuning);
    return (this.ids[row] = ++this.lastId[0]);
  }

  set(id: number, settings: JointSettings): void {
    checkKeys("A joint's settings", settings, SETTING_KEYS);
    const row = this.rowOf(id);
    if (row < 0) refuse(`there is no joint ${id}`);
    const joint = this.read(row);
    if (this.store(row, tuned(joint.type, joint, settings))) this.revisions[row]++;
  }

  remove(id: number): boolean {
    const row = this.rowOf(id);
    if (row >= 0) this.rows.remove(row, 1);
    return row >= 0;
  }

  listIds(): number[] {
    return [...this.ids.subarray(0, this.rows.length)].filter((_, row) => this.hasBodies(row));
  }

  /** -1 if it has gone, or either body has. */
  rowOf(id: number): number {
    const row = this.ids.subarray(0, this.rows.length).indexOf(id);
    return row >= 0 && this.hasBodies(row) ? row : -1;
  }

  hasBodies(row: number): boolean {
    const [as, bs, , flags] = this.columns;
    return (
      this.bodies.isBody(bs.get(row)) && ((flags[row] & TO_WORLD) !== 0 || this.bodies.isBody(as.get(row)))
    );
  }

  canBreak(row: number): boolean {
    const [, , , , , settings] = this.columns;
    const at = SETTING_FLOATS * row + NUMBERS.indexOf('breakForce');
    return settings[at] < Infinity || settings[at + 1] < Infinity;
  }

  read(row: number): StoredJoint {
    const [as, bs, types, flags, frames, settings] = this.columns;
    const frameAt = (at: number): Pose => {
      const pose = new Pose();
      pose.position.set(frames[at], frames[at + 1], frames[at + 2]);
      pose.rotation.set(frames[at + 3], frames[at + 4], frames[at + 5], frames[at + 6]).normalize();
      return pose;
    };
    const [rest, hertz, dampingRatio, lower, upper, motorSpeed, maxForce, breakForce, breakTorque, x, y, z] =
      settings.subarray(SETTING_FLOATS * row);
    return {
      ...{ rest, hertz, dampingRatio, lower, upper, motorSpeed, maxForce, breakForce, breakTorque },
      target: new Vector3(x, y, z),
      id: this.ids[row],
      type: TYPES[types[row]] ?? refuse('its stored type is damaged'),
      a: as.get(row),
      b: bs.get(row),
      collide: (flags[row] & COLLIDES) !== 0,
      frames: [frameAt(FRAME_FLOATS * row), frameAt(FRAME_FLOATS * (row + 0.5))],
    };
  }

  /** Its two frames, in the world. */
  endsOf({ a, b, frames }: StoredJoint): Pose[] {
    return [a, b].map((body, side) => this.poseOf(body).compose(frames[side]));
  }

  private poseOf(body: number): Pose {
    if (body < 0) return new Pose();
    this.bodies.expectFinite(body);
    return this.bodies.poseOf(body);
  }

  /** Gives whether anything has changed, since a change wakes the bodies. */
  private store(row: number, tuning: Tuning): boolean {
    const [, , , , , settings] = this.columns;
    const { x, y, z } = tuning.target;
    const values = [...NUMBERS.map((name) => tuning[name]), x, y, z];
    const changes = values.some((value, i) => Math.fround(value) !== settings[SETTING_FLOATS * row + i]);
    settings.set(values, SETTING_FLOATS * row);
    return changes;
  }
}
