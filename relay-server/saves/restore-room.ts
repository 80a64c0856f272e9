import { weightOf } from '../../ts/network/log/archive.js';
import { MAX_TICK, SERVER_SLOT, toHex, type Transfer } from '../../ts/network/protocol/index.js';
import { badFile } from '../../ts/network/replay/file-errors.js';
import { Replay } from '../../ts/network/replay/replay.js';
import {
  isSnapshot,
  matchOfReplay,
  matchOfSnapshot,
  type SavedMatch,
} from '../../ts/network/replay/saved-match.js';
import { decodeData } from '../../ts/simulation/data/decoding.js';
import type { RoomEnvironment } from '../room/environment.js';
import { type MatchPlan, newRoomRecord, type RoomData, type RoomRecord } from '../room/room-record.js';
import { checkSaveSize, readNotes, type RoomNotes } from '../room/save-file.js';
import type { Limits } from '../settings.js';
import { packQuickly, unpackQuickly } from '../support/pack.js';
import { sha256Hex } from '../support/sha256.js';

/** A snapshot, or a save with its frame checked. */
export type Save =
  | { readonly snapshot: Uint8Array; readonly notes?: undefined }
  | { readonly replay: Replay; readonly notes: RoomNotes | undefined };

export function parseSave(bytes: Uint8Array, limits: Limits): Save {
  checkSaveSize(bytes.length, limits.saveBytes);
  if (isSnapshot(bytes)) return { snapshot: bytes };
  const replay = Replay.parse(bytes);
  if (!replay.complete) throw badFile('The save is cut short.');
  checkLimit(limits, 'unpackedCheckpointBytes', 'state', replay.checkpoints.at(-1)?.unpackedBytes ?? 0);
  return { replay, notes: readNotes(replay) };
}

/** A room that has yet to begin, with the saved state as its checkpoint and the saved inputs sealed. */
export async function restoreRoom(
  { schema, settings, limits }: RoomEnvironment,
  plan: MatchPlan,
  epoch: number,
  save: Save,
): Promise<RoomRecord> {
  const { maxEntities, shards } = plan.build;
  const shape = { schema, config: { maxEntities, shards, maxPlayers: plan.maxPlayers } };
  const match = await ('replay' in save
    ? matchOfReplay(save.replay, shape, settings.dropped)
    : matchOfSnapshot(save.snapshot, shape, settings.dropped));
  const { firstTick, lastTick, entries } = match;
  checkLimit(limits, 'logBytes', 'log', weightOf(entries));
  if (lastTick >= MAX_TICK)
    throw badFile(`The save is of tick ${lastTick}, and a match ends at ${MAX_TICK}.`);

  const own = 'replay' in save && { seed: toHex(save.replay.config.seed), roomData: roomDataOf(save.replay, limits) };
  const { seats = [], data = {} } = save.notes ?? {};
  const facts = {
    ...newRoomRecord({ ...plan, ...own, restored: true }, epoch).facts,
    firstTick,
    vouchedTick: firstTick,
    baseTick: firstTick,
    sealedTick: lastTick,
    serverSeq: entries.reduce(
      (most, { slot, seq }) => (slot === SERVER_SLOT ? Math.max(most, seq) : most),
      0,
    ),
    seats: seats.filter(({ slot }) => slot < plan.maxPlayers),
    data,
  };
  return { facts, entries, checkpoint: checkpointOf(match, limits) };
}

function roomDataOf({ roomData: transfer }: Replay, limits: Limits): RoomData | undefined {
  if (!transfer) return undefined;
  checkLimit(limits, 'roomDataBytes', 'data', transfer.unpackedBytes);
  const names = Object.keys(decodeData(unpackQuickly(transfer)));
  return { names, digest: sha256Hex(transfer.packed).slice(0, 16), transfer };
}

function checkpointOf({ state, firstTick }: SavedMatch, limits: Limits): Transfer | undefined {
  if (!state) return undefined;
  checkLimit(limits, 'unpackedCheckpointBytes', 'state', state.length);
  return packQuickly('state', firstTick, state);
}

function checkLimit(limits: Limits, limit: keyof Limits, part: string, bytes: number): void {
  if (bytes <= limits[limit]) return;
  throw badFile(`The saved ${part} takes ${bytes} bytes, and limits.${limit} is ${limits[limit]}.`);
}
