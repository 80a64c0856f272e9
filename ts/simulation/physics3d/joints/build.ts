// How a joint is put to Rapier. Its axes 0 to 2 are slides, and 3 to 5 are turns.
import { MathOps } from '../../math/math-ops.js';
import { rapier, rotation, vector, ZERO } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { JointType } from '../types.js';
import { type StoredJoint, X } from './table.js';

interface Layout {
  /** Bits of axes. */
  readonly locked: number;
  /** The axes of its spring and limits. */
  readonly free: readonly number[];
  readonly motor: readonly number[];
}

const SLIDES = [0, 1, 2];
const TURNS = [3, 4, 5];
const LAYOUTS: Record<JointType, Layout> = {
  distance: { locked: 0, free: [0], motor: [0] },
  revolute: { locked: 0b110_111, free: [3], motor: [3] },
  prismatic: { locked: 0b111_110, free: [0], motor: [0] },
  wheel: { locked: 0b101_110, free: [0], motor: [4] },
  weld: { locked: 0b000_111, free: TURNS, motor: [] },
  drag: { locked: 0, free: SLIDES, motor: [] },
  spherical: { locked: 0b000_111, free: TURNS, motor: TURNS },
};

const ENDLESS = 1e30;
/** Rapier limits a distance only from above, so a rod resists a push as a spring of this frequency. */
const ROD_HERTZ = 500;
/** A motor reaches its speed within a step, if it has the force. */
const MOTOR_GAIN = 1e6;

const finite = (value: number): number => MathOps.clamp(value, -ENDLESS, ENDLESS);

export function lockedAxesOf({ type, hertz }: StoredJoint): number {
  return type === 'weld' && hertz === 0 ? 0b111_111 : LAYOUTS[type].locked;
}

/** Rapier has one drive for each axis, so a spring and a motor together take two of its joints. */
export function handleCountOf({ type, maxForce }: StoredJoint): number {
  return maxForce > 0 && LAYOUTS[type].motor.length > 0 ? 2 : 1;
}

export function createJoint(
  { joints }: RapierWorld,
  joint: StoredJoint,
  bodyA: number,
  bodyB: number,
): number[] {
  const { JointData } = rapier;
  return [lockedAxesOf(joint), 0].slice(0, handleCountOf(joint)).map((locked) => {
    const data =
      joint.type === 'distance'
        ? JointData.rope(ENDLESS, ZERO, ZERO)
        : JointData.generic(ZERO, ZERO, X, locked);
    const raw = data.intoRaw();
    const handle = joints.createJoint(raw, bodyA, bodyB, true);
    raw.free();
    const [frameA, frameB] = joint.frames;
    joints.jointSetLocalFrame1(handle, vector(0, frameA.position), rotation(0, frameA.rotation));
    joints.jointSetLocalFrame2(handle, vector(0, frameB.position), rotation(0, frameB.rotation));
    joints.jointSetContactsEnabled(handle, joint.collide);
    return handle;
  });
}

export function tuneJoint(
  { joints }: RapierWorld,
  joint: StoredJoint,
  [main, motor]: readonly number[],
): void {
  const { type, rest, lower, upper, maxForce, motorSpeed } = joint;
  const isRod = type === 'distance' && joint.hertz === 0 && maxForce === 0 && upper === Infinity;
  const omega = 2 * MathOps.PI * (isRod ? ROD_HERTZ : joint.hertz);
  const drive = (
    handle: number,
    axis: number,
    to: number,
    speed: number,
    stiffness: number,
    damping: number,
    most: number,
  ): void => {
    joints.jointConfigureMotorModel(handle, axis, rapier.MotorModel.AccelerationBased as number);
    joints.jointConfigureMotor(handle, axis, to, speed, stiffness, damping);
    joints.jointSetMotorMaxForce(handle, axis, finite(most));
  };
  if (type === 'drag') joints.jointSetAnchor1(main, vector(0, joint.target));
  const { free, motor: driven } = LAYOUTS[type];
  for (const axis of free) {
    const most = type === 'drag' ? maxForce : ENDLESS;
    if (omega > 0)
      drive(main, axis, free.length > 1 ? 0 : rest, 0, omega * omega, 2 * joint.dampingRatio * omega, most);
    if (type === 'distance') joints.jointSetLimits(main, axis, 0, isRod ? rest : finite(upper));
    else if (lower > -Infinity || upper < Infinity)
      joints.jointSetLimits(main, axis, finite(lower), finite(upper));
  }
  // A spherical joint's motor turns it about its axis, and brakes the other two.
  if (handleCountOf(joint) > 1)
    driven.forEach((axis, i) => drive(motor, axis, 0, i === 0 ? motorSpeed : 0, 0, MOTOR_GAIN, maxForce));
}

/** Rapier cannot take a limit or a spring off a joint, so one for which this changes is made anew. */
export function featuresOf(joint: StoredJoint): number {
  const isLimited = joint.lower > -Infinity || joint.upper < Infinity;
  return Number(joint.hertz > 0) + 2 * Number(isLimited) + 4 * handleCountOf(joint);
}
