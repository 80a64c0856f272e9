/** A save is a short replay: the newest state that the room can trust, the sealed log since, and the room's notes. */
import { deserialize, serialize } from 'node:v8';
import { weightOf } from '../../ts/network/log/archive.js';
import { badFile } from '../../ts/network/replay/file-errors.js';
import { encodeJson } from '../../ts/network/replay/json-record.js';
import type { Transfer } from '../../ts/network/protocol/index.js';
import { uint32Bytes } from '../../ts/network/replay/record-file.js';
import type { Replay } from '../../ts/network/replay/replay.js';
import { ReplayWriter } from '../../ts/network/replay/replay-writer.js';
import { splitNotes } from '../../ts/network/replay/room-notes.js';
import { StoredState } from '../../ts/network/replay/stored-state.js';
import type { Limits } from '../settings.js';
import { messageOf } from '../support/logger.js';
import type { RoomView } from './observer.js';
import type { RoomParts } from './parts.js';
import { sift } from './portable-data.js';
import type { RoomProperties } from './properties.js';
import type { RoomFacts } from './room-record.js';

/** What a save holds besides the match. */
export interface RoomNotes extends Pick<
  RoomFacts,
  'seats' | 'solePlayer' | 'data' | 'properties' | 'isPublic'
> {
  readonly code: string;
  readonly matchId: string;
  readonly ended: boolean;
}

export type SavedRoom = RoomParts &
  RoomView &
  Pick<RoomFacts, 'firstTick' | 'ending'> & { readonly properties: RoomProperties };

const stored = ({ tick, unpackedBytes, packed }: Transfer): StoredState =>
  StoredState.fromDeflated(tick, unpackedBytes, packed);

/** Throws for one that these limits would not let load, since it would replace one that does. */
export function writeSave(room: SavedRoom, limits: Limits): Uint8Array {
  const { plan, log, roster } = room;
  if (room.phase === 'lobby' && !plan.restored) throw new Error('A match cannot be saved before it begins.');
  const state = room.agreement.trustedCheckpoint;
  const firstTick = state?.tick ?? room.firstTick;
  const entries = room.sealedAfter(firstTick);
  checkLimit(limits, 'unpackedCheckpointBytes', 'state', state?.unpackedBytes ?? 0);
  checkLimit(limits, 'logBytes', 'log', weightOf(entries));
  const parts: Uint8Array[] = [];
  const writer = new ReplayWriter({ ...room.header, firstTick }, (bytes) => parts.push(bytes));
  if (state) writer.resume(state.tick, stored(state));
  for (const entry of entries) writer.input(entry);
  writer.seal(log.sealedTick);
  const { unconfirmedCheckpoint: unconfirmed } = room.agreement;
  if (unconfirmed) writer.checkpoint(unconfirmed.tick, stored(unconfirmed));

  const { code, matchId } = plan;
  const json = encodeJson({
    code,
    matchId,
    ended: !!room.ending,
    seats: roster.seats,
    solePlayer: roster.solePlayer,
    ...room.properties.facts,
  });
  writer.notes(uint32Bytes(json.length), json, serialize(sift(room.context.data).portable));
  writer.end();
  const file = Buffer.concat(parts);
  checkSaveSize(file.length, limits.saveBytes);
  return file;
}

export function checkSaveSize(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes) throw badFile(`The save takes ${bytes} bytes, and limits.saveBytes is ${maxBytes}.`);
}

export function checkLimit(limits: Limits, limit: keyof Limits, part: string, bytes: number): void {
  if (bytes <= limits[limit]) return;
  throw badFile(`The saved ${part} takes ${bytes} bytes, and limits.${limit} is ${limits[limit]}.`);
}

/** Undefined for a replay that is no save. */
export function readNotes({ roomNotes: body }: Replay): RoomNotes | undefined {
  if (!body) return undefined;
  try {
    const [notes, rest] = splitNotes(body);
    // Typed arrays come back as views of the bytes that were read, so those must be the room's own.
    const data = deserialize(new Uint8Array(rest)) as RoomNotes['data'];
    return { ...(notes as Omit<RoomNotes, 'data'>), data: { ...data } };
  } catch (error) {
    throw badFile(`The save's notes on its room are damaged: ${messageOf(error)}.`);
  }
}
