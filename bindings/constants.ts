/** For each kind, the first owner of such objects, with the prototype that they share. */
const holders = new WeakMap<object, WeakMap<object, object>>();

/**
 * Where to write those properties of `target` that seldom or never change. For the first `owner` of each `kind` of
 * object, that is a prototype of its own. The optimiser takes what it finds there for constants, and builds each typed
 * array's address and length into the loops that use it. For later owners it is `target` itself, so that code which
 * serves many runners meets two shapes and not one for each.
 */
export function constantsOf<Constants extends object>(
  target: object,
  kind: object,
  owner = target,
): Constants {
  if (!holders.has(kind))
    holders.set(
      kind,
      new WeakMap([[owner, Object.create(Object.getPrototypeOf(target) as object) as object]]),
    );
  const holder = holders.get(kind)?.get(owner);
  if (holder) Object.setPrototypeOf(target, holder);
  return (holder ?? target) as Constants;
}
