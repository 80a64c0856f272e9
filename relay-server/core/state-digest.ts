import { createHash } from 'node:crypto';
import { createInflateRaw, inflateRawSync } from 'node:zlib';
import type { Transfer } from '../../ts/protocol/index.js';
import { sha256Hex } from '../support/sha256.js';

/** Up to here, unpacking takes less time than handing the work to another thread. */
const SMALL_STATE_BYTES = 128 * 1024;

const wrongSize = (): Error => new Error('The state does not unpack to its stated size.');

export function digestNow({ packed, unpackedBytes }: Transfer): string {
  const state = inflateRawSync(packed, { maxOutputLength: Math.max(1, unpackedBytes) });
  if (state.length !== unpackedBytes) throw wrongSize();
  return sha256Hex(state);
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
  if (length !== unpackedBytes) throw wrongSize();
  return hash.digest('hex');
}
