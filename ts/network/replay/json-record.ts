import { strFromU8, strToU8 } from 'fflate';
import { Damage } from './file-errors.js';

const MAX_JSON_BYTES = 4 * 2 ** 20;

/** Says whether a parsed value has the expected form. */
export type Shape = (value: unknown) => boolean;

export const isBoolean: Shape = (value) => typeof value === 'boolean';
export const isNumber: Shape = (value) => typeof value === 'number';
export const isText: Shape = (value) => typeof value === 'string';
export const isHash = matches(/^[0-9a-f]{16}$/);
export const isTick = integerIn(0, 2 ** 32 - 1);

export function matches(pattern: RegExp): Shape {
  return (value) => typeof value === 'string' && pattern.test(value);
}

export function integerIn(min: number, max: number): Shape {
  return (value) => typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max;
}

export function oneOf(...choices: readonly unknown[]): Shape {
  return (value) => choices.includes(value);
}

export function optional(shape: Shape): Shape {
  return (value) => value === undefined || shape(value);
}

export function listOf(shape: Shape): Shape {
  return (value) => Array.isArray(value) && value.every(shape);
}

export function objectWith(shapes: Readonly<Record<string, Shape>>): Shape {
  const members = Object.entries(shapes);
  return (value) =>
    typeof value === 'object' &&
    value !== null &&
    members.every(([key, shape]) => shape((value as Record<string, unknown>)[key]));
}

export function encodeJson(value: object): Uint8Array {
  return strToU8(JSON.stringify(value));
}

/** Returns the parsed value once it is known to have `shape`. */
export function decodeJson(bytes: Uint8Array, shape: Shape, noun: string): unknown {
  if (bytes.length > MAX_JSON_BYTES) throw new Damage(`the ${noun} is over ${MAX_JSON_BYTES} bytes`);
  let value: unknown;
  try {
    value = JSON.parse(strFromU8(bytes));
  } catch {
    throw new Damage(`the ${noun} is not JSON`);
  }
  if (!shape(value)) throw new Damage(`the ${noun} has a missing or wrong member`);
  return value;
}
