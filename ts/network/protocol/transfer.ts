/** States, logs and reports travel as raw DEFLATE, cut into `Chunk` messages that are sent in order. */
import { deflateSync } from 'fflate';
import { ProtocolError } from './bytes.js';
import type { Chunk } from './client-messages.js';
import { MIN_CHUNK_BYTES, type TransferKind } from './constants.js';
import { inflateExactly } from './inflate.js';

export interface Transfer {
  readonly kind: TransferKind;
  readonly tick: number;
  readonly unpackedBytes: number;
  readonly packed: Uint8Array;
}

export interface TransferLimits {
  readonly packedBytes: number;
  readonly unpackedBytes: number;
}

export interface TransferProgress {
  readonly doneBytes: number;
  readonly totalBytes: number;
}

export function pack(kind: TransferKind, tick: number, bytes: Uint8Array, level: 0 | 1 = 1): Transfer {
  return { kind, tick, unpackedBytes: bytes.length, packed: deflateSync(bytes, { level }) };
}

export function unpack({ packed, unpackedBytes }: Transfer): Uint8Array {
  const bytes = inflateExactly(packed, unpackedBytes);
  if (!bytes) throw new ProtocolError(`A transfer does not unpack to ${unpackedBytes} bytes`);
  return bytes;
}

export function chunkOf(
  { kind, tick, unpackedBytes, packed }: Transfer,
  offset: number,
  maxBytes: number,
): Chunk {
  const data = packed.subarray(offset, offset + maxBytes);
  return { type: 'Chunk', kind, tick, unpackedBytes, packedBytes: packed.length, offset, data };
}

/**
 * Joins chunks, which may come over several sockets. Memory follows what has arrived, not what the first chunk claims.
 * It keeps the last transfer until `clear`, so that a sender which never heard of its arrival need not repeat it.
 */
export class TransferReceiver {
  heldBytes = 0;
  private chunks: Chunk[] = [];

  constructor(private readonly limits: TransferLimits) {}

  /** The tick of the transfer that it holds some of. */
  get tick(): number | undefined {
    return this.chunks[0]?.tick;
  }

  /** Returns the transfer with its last chunk. A chunk at offset 0 abandons any transfer under way. */
  push(chunk: Chunk): Transfer | undefined {
    if (chunk.offset === 0) this.clear();
    this.check(chunk);
    if (chunk.data.length > 0) this.chunks.push(chunk);
    this.heldBytes += chunk.data.length;
    if (this.heldBytes < chunk.packedBytes) return undefined;

    const packed = new Uint8Array(chunk.packedBytes);
    for (const { data, offset } of this.chunks) packed.set(data, offset);
    return { kind: chunk.kind, tick: chunk.tick, unpackedBytes: chunk.unpackedBytes, packed };
  }

  clear(): void {
    this.chunks = [];
    this.heldBytes = 0;
  }

  private check(chunk: Chunk): void {
    for (const size of ['packedBytes', 'unpackedBytes'] as const) {
      if (chunk[size] <= this.limits[size]) continue;
      throw new ProtocolError(
        `A transfer's ${size} is ${chunk[size]}, over the limit of ${this.limits[size]}`,
      );
    }
    const first = this.chunks[0] ?? chunk;
    const leftBytes = chunk.packedBytes - chunk.offset;
    const follows =
      chunk.kind === first.kind &&
      chunk.tick === first.tick &&
      chunk.packedBytes === first.packedBytes &&
      chunk.unpackedBytes === first.unpackedBytes &&
      chunk.offset === this.heldBytes &&
      chunk.data.length >= Math.min(MIN_CHUNK_BYTES, leftBytes) &&
      chunk.data.length <= leftBytes;
    if (!follows) throw new ProtocolError('A chunk does not follow the one before it');
  }
}
