import type { Schema } from '../../schema/model.js';
import { weightOf } from '../../ts/network/log/archive.js';
import { fromHex, MAX_TICK, SERVER_SLOT, toHex, type Transfer } from '../../ts/network/protocol/index.js';
import { badFile } from '../../ts/network/replay/file-errors.js';
import { InputTranslator } from '../../ts/network/replication/input-translator.js';
import { Replay } from '../../ts/network/replay/replay.js';
import {
  isSnapshot,
  matchOfReplay,
  matchOfSnapshot,
  type SavedMatch,
} from '../../ts/network/replay/saved-match.js';
import { unpackRoomData } from '../../ts/network/replay/stored-data.js';
import type { StoredState } from '../../ts/network/replay/stored-state.js';
import { decodeData } from '../../ts/simulation/data/decoding.js';
import type { PropertyPayloads } from '../../ts/simulation/inputs/properties.js';
import type { RoomEnvironment } from '../room/environment.js';
import {
  type MatchPlan,
  newRoomRecord,
  type RoomData,
  type RoomFacts,
  type RoomRecord,
} from '../room/room-record.js';
import { checkLimit, checkSaveSize, readNotes, type RoomNotes } from '../room/save-file.js';
import type { Limits } from '../settings.js';
import { packQuickly } from '../support/pack.js';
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
  for (const { unpackedBytes } of replay.checkpoints)
    checkLimit(limits, 'unpackedCheckpointBytes', 'state', unpackedBytes);
  return { replay, notes: readNotes(replay) };
}

/** A room that has yet to begin, with the saved state as its checkpoint and the saved inputs sealed. */
export async function restoreRoom(
  env: RoomEnvironment,
  plan: MatchPlan,
  epoch: number,
  save: Save,
  rulesChanged: boolean,
): Promise<RoomRecord> {
  const { schema, settings, limits } = env;
  const { maxEntities, shards } = plan.build;
  const shape = { schema, config: { maxEntities, shards, maxPlayers: plan.maxPlayers } };
  const match = await ('replay' in save
    ? matchOfReplay(save.replay, startOf(save.replay, !save.notes || rulesChanged), shape, settings.dropped)
    : matchOfSnapshot(save.snapshot, shape, settings.dropped));
  const { firstTick, lastTick, entries } = match;
  checkLimit(limits, 'logBytes', 'log', weightOf(entries));
  if (lastTick >= MAX_TICK)
    throw badFile(`The save is of tick ${lastTick}, and a match ends at ${MAX_TICK}.`);

  const own = 'replay' in save && {
    seed: toHex(save.replay.config.seed),
    roomData: roomDataOf(save.replay, limits),
  };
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
    solePlayer: save.notes?.solePlayer ?? false,
    ...(match.properties && snapshotFactsOf(match.properties, plan)),
    ...('replay' in save && save.notes && factsOf(save.notes, save.replay.schema, env, plan)),
  };
  return { facts, entries, checkpoint: checkpointOf(match, limits) };
}

/**
 * A save starts from its trusted state, and may also hold a later one that too few stood for. That is better only if
 * the inputs in between would now be played by other rules, and so rewrite what has happened.
 */
function startOf(replay: Replay, wantsNewest: boolean): StoredState | undefined {
  return wantsNewest ? replay.checkpoints.at(-1) : replay.checkpointFor(replay.firstTick);
}

function snapshotFactsOf(payloads: PropertyPayloads, { maxPlayers }: MatchPlan): Partial<RoomFacts> {
  const room = payloads.get(SERVER_SLOT);
  const players = [...payloads].filter(([slot]) => slot < maxPlayers);
  return {
    properties: room && toHex(room),
    seats: players.map(([slot, payload]) => ({ slot, properties: toHex(payload) })),
  };
}

function factsOf(
  notes: RoomNotes,
  saved: Schema,
  { schema, settings }: RoomEnvironment,
  { maxPlayers }: MatchPlan,
): Partial<RoomFacts> {
  const translator = new InputTranslator(saved, schema);
  const carry = (owner: 'player' | 'room', hex: string | undefined): string | undefined => {
    const payload = hex === undefined ? undefined : translator.properties(owner, fromHex(hex));
    return payload && toHex(payload);
  };
  const seats = notes.seats
    .filter(({ slot }) => slot < maxPlayers)
    .map(({ slot, playerId, properties }) => ({ slot, playerId, properties: carry('player', properties) }));
  const properties = carry('room', notes.properties);
  translator.approve(settings.dropped);
  return { seats, properties, isPublic: notes.isPublic, data: notes.data };
}

function roomDataOf({ roomData: transfer }: Replay, limits: Limits): RoomData | undefined {
  if (!transfer) return undefined;
  checkLimit(limits, 'roomDataBytes', 'data', transfer.unpackedBytes);
  const names = Object.keys(decodeData(unpackRoomData(transfer) as Uint8Array));
  return { names, digest: sha256Hex(transfer.packed).slice(0, 16), transfer };
}

function checkpointOf({ state, firstTick }: SavedMatch, limits: Limits): Transfer | undefined {
  if (!state) return undefined;
  checkLimit(limits, 'unpackedCheckpointBytes', 'state', state.length);
  return packQuickly('state', firstTick, state);
}
