import { RetickError } from '../../../bindings/errors.js';

/** What a handle is made of: 32 bits of version, 10 of shard and 22 of index within the shard. */
export interface HandleParts {
  readonly shard: number;
  readonly index: number;
  readonly version: number;
}

/** A handle that no entity ever has. Zero, which means none, is another. */
export const PLACEHOLDER_HANDLE = 0xffff_ffff_ffff_ffffn;

export function splitHandle(handle: bigint): HandleParts {
  return {
    shard: Number((handle >> 22n) & 0x3ffn),
    index: Number(handle & 0x3f_ffffn),
    version: Number((handle >> 32n) & 0xffff_ffffn),
  };
}

function bits(name: string, value: number, width: number): bigint {
  if (Number.isInteger(value) && value >= 0 && value < 2 ** width) return BigInt(value);
  throw new RetickError('BadValue', `A handle's ${name} has ${width} bits, which cannot hold ${value}.`);
}

/** The reverse of `splitHandle`. Only `resolve` can say whether the result is a live entity's. */
export function joinHandle({ shard, index, version }: HandleParts): bigint {
  return (bits('version', version, 32) << 32n) | (bits('shard', shard, 10) << 22n) | bits('index', index, 22);
}
