import { type Chunk, chunkOf, MAX_CHUNK_BYTES, type Transfer } from '../../ts/network/protocol/index.js';

/** All of a transfer at once, as a sender that waits for no receipt would send it. */
export function chunksOf(transfer: Transfer): Chunk[] {
  const count = Math.ceil(transfer.packed.length / MAX_CHUNK_BYTES);
  return Array.from({ length: count }, (_, i) => chunkOf(transfer, i * MAX_CHUNK_BYTES, MAX_CHUNK_BYTES));
}
