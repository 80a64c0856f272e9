/** States, logs and reports travel as raw DEFLATE, cut into `Chunk` messages that are sent in order. */
import { deflateSync } from 'fflate';
import { ProtocolError } from './bytes.js';
import type { Chunk } from './client-messages.js';
import { decodeRelayMessage } from './codec.js';
import { CHUNK_BYTES, type TransferKind } from './constants.js';
import { inflateExactly } from './inflate.js';
import type { Bundle } from './relay-messages.js';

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

export function pack(kind: TransferKind, tick: number, bytes: Uint8Array, level: 0 | 1 = 1): Transfer {
  return { kind, tick, unpackedBytes: bytes.length, packed: deflateSync(bytes, { level }) };
}

export function unpack({ packed, unpackedBytes }: Transfer): Uint8Array {
  const bytes = inflateExactly(packed, unpackedBytes);
  if (!bytes) throw new ProtocolError(`A transfer does not unpack to ${unpackedBytes} bytes`);
  return bytes;
}

/** The bundle in a `log` transfer. */
export function unpackLog(transfer: Transfer, inflate = unpack): Bundle {
  const message = decodeRelayMessage(inflate(transfer));
  if (message.type !== 'Bundle') throw new ProtocolError(`A log transfer holds ${message.type}`);
  return message;
}

export function chunksOf({ kind, tick, unpackedBytes, packed }: Transfer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = 0; offset < packed.length; offset += CHUNK_BYTES) {
    const data = packed.subarray(offset, offset + CHUNK_BYTES);
    chunks.push({ type: 'Chunk', kind, tick, unpackedBytes, packedBytes: packed.length, offset, data });
  }
  return chunks;
}

/** Joins one connection's chunks. Memory follows what has arrived, not what the first chunk claims. */
export class TransferReceiver {
  private chunks: Chunk[] = [];

  constructor(private readonly limits: TransferLimits) {}

  /** Returns the transfer with its last chunk. A chunk at offset 0 abandons any transfer under way. */
  push(chunk: Chunk): Transfer | undefined {
    if (chunk.offset === 0) this.chunks = [];
    this.check(chunk);
    this.chunks.push(chunk);
    if (chunk.offset + chunk.data.length < chunk.packedBytes) return undefined;

    const packed = new Uint8Array(chunk.packedBytes);
    for (const { data, offset } of this.chunks) packed.set(data, offset);
    this.chunks = [];
    return { kind: chunk.kind, tick: chunk.tick, unpackedBytes: chunk.unpackedBytes, packed };
  }

  private check(chunk: Chunk): void {
    for (const size of ['packedBytes', 'unpackedBytes'] as const) {
      if (chunk[size] <= this.limits[size]) continue;
      throw new ProtocolError(
        `A transfer's ${size} is ${chunk[size]}, over the limit of ${this.limits[size]}`,
      );
    }
    const first = this.chunks[0] ?? chunk;
    const follows =
      chunk.kind === first.kind &&
      chunk.tick === first.tick &&
      chunk.packedBytes === first.packedBytes &&
      chunk.unpackedBytes === first.unpackedBytes &&
      chunk.offset === this.chunks.length * CHUNK_BYTES &&
      chunk.data.length === Math.min(CHUNK_BYTES, chunk.packedBytes - chunk.offset);
    if (!follows) throw new ProtocolError('A chunk does not follow the one before it');
  }
}
