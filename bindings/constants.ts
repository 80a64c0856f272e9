const served = new WeakSet<object>();

/**
 * Where to write those properties of `target` that seldom or never change. For the first object of each `kind`, that
 * is a prototype of its own. The optimiser takes what it finds there for constants, and builds each typed array's
 * address and length into the loops that use it. For later objects it is `target` itself, so that code which serves
 * many runners meets two shapes and not one for each.
 */
export function constantsOf<Constants extends object>(target: object, kind: object): Constants {
  if (served.has(kind)) return target as Constants;
  served.add(kind);
  const holder = Object.create(Object.getPrototypeOf(target) as object) as Constants;
  Object.setPrototypeOf(target, holder);
  return holder;
}
