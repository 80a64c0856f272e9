import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { ProtocolError, type Transfer, type TransferKind } from '../../ts/network/protocol/index.js';

/** The protocol's `pack`, on Node's native zlib. */
export function packQuickly(kind: TransferKind, tick: number, bytes: Uint8Array): Transfer {
  return { kind, tick, unpackedBytes: bytes.length, packed: deflateRawSync(bytes, { level: 1 }) };
}

/** The protocol's `unpack` on native zlib. In JavaScript, a stream built to be slow would hold up every room. */
export function unpackQuickly({ packed, unpackedBytes }: Transfer): Uint8Array {
  try {
    const bytes = inflateRawSync(packed, { maxOutputLength: Math.max(1, unpackedBytes) });
    if (bytes.length === unpackedBytes) return bytes;
  } catch {
    // Unsound, or longer than it says.
  }
  throw new ProtocolError(`A transfer does not unpack to ${unpackedBytes} bytes`);
}
