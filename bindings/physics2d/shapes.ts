import type { KeysOf } from '../../schema/known-keys.js';
import { formatCount } from '../../schema/limits.js';
import type { TableSchema } from '../../schema/model.js';
import {
  type Pointer,
  RT_MAX_BODY_SHAPES,
  rt_pose2d,
  rt_shape_form,
  rt_shape2d,
  rt_vec2,
} from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import { RetickError } from '../errors.js';
import { nameIn } from '../memory.js';
import { checkKeys, layerBits } from '../physics/checks.js';
import type { PhysicsLink } from './link.js';
import type { Point, Shape } from './types.js';

const SHAPE_KEYS: KeysOf<Shape> = {
  form: true,
  points: true,
  radius: true,
  x: true,
  y: true,
  rotation: true,
  density: true,
  friction: true,
  restitution: true,
  surfaceSpeed: true,
  layer: true,
  mask: true,
  sensor: true,
  oneWay: true,
};

const POSITION = rt_shape2d.pose + rt_pose2d.position;

function refuse(problem: string): never {
  throw new RetickError('BadShape', problem);
}

/** Shapes as `rt_shape2d`s. */
export class CoreShapes {
  private readonly list: Pointer<'rt_shape2d'>;
  private readonly points: number;
  private readonly maxPoints: number;

  constructor(private readonly link: PhysicsLink) {
    const { core } = link;
    this.maxPoints = Math.ceil((core.schema.tables as TableSchema[])[0].reserve / 2);
    this.list = core.allocScratch(RT_MAX_BODY_SHAPES * rt_shape2d.sizeof);
    this.points = core.allocScratch(this.maxPoints * rt_vec2.sizeof);
  }

  /** For a query. It lasts until the next shape is written. */
  stage(shape: Shape): Pointer<'rt_shape2d'> {
    this.write(this.list, shape, 0);
    return this.list;
  }

  set(entity: number, shapes: readonly Shape[]): void {
    if (!Array.isArray(shapes)) refuse('RigidBody.shapes takes a list, such as [Shape.circle(1)].');
    const count = Math.min(shapes.length, RT_MAX_BODY_SHAPES);
    for (let i = 0, used = 0; i < count; i++)
      used = this.write(this.list + i * rt_shape2d.sizeof, shapes[i] as Shape, used);
    const { link } = this;
    link.check(
      link.native.rt_physics_set_shapes(link.physics, asRow(entity), this.list, shapes.length),
      'Cannot set the shapes',
    );
  }

  get(entity: number): Required<Shape>[] {
    const { native, physics } = this.link;
    const shapes: Required<Shape>[] = [];
    for (let at; (at = native.rt_physics_shape(physics, asRow(entity), shapes.length)) !== 0;)
      shapes.push(this.read(at));
    return shapes;
  }

  /** Gives how many points are in use after it. */
  private write(at: number, shape: Shape, pointsUsed: number): number {
    const { link } = this;
    if (!Array.isArray(shape?.points))
      refuse('A shape has a list of points. Make one with Shape.box, Shape.circle or the like.');
    checkKeys('A shape', shape, SHAPE_KEYS);
    const { points, form = 'convex', layer, mask, oneWay = false } = shape;
    if (pointsUsed + points.length > this.maxPoints)
      refuse(
        `These shapes have over ${formatCount(this.maxPoints)} points. Raise the $reserve of PhysicsShapes.`,
      );
    if (!Object.hasOwn(rt_shape_form, form))
      refuse(`A shape's form is convex, chain or loop, not ${String(form)}.`);
    const first = this.points + pointsUsed * rt_vec2.sizeof;
    for (let i = 0; i < points.length; i++) link.writePoint(first + i * rt_vec2.sizeof, points[i] as Point);

    link.native.rt_shape2d_init(at, first, points.length, shape.radius ?? 0);
    link.writeFloat(at + POSITION + rt_vec2.x_f32, shape.x);
    link.writeFloat(at + POSITION + rt_vec2.y_f32, shape.y);
    link.writeFloat(at + rt_shape2d.pose + rt_pose2d.rotation_f32, shape.rotation);
    link.writeFloat(at + rt_shape2d.density_f32, shape.density);
    link.writeFloat(at + rt_shape2d.friction_f32, shape.friction);
    link.writeFloat(at + rt_shape2d.restitution_f32, shape.restitution);
    link.writeFloat(at + rt_shape2d.surface_speed_f32, shape.surfaceSpeed);
    const { words } = link;
    words[(at + rt_shape2d.form_u32) >> 2] = rt_shape_form[form];
    if (layer !== undefined) words[(at + rt_shape2d.layer_u32) >> 2] = layerBits('layer', layer);
    if (mask !== undefined) words[(at + rt_shape2d.mask_u32) >> 2] = layerBits('mask', mask);
    words[(at + rt_shape2d.sensor_u32) >> 2] = shape.sensor ? 1 : 0;
    words[(at + rt_shape2d.one_way_u32) >> 2] = oneWay ? 1 : 0;
    if (typeof oneWay === 'object') link.writePoint(at + rt_shape2d.up, oneWay);
    return pointsUsed + points.length;
  }

  private read(at: number): Required<Shape> {
    const { link } = this;
    const word = (offset: number): number => link.words[(at + offset) >> 2] >>> 0;
    const float = (offset: number): number => link.floats[(at + offset) >> 2];
    const up = link.readPoint(at + rt_shape2d.up);
    const oneWay = word(rt_shape2d.one_way_u32) !== 0;
    return {
      form: nameIn(rt_shape_form, word(rt_shape2d.form_u32)),
      points: Array.from({ length: word(rt_shape2d.point_count_u32) }, (_, i) =>
        link.readPoint(word(rt_shape2d.points_ptr) + i * rt_vec2.sizeof),
      ),
      radius: float(rt_shape2d.radius_f32),
      ...link.readPoint(at + POSITION),
      rotation: float(rt_shape2d.pose + rt_pose2d.rotation_f32),
      density: float(rt_shape2d.density_f32),
      friction: float(rt_shape2d.friction_f32),
      restitution: float(rt_shape2d.restitution_f32),
      surfaceSpeed: float(rt_shape2d.surface_speed_f32),
      layer: word(rt_shape2d.layer_u32),
      mask: word(rt_shape2d.mask_u32),
      sensor: word(rt_shape2d.sensor_u32) !== 0,
      oneWay: oneWay && (up.x !== 0 || up.y !== 0) ? up : oneWay,
    };
  }
}
