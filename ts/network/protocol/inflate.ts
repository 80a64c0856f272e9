import { Inflate } from 'fflate';

/** DEFLATE expands at most about a thousandfold, so a lie about the size is caught within 4 MB. */
const STEP_BYTES = 4096;
/** More than a stored block. fflate copies again on every step what it has not used, such as padding. */
const MAX_BARREN_BYTES = 128 * 1024;

/** Unpacks raw DEFLATE, and gives nothing unless it is sound and has exactly that size. */
export function inflateExactly(packed: Uint8Array, unpackedBytes: number): Uint8Array | undefined {
  const bytes = new Uint8Array(unpackedBytes);
  let length = 0;
  let barrenBytes = 0;
  const inflate = new Inflate((part) => {
    bytes.set(part, length);
    length += part.length;
    if (part.length > 0) barrenBytes = 0;
  });
  try {
    for (let offset = 0; offset < packed.length; offset += STEP_BYTES) {
      const end = offset + STEP_BYTES;
      if ((barrenBytes += STEP_BYTES) > MAX_BARREN_BYTES) return undefined;
      inflate.push(packed.subarray(offset, end), end >= packed.length);
    }
  } catch {
    return undefined;
  }
  return length === unpackedBytes ? bytes : undefined;
}
