import { RetickError } from '../../../bindings/errors.js';
import { RT_HANDLE_INDEX_BITS } from '../../../bindings/limits.js';

/** What a handle is made of: 32 bits of version, 10 of shard and 22 of index within the shard. */
export interface HandleParts {
  readonly shard: number;
  readonly index: number;
  readonly version: number;
}

/** A handle that no entity ever has. Zero, which means none, is another. */
export const PLACEHOLDER_HANDLE = 0xffff_ffff_ffff_ffffn;

const SHARD_BITS = 32 - RT_HANDLE_INDEX_BITS;

export function splitHandle(handle: bigint): HandleParts {
  return {
    shard: Number(BigInt.asUintN(32, handle)) >>> RT_HANDLE_INDEX_BITS,
    index: Number(BigInt.asUintN(RT_HANDLE_INDEX_BITS, handle)),
    version: Number((handle >> 32n) & 0xffff_ffffn),
  };
}

function bits(name: string, value: number, width: number): bigint {
  if (Number.isInteger(value) && value >= 0 && value < 2 ** width) return BigInt(value);
  throw new RetickError('BadValue', `A handle's ${name} has ${width} bits, which cannot hold ${value}.`);
}

/** The reverse of `splitHandle`. Only `resolve` can say whether the result is a live entity's. */
export function joinHandle({ shard, index, version }: HandleParts): bigint {
  const high = bits('version', version, 32) << 32n;
  const middle = bits('shard', shard, SHARD_BITS) << BigInt(RT_HANDLE_INDEX_BITS);
  return high | middle | bits('index', index, RT_HANDLE_INDEX_BITS);
}
