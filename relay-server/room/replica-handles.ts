// A replica knows entities by handles of its own. The log must have the world's.

/**
 * By the low half of a replica's handle: that handle and the world's, and then the pair before, which an input
 * that is on its way may still name. Plain data, so that it moves with the room.
 */
export type ReplicaHandles = Map<number, readonly bigint[]>;

const placeOf = (handle: bigint): number => Number(BigInt.asUintN(32, handle));

/** `pairs` is a delta's `handles`. */
export function learnHandles(known: ReplicaHandles, pairs: BigUint64Array): void {
  for (let at = 0; at < pairs.length; at += 2) {
    const [theirs, ours] = pairs.subarray(at, at + 2);
    const earlier = known.get(placeOf(theirs)) ?? [];
    known.set(placeOf(theirs), [
      theirs,
      ours,
      ...(earlier[0] === theirs ? earlier.slice(2) : earlier.slice(0, 2)),
    ]);
  }
}

/** No entity for a handle that the replica was never given, so it cannot guess at hidden ones. */
export function worldHandleOf(known: ReplicaHandles, handle: bigint): bigint {
  const [theirs, ours, theirsBefore, oursBefore] = known.get(placeOf(handle)) ?? [];
  return handle === theirs ? ours : handle === theirsBefore ? oursBefore : 0n;
}
