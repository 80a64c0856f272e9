import { sha256 } from '@noble/hashes/sha2.js';
import { toHex } from './bytes.js';

/** What a `Vote` carries. Computed in JavaScript because plain-http pages have no `crypto.subtle`. */
export function checkpointDigest(state: Uint8Array): string {
  return toHex(sha256(state));
}
