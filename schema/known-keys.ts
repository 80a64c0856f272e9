import { closest } from './suggest.js';

/** Every key of a type, so that the compiler keeps the list whole. */
export type KeysOf<T> = Readonly<Record<keyof T, unknown>>;

/** Says which key of `given` is not one of `known`'s, and what was probably meant. Undefined if there is none. */
export function describeUnknownKey(owner: string, given: object, known: object): string | undefined {
  const key = findUnknownKey(given, known);
  if (key === undefined) return undefined;
  return `${owner} has no ${JSON.stringify(key)}. ${adviseOnKey(key, Object.keys(known))}`;
}

export function findUnknownKey(given: object, known: object): string | undefined {
  return Object.keys(given).find((name) => !Object.hasOwn(known, name));
}

/** Names the one of `names` that `key` was probably meant to be, or else lists them. */
export function adviseOnKey(key: string, names: readonly string[], meant = nearestName(key, names)): string {
  return meant === undefined ? `It has ${names.join(', ') || 'none'}.` : `Did you mean "${meant}"?`;
}

/** The name that `key` misspells, or else the only one that it shortens or lengthens, as `secret` does `ticketSecret`. */
export function nearestName(key: string, names: readonly string[]): string | undefined {
  const related = names.filter((name) => shortens(key, name) || shortens(name, key));
  return closest(key, names) ?? (related.length === 1 ? related[0] : undefined);
}

/** Whether `short` is `long` with words left out or, keeping three letters or more, cut off. */
function shortens(short: string, long: string): boolean {
  const [words, whole] = [short, long].map(wordsOf);
  const isKept = (word: string): boolean =>
    whole.some((other) => other === word || (word.length >= 3 && other.startsWith(word)));
  return words.join('').length >= 3 && words.every(isKept);
}

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}
