import { RetickError } from '../../../../bindings/errors.js';
import { checkKeys, layerBits } from '../../../../bindings/physics/checks.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import { formatCount } from '../../../../schema/limits.js';
import { Quaternion } from '../../math/quaternion.js';
import { Vector3 } from '../../math/vector3.js';
import { FARTHEST, MAX_HULL_POINTS, MAX_TRIANGLES } from '../limits.js';
import { UNTURNED } from '../rapier/library.js';
import type { Shape, ShapeOptions } from '../types.js';

const LEAST_SIZE = 1e-4;

export type Size = 'halfWidth' | 'halfHeight' | 'halfDepth' | 'radius' | 'columns' | 'spacing';
export type ArrayName = 'positions' | 'indices' | 'heights';

/** Stored states hold a form's place here, so only append. */
export const FORMS: Record<Shape['form'], { sizes: readonly Size[]; arrays: readonly ArrayName[] }> = {
  box: { sizes: ['halfWidth', 'halfHeight', 'halfDepth', 'radius'], arrays: [] },
  sphere: { sizes: ['radius'], arrays: [] },
  capsule: { sizes: ['halfHeight', 'radius'], arrays: [] },
  cylinder: { sizes: ['halfHeight', 'radius'], arrays: [] },
  hull: { sizes: ['radius'], arrays: ['positions'] },
  heightField: { sizes: ['columns', 'spacing'], arrays: ['heights'] },
  mesh: { sizes: [], arrays: ['positions', 'indices'] },
};

const DEFAULTS: Required<ShapeOptions> = {
  x: 0,
  y: 0,
  z: 0,
  rotation: UNTURNED,
  density: 1,
  friction: 0.6,
  restitution: 0,
  layer: 1,
  mask: 0xffff_ffff,
  sensor: false,
  surfaceSpeed: 0,
  oneWay: false,
};

/** With every option, and the sizes and arrays of its form. */
export type FullShape = Required<Shape>;

export const isConvex = ({ form }: Shape): boolean => form !== 'mesh' && form !== 'heightField';

export function refuseShape(problem: string): never {
  throw new RetickError('BadShape', problem);
}

function expectWithin(shape: FullShape, name: keyof Shape, least: number, most: number): void {
  const value = shape[name];
  // In single precision, as it is stored.
  if (typeof value === 'number' && Math.fround(value) >= Math.fround(least) && value <= most) return;
  const given = typeof value === 'object' ? 'an object' : String(value);
  refuseShape(`A ${shape.form}'s ${name} must be from ${least} to ${formatCount(most)}, not ${given}.`);
}

function expectArray(shape: FullShape, name: ArrayName, least: number, most: number, group: number): void {
  const array = shape[name];
  const isList: boolean = Array.isArray(shape[name]) || ArrayBuffer.isView(shape[name]);
  if (!isList || !(array.length >= least && array.length <= most) || array.length % group !== 0) {
    const range = `${formatCount(least)} to ${formatCount(most)} numbers, in groups of ${group}`;
    refuseShape(`A ${shape.form}'s ${name} must be ${range}${isList ? `, not ${array.length}` : ''}.`);
  }
  const vertices = name === 'indices' ? shape.positions.length / 3 : 0;
  for (let i = 0; i < array.length; i++) {
    const value = array[i];
    if (
      vertices
        ? value >>> 0 === value && value < vertices
        : typeof value === 'number' && Math.abs(value) <= FARTHEST
    )
      continue;
    const wanted = vertices ? `one of its ${vertices} vertices` : `within ${formatCount(FARTHEST)} of 0`;
    refuseShape(`A ${shape.form}'s ${name}[${i}] is ${String(value)}, which is not ${wanted}.`);
  }
}

function checkGeometry(shape: FullShape): void {
  const { form } = shape;
  for (const size of FORMS[form].sizes) {
    const mayBeZero = size === 'radius' ? form === 'box' || form === 'hull' : form === 'capsule';
    expectWithin(shape, size, mayBeZero ? 0 : LEAST_SIZE, FARTHEST);
  }
  if (form === 'hull') expectArray(shape, 'positions', 12, 3 * MAX_HULL_POINTS, 3);
  if (form === 'mesh') {
    expectArray(shape, 'positions', 9, 9 * MAX_TRIANGLES, 3);
    expectArray(shape, 'indices', 3, 3 * MAX_TRIANGLES, 3);
  }
  if (form !== 'heightField') return;
  if (!Number.isInteger(shape.columns) || shape.columns < 2)
    refuseShape(`A heightField has a whole number of columns from 2, not ${shape.columns}.`);
  expectArray(shape, 'heights', 2 * shape.columns, 2049 * 2049, shape.columns);
}

function checkOneWay(shape: FullShape): void {
  const { form, oneWay } = shape;
  if (oneWay === false) return;
  if (!isConvex(shape)) refuseShape(`A ${form} cannot be oneWay. Give the platform a box or a hull.`);
  if (oneWay === true) return;
  const squared = new Vector3().copy(oneWay ?? {}).lengthSquared();
  if (!(squared > 1e-12 && squared < 1e12))
    refuseShape(`A ${form}'s oneWay must be true, false, or a direction with x, y and z.`);
}

/** Fills in the defaults. */
export function checkShape(given: Shape): FullShape {
  if (!Object.hasOwn(FORMS, given?.form))
    refuseShape('A shape has a form. Make one with Shape.box, Shape.sphere or the like.');
  const { form } = given;
  const { sizes, arrays } = FORMS[form];
  const shape: Record<string, unknown> = { form, ...DEFAULTS };
  for (const name of [...sizes, ...arrays]) shape[name] = undefined;
  if (form === 'box' || form === 'hull') shape.radius = 0;
  checkKeys(`A ${form}`, given, shape as KeysOf<Shape>);
  for (const [name, value] of Object.entries(given)) if (value !== undefined) shape[name] = value;

  const full = shape as FullShape;
  checkGeometry(full);
  for (const name of ['x', 'y', 'z'] as const) expectWithin(full, name, -FARTHEST, FARTHEST);
  expectWithin(full, 'density', 0, FARTHEST);
  expectWithin(full, 'friction', 0, FARTHEST);
  expectWithin(full, 'restitution', 0, 1);
  expectWithin(full, 'surfaceSpeed', -FARTHEST, FARTHEST);
  checkOneWay(full);
  layerBits('layer', full.layer);
  layerBits('mask', full.mask);
  const turn = new Quaternion().copy(full.rotation ?? {});
  if (!(turn.dot(turn) > 1e-12 && turn.dot(turn) < 1e12))
    refuseShape(`A ${form}'s rotation must be a quaternion, with x, y, z and w.`);
  return full;
}
