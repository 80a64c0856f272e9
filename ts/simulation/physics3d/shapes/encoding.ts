// A list of shapes as words. Each is its form, layer, mask and flags, its floats, and its arrays.
import { formatCount } from '../../../../schema/limits.js';
import type { Shape } from '../types.js';
import { checkShape, FORMS, type FullShape, refuseShape } from './check.js';
import type { DataArrays } from './data-arrays.js';

/** A longer array would weigh on every checkpoint. */
const MAX_STORED_NUMBERS = 4096;
/** In the place of an array's length. Its key follows. */
const IN_DATA = 0;

const FORM_NAMES = Object.keys(FORMS) as Shape['form'][];
const FLOATS = ['x', 'y', 'z', 'density', 'friction', 'restitution', 'surfaceSpeed'] as const;
/** The last is followed by its direction. */
const Flag = { Sensor: 1, OneWayUp: 2, OneWayOwn: 4 } as const;

const float = /* @__PURE__ */ new Float32Array(1);
const bits = /* @__PURE__ */ new Uint32Array(float.buffer);
const toWord = (value: number): number => ((float[0] = value), bits[0]);
const toFloat = (word: number): number => ((bits[0] = word), float[0]);

export function encodeShapes(shapes: readonly FullShape[], data: DataArrays): Uint32Array {
  const words: number[] = [];
  for (const shape of shapes) {
    const { form, layer, mask, sensor, oneWay, rotation } = shape;
    const side = oneWay === true ? Flag.OneWayUp : oneWay ? Flag.OneWayOwn : 0;
    words.push(FORM_NAMES.indexOf(form), layer, mask, (sensor ? Flag.Sensor : 0) | side);
    if (typeof oneWay === 'object') words.push(...[oneWay.x, oneWay.y, oneWay.z].map(toWord));
    words.push(...[rotation.x, rotation.y, rotation.z, rotation.w].map(toWord));
    for (const name of [...FLOATS, ...FORMS[form].sizes]) words.push(toWord(shape[name]));
    for (const name of FORMS[form].arrays) {
      const array = shape[name];
      if (array.length <= MAX_STORED_NUMBERS) {
        words.push(array.length, ...Array.from(array, toWord));
        continue;
      }
      const key =
        data.keyOf(array) ??
        refuseShape(
          `A ${form}'s ${name} are over ${formatCount(MAX_STORED_NUMBERS)} numbers, so they must be a typed array in the game's data.`,
        );
      words.push(IN_DATA, key);
    }
  }
  return Uint32Array.from(words);
}

export interface DecodedShape {
  readonly shape: FullShape;
  /** Of its arrays that are static data. */
  readonly keys: readonly number[];
}

/** The words may come from a file or a peer, so each shape is checked again. */
export function decodeShapes(words: Uint32Array, data: DataArrays): DecodedShape[] {
  const decoded: DecodedShape[] = [];
  let at = 0;
  const word = (): number => (at < words.length ? words[at++] : refuseShape('A stored shape is cut short.'));
  const next = (): number => toFloat(word());
  while (at < words.length) {
    const form = FORM_NAMES.at(word()) ?? refuseShape('A stored shape has no form.');
    const shape: Record<string, unknown> = { form, layer: word(), mask: word() };
    const flags = word();
    shape.sensor = (flags & Flag.Sensor) !== 0;
    shape.oneWay =
      flags & Flag.OneWayOwn
        ? Object.freeze({ x: next(), y: next(), z: next() })
        : (flags & Flag.OneWayUp) !== 0;
    shape.rotation = { x: next(), y: next(), z: next(), w: next() };
    for (const name of [...FLOATS, ...FORMS[form].sizes]) shape[name] = next();
    const keys: number[] = [];
    for (const name of FORMS[form].arrays) {
      const length = Math.min(word(), MAX_STORED_NUMBERS);
      if (length === IN_DATA) keys.push(word());
      shape[name] =
        length === IN_DATA ? data.get(keys[keys.length - 1]) : Object.freeze(Array.from({ length }, next));
    }
    decoded.push({ shape: checkShape(shape as unknown as Shape), keys });
  }
  return decoded;
}
