// What a joint did in the last step. Rapier's JavaScript does not say, so this reads its serialised joints.
import { RetickError } from '../../../../bindings/errors.js';
import { Vector3 } from '../../math/vector3.js';
import type { Pose } from '../columns.js';
import { answer, answerAt } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import { lockedAxesOf } from './build.js';
import type { StoredJoint } from './table.js';

/** The size of a joint in the pinned version, and offsets in it. */
const JOINT_BYTES = 410;
const [LIMIT_IMPULSES, MOTOR_IMPULSES, SOFTNESS, LOCK_IMPULSES, HANDLE] = [92, 176, 324, 353, 377];
const [LIMIT_BYTES, MOTOR_BYTES] = [12, 28];
/** Every joint has this frequency there, which shows where they begin. */
const DEFAULT_SOFTNESS = 1e6;
/** The order in which Rapier solves the locked axes. */
const SOLVING_ORDER = [3, 4, 5, 0, 1, 2];

export interface Load {
  readonly force: Vector3;
  /** About the anchor. */
  readonly torque: Vector3;
}

/** A direction in which a joint pushes: the force, and its torque on each body. */
type Row = readonly [force: Vector3, onA: Vector3, onB: Vector3];

interface Side {
  readonly center: Vector3;
  readonly inverseMass: number;
  /** xx, xy, xz, yy, yz and zz. */
  readonly inverseInertia: Float32Array;
}

function sideOf({ bodies }: RapierWorld, handle: number): Side {
  bodies.rbWorldCom(handle, answer);
  const center = answerAt(0, new Vector3());
  const moves = bodies.rbIsDynamic(handle);
  bodies.rbEffectiveWorldInvInertia(handle, answer);
  return {
    center,
    inverseMass: moves ? bodies.rbInvMass(handle) : 0,
    inverseInertia: moves ? answer.slice(0, 6) : new Float32Array(6),
  };
}

function coupling(sides: readonly Side[], one: Row, other: Row): number {
  return sides.reduce((sum, { inverseMass, inverseInertia: [xx, xy, xz, yy, yz, zz] }, side) => {
    const { x, y, z } = other[1 + side];
    const spin = { x: xx * x + xy * y + xz * z, y: xy * x + yy * y + yz * z, z: xz * x + yz * y + zz * z };
    return sum + inverseMass * one[0].dot(other[0]) + one[1 + side].dot(spin);
  }, 0);
}

/** A distance joint has one direction, from end to end. */
function rowOf(joint: StoredJoint, [endA, endB]: readonly Pose[], sides: readonly Side[], axis: number): Row {
  const direction =
    joint.type === 'distance'
      ? endB.position.clone().sub(endA.position).normalize()
      : new Vector3(Number(axis % 3 === 0), Number(axis % 3 === 1), Number(axis % 3 === 2)).rotate(
          endA.rotation,
        );
  if (axis >= 3) return [new Vector3(), direction, direction.clone()];
  const [onA, onB] = sides.map(({ center }) => endB.position.clone().sub(center).cross(direction));
  return [direction, onA, onB];
}

/** Valid until the next step. */
export class JointLoads {
  private readonly view: DataView;
  private readonly places = new Map<number, number>();

  constructor(private readonly world: RapierWorld) {
    const bytes = world.saveJoints();
    const view = (this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    const offsets = Array.from({ length: world.joints.len() }, (_, i) => i * JOINT_BYTES);
    let first = 0;
    while (
      !offsets.every((offset) => view.getFloat32(first + offset + SOFTNESS, true) === DEFAULT_SOFTNESS)
    ) {
      if (++first + offsets.length * JOINT_BYTES > bytes.length)
        throw new RetickError('StateDamaged', "Rapier's joints cannot be read.");
    }
    for (const offset of offsets)
      this.places.set(view.getFloat64(first + offset + HANDLE, true), first + offset);
  }

  /** On `b`. Rapier's impulses are along rows that it has made independent of the locked ones before them. */
  of(joint: StoredJoint, ends: readonly Pose[], handles: readonly number[]): Load {
    const { world } = this;
    const sides = [world.joints.jointBodyHandle1(handles[0]), world.joints.jointBodyHandle2(handles[0])].map(
      (body) => sideOf(world, body),
    );
    const [force, turning] = [new Vector3(), new Vector3()];
    const perSecond = world.parameters.numSolverIterations / world.parameters.dt;
    const add = (row: Row, handle: number, offset: number, scale = 1): void => {
      const impulse = this.view.getFloat32((this.places.get(handle) ?? 0) + offset, true);
      force.addScaled(row[0], -impulse * perSecond * scale);
      turning.addScaled(row[2], -impulse * perSecond * scale);
    };
    const locked: Row[] = [];
    const independent = (axis: number): Row => {
      const row = rowOf(joint, ends, sides, axis);
      for (const earlier of locked) {
        const share = coupling(sides, row, earlier) / coupling(sides, earlier, earlier);
        if (Number.isFinite(share)) row.forEach((part, i) => part.addScaled(earlier[i], -share));
      }
      return row;
    };
    const isLocked = (axis: number): boolean => (lockedAxesOf(joint) & (1 << axis)) !== 0;
    for (const axis of SOLVING_ORDER.filter(isLocked)) {
      const row = independent(axis);
      locked.push(row);
      // It measures a locked turn by a quaternion, which moves half as fast.
      add(row, handles[0], LOCK_IMPULSES + 4 * axis, axis >= 3 ? 0.5 : 1);
    }
    for (const axis of SOLVING_ORDER.filter((each) => !isLocked(each))) {
      add(independent(axis), handles[0], LIMIT_IMPULSES + LIMIT_BYTES * axis);
      for (const handle of handles)
        add(rowOf(joint, ends, sides, axis), handle, MOTOR_IMPULSES + MOTOR_BYTES * axis);
    }
    return { force, torque: turning.sub(ends[1].position.clone().sub(sides[1].center).cross(force)) };
  }
}
