import { deflateRawSync } from 'node:zlib';
import type { Transfer, TransferKind } from '../../ts/protocol/index.js';

/** The protocol's `pack`, on Node's native zlib. */
export function packQuickly(kind: TransferKind, tick: number, bytes: Uint8Array): Transfer {
  return { kind, tick, unpackedBytes: bytes.length, packed: deflateRawSync(bytes, { level: 1 }) };
}
