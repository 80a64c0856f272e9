// What a replay or a desync report holds of a match's data: the hashes of the game's, and all of the room's.
import { concatBytes } from '@noble/hashes/utils.js';
import { RetickError } from '../../../bindings/errors.js';
import { MAX_ROOM_DATA_BYTES } from '../../simulation/data/encoding.js';
import { type DataHash, describeMismatch } from '../../simulation/data/game-data.js';
import { inflateExactly } from '../protocol/inflate.js';
import type { Transfer } from '../protocol/transfer.js';
import { badFile, Damage } from './file-errors.js';
import { uint32At, uint32Bytes } from './record-file.js';

/** Throws unless the game has each item that the match used. It may have gained others. */
export function expectSameData(recorded: readonly DataHash[] = [], own: readonly DataHash[] = []): void {
  const names = recorded.map(({ name }) => name);
  const mismatch = describeMismatch(names, ['this game', own], ['the recorded match', recorded]);
  if (mismatch) throw new RetickError('GameMismatch', mismatch);
}

export function encodeRoomData({ unpackedBytes, packed }: Transfer): Uint8Array {
  return concatBytes(uint32Bytes(unpackedBytes), packed);
}

export function decodeRoomData(body: Uint8Array): Transfer {
  const unpackedBytes = uint32At(body, 0);
  if (unpackedBytes > MAX_ROOM_DATA_BYTES)
    throw new Damage(`the room's data is over ${MAX_ROOM_DATA_BYTES} bytes`);
  return { kind: 'data', tick: 0, unpackedBytes, packed: body.subarray(4) };
}

export function unpackRoomData(stored: Transfer | undefined): Uint8Array | undefined {
  if (!stored) return undefined;
  const bytes = inflateExactly(stored.packed, stored.unpackedBytes);
  if (bytes) return bytes;
  throw badFile(`The room's data is damaged: it does not unpack to ${stored.unpackedBytes} bytes.`);
}
