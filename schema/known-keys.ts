import { closest } from './suggest.js';

/** Every key of a type, so that the compiler keeps the list whole. */
export type KeysOf<T> = Readonly<Record<keyof T, unknown>>;

/** Says which key of `given` is not one of `known`'s, and what was probably meant. Undefined if there is none. */
export function describeUnknownKey(owner: string, given: object, known: object): string | undefined {
  const key = Object.keys(given).find((name) => !Object.hasOwn(known, name));
  if (key === undefined) return undefined;
  const names = Object.keys(known);
  const meant = closest(key, names);
  const advice = meant === undefined ? `It has ${names.join(', ') || 'none'}.` : `Did you mean "${meant}"?`;
  return `${owner} has no ${JSON.stringify(key)}. ${advice}`;
}
