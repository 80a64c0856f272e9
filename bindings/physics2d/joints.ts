import type { KeysOf } from '../../schema/known-keys.js';
import {
  type Pointer,
  rt_joint_report,
  rt_joint_settings,
  rt_joint_type,
  rt_joint2d,
  rt_vec2,
} from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import { RetickError } from '../errors.js';
import type { WorldStatus } from '../world/status.js';
import { checkKeys } from '../physics/checks.js';
import type { PhysicsLink, Writable } from './link.js';
import { Pool } from './pool.js';
import type { Joint, JointOptions, JointSettings, JointType } from './types.js';

const TYPES = Object.keys(rt_joint_type) as JointType[];

const NUMBER_OFFSETS = {
  rest: rt_joint_settings.rest_f32,
  hertz: rt_joint_settings.hertz_f32,
  dampingRatio: rt_joint_settings.damping_ratio_f32,
  lower: rt_joint_settings.lower_f32,
  upper: rt_joint_settings.upper_f32,
  motorSpeed: rt_joint_settings.motor_speed_f32,
  maxForce: rt_joint_settings.max_force_f32,
  breakForce: rt_joint_settings.break_force_f32,
  breakTorque: rt_joint_settings.break_torque_f32,
} as const;
const NUMBERS = Object.keys(NUMBER_OFFSETS) as (keyof typeof NUMBER_OFFSETS)[];
const SETTING_KEYS: KeysOf<JointSettings> = { ...NUMBER_OFFSETS, target: true };
const OPTION_KEYS: KeysOf<JointOptions> = {
  ...SETTING_KEYS,
  type: true,
  a: true,
  b: true,
  anchor: true,
  anchorA: true,
  axis: true,
  collide: true,
};

/** Not -1, which is the fixed world: a reference to an entity that has gone must not pass for that. */
const NO_ROW = -2;

function emptyJoint(): Writable<Joint> {
  const points = ['anchor', 'anchorA', 'axis', 'target', 'force'].map((name) => [name, { x: 0, y: 0 }]);
  const numbers = [...NUMBERS, 'a', 'b', 'position', 'torque'].map((name) => [name, 0]);
  return Object.fromEntries([['type', 'weld'], ['collide', false], ...points, ...numbers]) as Writable<Joint>;
}

export class CoreJoints {
  private readonly report: Pointer<'rt_joint_report'>;
  private readonly joint: Pointer<'rt_joint2d'>;
  private readonly anchors: number;
  private readonly joints: Pool<Writable<Joint>>;
  private readonly positionX: ArrayLike<number>;
  private readonly positionY: ArrayLike<number>;

  constructor(
    private readonly link: PhysicsLink,
    world: WorldStatus,
  ) {
    const { core } = link;
    this.report = core.allocScratch(rt_joint_report.sizeof);
    this.joint = this.report + rt_joint_report.joint;
    this.anchors = core.allocScratch(2 * rt_vec2.sizeof);
    this.joints = new Pool(world, emptyJoint);
    this.positionX = core.column(0, 0);
    this.positionY = core.column(0, 1);
  }

  add(options: JointOptions): number {
    checkKeys('A joint', options, OPTION_KEYS);
    const { link, joint } = this;
    const { type, a, b, axis, anchor = { x: this.positionX[b], y: this.positionY[b] } } = options;
    if (!TYPES.includes(type))
      throw new RetickError('BadJoint', `A joint's type is one of ${TYPES.join(', ')}, not ${String(type)}.`);
    const spans = type === 'distance' && a !== undefined;
    const anchorA = options.anchorA ?? (spans ? { x: this.positionX[a], y: this.positionY[a] } : anchor);
    link.native.rt_joint2d_init(
      joint,
      rt_joint_type[type],
      link.writePoint(this.anchors, anchorA),
      link.writePoint(this.anchors + rt_vec2.sizeof, anchor),
    );
    link.words[(joint + rt_joint2d.a_i32) >> 2] = a === undefined ? -1 : asRow(a) < 0 ? NO_ROW : a;
    link.words[(joint + rt_joint2d.b_i32) >> 2] = asRow(b);
    link.words[(joint + rt_joint2d.collide_u32) >> 2] = options.collide ? 1 : 0;
    if (axis !== undefined) link.writePoint(joint + rt_joint2d.axis, axis);
    this.writeSettings(options);
    return link.checked(link.native.rt_physics_add_joint(link.physics, joint), 'Cannot add the joint');
  }

  set(id: number, settings: JointSettings): void {
    checkKeys("A joint's settings", settings, SETTING_KEYS);
    const { link } = this;
    link.native.rt_physics_joint(link.physics, asRow(id), this.report);
    link.check(
      link.native.rt_physics_set_joint(link.physics, asRow(id), this.writeSettings(settings)),
      'Cannot set the joint',
    );
  }

  remove(id: number): boolean {
    return this.link.native.rt_physics_remove_joint(this.link.physics, asRow(id)) !== 0;
  }

  ids(): number[] {
    const { native, physics } = this.link;
    const ids: number[] = [];
    for (let id = 0; (id = native.rt_physics_next_joint(physics, id)) !== 0;) ids.push(id);
    return ids;
  }

  get(id: number): Joint | undefined {
    const { link, report, joint: at } = this;
    if (link.native.rt_physics_joint(link.physics, asRow(id), report) === 0) return undefined;
    const { words, floats } = link;
    const joint = this.joints.take();
    joint.type = TYPES[words[(at + rt_joint2d.type_u32) >> 2]];
    joint.a = words[(at + rt_joint2d.a_i32) >> 2];
    joint.b = words[(at + rt_joint2d.b_i32) >> 2];
    joint.collide = words[(at + rt_joint2d.collide_u32) >> 2] !== 0;
    link.readPoint(at + rt_joint2d.anchor_a, joint.anchorA);
    link.readPoint(at + rt_joint2d.anchor_b, joint.anchor);
    link.readPoint(at + rt_joint2d.axis, joint.axis);
    link.readPoint(at + rt_joint2d.settings + rt_joint_settings.target, joint.target);
    for (const name of NUMBERS) joint[name] = floats[(at + rt_joint2d.settings + NUMBER_OFFSETS[name]) >> 2];
    joint.position = floats[(report + rt_joint_report.position_f32) >> 2];
    link.readPoint(report + rt_joint_report.force, joint.force);
    joint.torque = floats[(report + rt_joint_report.torque_f32) >> 2];
    return joint;
  }

  private writeSettings(settings: JointSettings): Pointer<'rt_joint_settings'> {
    const at = this.joint + rt_joint2d.settings;
    for (const name of NUMBERS) this.link.writeFloat(at + NUMBER_OFFSETS[name], settings[name]);
    if (settings.target !== undefined) this.link.writePoint(at + rt_joint_settings.target, settings.target);
    return at;
  }
}
