import { recordBytes, type Schema } from '../../schema/model.js';
import { weightOf } from '../../ts/network/log/archive.js';
import { fromHex, MAX_TICK, SERVER_SLOT, toHex, type Transfer } from '../../ts/network/protocol/index.js';
import { badFile } from '../../ts/network/replay/file-errors.js';
import { InputTranslator } from '../../ts/network/replay/input-translator.js';
import { Replay } from '../../ts/network/replay/replay.js';
import {
  isSnapshot,
  matchOfReplay,
  matchOfSnapshot,
  type SavedMatch,
} from '../../ts/network/replay/saved-match.js';
import { decodeData } from '../../ts/simulation/data/decoding.js';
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
  env: RoomEnvironment,
  plan: MatchPlan,
  epoch: number,
  save: Save,
): Promise<RoomRecord> {
  const { schema, settings, limits } = env;
  const { maxEntities, shards } = plan.build;
  const shape = { schema, config: { maxEntities, shards, maxPlayers: plan.maxPlayers } };
  const match = await ('replay' in save
    ? matchOfReplay(save.replay, shape, settings.dropped)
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
    ...('replay' in save && save.notes && factsOf(save.notes, save.replay.schema, env, plan)),
  };
  return { facts, entries, checkpoint: checkpointOf(match, limits) };
}

function factsOf(
  notes: RoomNotes,
  saved: Schema,
  { schema, settings }: RoomEnvironment,
  { maxPlayers }: MatchPlan,
): Partial<RoomFacts> {
  const translator = new InputTranslator(saved, schema);
  const carry = (owner: 'player' | 'room', hex: string | undefined): string | undefined => {
    const type = saved.inputs.findIndex(({ properties }) => properties === owner);
    if (hex === undefined || type < 0) return undefined;
    if (hex.length !== 2 * recordBytes(saved.inputs[type]))
      throw badFile("The save's properties do not fit its schema.");
    const heir = translator.types[type];
    if (heir >= 0 && schema.inputs[heir].properties === owner)
      return toHex(translator.payload(type, fromHex(hex)));
    translator.losses.add(saved.inputs[type].name);
    return undefined;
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
  const names = Object.keys(decodeData(unpackQuickly(transfer)));
  return { names, digest: sha256Hex(transfer.packed).slice(0, 16), transfer };
}

function checkpointOf({ state, firstTick }: SavedMatch, limits: Limits): Transfer | undefined {
  if (!state) return undefined;
  checkLimit(limits, 'unpackedCheckpointBytes', 'state', state.length);
  return packQuickly('state', firstTick, state);
}
