import { Inflate } from 'fflate';

/** DEFLATE expands at most about a thousandfold, so a lie about the size is caught within 4 MB. */
const STEP_BYTES = 4096;

/** Unpacks raw DEFLATE, and gives nothing unless it is sound and has exactly that size. */
export function inflateExactly(packed: Uint8Array, unpackedBytes: number): Uint8Array | undefined {
  const bytes = new Uint8Array(unpackedBytes);
  let length = 0;
  const inflate = new Inflate((part) => {
    bytes.set(part, length);
    length += part.length;
  });
  try {
    for (let offset = 0; offset < packed.length; offset += STEP_BYTES) {
      const end = offset + STEP_BYTES;
      inflate.push(packed.subarray(offset, end), end >= packed.length);
    }
  } catch {
    return undefined;
  }
  return length === unpackedBytes ? bytes : undefined;
}
