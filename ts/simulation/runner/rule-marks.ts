// Where the build tools leave the digest of each rule's code.

/** `globalThis[Symbol.for(MARKS_KEY)]` is a `WeakMap` from a class or a function to the set of its digests. */
export const MARKS_KEY = 'retick.rules';

/** A function may instead hold this name in its body, with the digest after it. */
export const BODY_MARK = 'retickRule_';

const DIGEST_IN_BODY = new RegExp(`\\b${BODY_MARK}([0-9a-f]{16})\\b`);

/** Undefined if the rule has no mark, or has several that differ: the tool could not tell what made it. */
export function markOf(rule: object): string | undefined {
  const marks = Reflect.get(globalThis, Symbol.for(MARKS_KEY)) as WeakMap<object, Set<string>> | undefined;
  const [digest, ...others] = marks?.get(rule) ?? [];
  if (digest !== undefined) return others.length === 0 ? digest : undefined;
  return typeof rule === 'function'
    ? DIGEST_IN_BODY.exec(Function.prototype.toString.call(rule))?.[1]
    : undefined;
}
