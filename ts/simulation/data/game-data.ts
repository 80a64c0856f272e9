import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { encodeData } from './encoding.js';

/** Names one item of a game's data, with 16 hex digits for its contents. */
export interface DataHash {
  readonly name: string;
  readonly hash: string;
}

/** The `data` of a game's module, as it was when a runner was created. */
export interface GameData {
  readonly bytes: Uint8Array;
  readonly hashes: readonly DataHash[];
}

const HASH_BYTES = 8;
const NONE = {};

/** Hashing takes far longer than comparing, and a referee opens one game many times. */
const known = new WeakMap<object, GameData>();

export function gameDataOf(data: object = NONE): GameData {
  const { bytes, spans } = encodeData(data);
  const before = known.get(data);
  if (before?.bytes.length === bytes.length && firstDifference(bytes, before.bytes, 0, bytes.length) < 0)
    return before;
  const hashes = spans.map(({ name, start, end }) => ({ name, hash: hashOf(bytes.subarray(start, end)) }));
  known.set(data, { bytes, hashes });
  return { bytes, hashes };
}

export function hashOf(bytes: Uint8Array): string {
  return bytesToHex(sha256(bytes).subarray(0, HASH_BYTES));
}

/** The first index from `start` up to `end` at which `bytes` differs from `other`, or -1. */
export function firstDifference(bytes: Uint8Array, other: Uint8Array, start: number, end: number): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset);
  const otherWords = new DataView(other.buffer, other.byteOffset);
  let at = start;
  while (at + 4 <= end && words.getInt32(at, true) === otherWords.getInt32(at, true)) at += 4;
  for (; at < end; at++) if (bytes[at] !== other[at]) return at;
  return -1;
}

/** Says how one side's item of each of these names differs from another's, for the first that does. */
export function describeMismatch(
  names: readonly string[],
  ...sides: [owner: string, hashes: readonly DataHash[]][]
): string | undefined {
  for (const name of names) {
    const [one, other] = sides.map(([, hashes]) => hashes.find((item) => item.name === name)?.hash);
    if (one === other) continue;
    // The hashes stay unsaid: a replica could try each value of a secret item against one.
    const item = `The data item ${JSON.stringify(name)}`;
    if (one && other) return `${item} differs between ${sides[0][0]} and ${sides[1][0]}.`;
    return `${item} is missing in ${sides[one ? 1 : 0][0]}.`;
  }
  return undefined;
}
