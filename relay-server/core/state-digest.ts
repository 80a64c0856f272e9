import { createHash } from 'node:crypto';
import { createInflateRaw } from 'node:zlib';
import type { Transfer } from '../../ts/network/protocol/index.js';
import { sha256Hex } from '../support/sha256.js';
import { unpackQuickly } from '../support/pack.js';

/** Up to here, unpacking takes less time than handing the work to another thread. */
const SMALL_STATE_BYTES = 128 * 1024;

export function digestNow(state: Transfer): string {
  return sha256Hex(unpackQuickly(state));
}

/** Unpacks a large state piece by piece on zlib's threads, so that no room's tick waits for it. */
export function digestInBackground(state: Transfer): string | Promise<string> {
  return Math.max(state.unpackedBytes, state.packed.length) <= SMALL_STATE_BYTES
    ? digestNow(state)
    : stream(state);
}

async function stream({ packed, unpackedBytes }: Transfer): Promise<string> {
  const hash = createHash('sha256');
  let length = 0;
  for await (const part of createInflateRaw({ chunkSize: SMALL_STATE_BYTES }).end(
    packed,
  ) as AsyncIterable<Buffer>) {
    length += part.length;
    if (length > unpackedBytes) break;
    hash.update(part);
  }
  if (length !== unpackedBytes) throw new Error('The state does not unpack to its stated size.');
  return hash.digest('hex');
}
