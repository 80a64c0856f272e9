import { bytesToHex, concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { type Schema, LIBRARY, TYPE_BYTES } from '../../../schema/model.js';
import type { DataHash } from '../../simulation/data/game-data.js';
import { SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import type { Transfer } from '../protocol/transfer.js';
import {
  decodeJson,
  encodeJson,
  integerIn,
  isBoolean,
  isHash,
  isNumber,
  isText,
  isTick,
  listOf,
  matches,
  objectWith,
  oneOf,
  optional,
  type Shape,
} from './json-record.js';
import { decodeRoomData, encodeRoomData } from './stored-data.js';

/** The part of a game's config that decides its state. */
export interface MatchConfig {
  readonly seed: Uint8Array;
  readonly fps: number;
  readonly maxPlayers: number;
  readonly maxEntities: number;
  readonly shards: readonly number[];
  readonly gameVersion: string;
}

/** What a stored file needs to make sense of a match's inputs and states. */
export interface MatchHeader {
  readonly schema: Schema;
  readonly config: MatchConfig;
  /** The tick that `setup` left, if not 0. */
  readonly firstTick?: number;
  /** @internal Of the game's own data that the match used. */
  readonly dataHashes?: readonly DataHash[];
  /** @internal */
  readonly roomData?: Transfer;
}

interface StoredHeader extends Omit<MatchHeader, 'config' | 'roomData'> {
  readonly config: Omit<MatchConfig, 'seed'> & { readonly seed: string };
}

const isCount = integerIn(1, 2 ** 31 - 1);
const isName = matches(/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u);
const isPath: Shape = (value) => typeof value === 'string' && value.split('.').every(isName);
const isDefault: Shape = (value) => isNumber(value) || listOf(isNumber)(value);

const fieldMembers = {
  name: isPath,
  enum: optional(objectWith({ name: isName, size: isCount })),
  within: optional(listOf(objectWith({ struct: isName, length: optional(isCount) }))),
  type: oneOf(...Object.keys(TYPE_BYTES)),
  length: optional(isCount),
  default: optional(isDefault),
  min: optional(isNumber),
  max: optional(isNumber),
};
const isElementField = objectWith({ ...fieldMembers, collection: (value) => value === undefined });
const isCollection = objectWith({
  kind: oneOf('list', 'map'),
  reserve: isCount,
  fields: listOf(isElementField),
});

const isOutside = objectWith({ library: optional(matches(LIBRARY)) });

const recordMembers = {
  name: isName,
  fields: listOf(objectWith({ ...fieldMembers, collection: optional(isCollection) })),
};

const isStoredHeader = objectWith({
  schema: objectWith({
    projectName: optional(isText),
    hash: isHash,
    enums: optional(listOf(objectWith({ name: isName, members: listOf(isName) }))),
    components: listOf(objectWith({ ...recordMembers, tracked: optional(isBoolean) })),
    singletons: listOf(objectWith(recordMembers)),
    playerResources: listOf(objectWith(recordMembers)),
    tables: optional(
      listOf(objectWith({ ...recordMembers, reserve: isCount, outside: optional(isOutside) })),
    ),
    grids: optional(listOf(objectWith({ ...recordMembers, width: isCount, height: isCount }))),
    inputs: listOf(objectWith({ ...recordMembers, held: isBoolean, from: oneOf('player', 'server') })),
    signals: listOf(objectWith(recordMembers)),
    filters: listOf(objectWith({ name: isName, include: listOf(isName), exclude: listOf(isName) })),
  }),
  config: objectWith({
    seed: matches(/^[0-9a-f]{32}$/),
    fps: (value) => typeof value === 'number' && value > 0,
    maxPlayers: integerIn(1, SERVER_SLOT),
    maxEntities: isCount,
    shards: listOf(isCount),
    gameVersion: isText,
  }),
  firstTick: optional(isTick),
  dataHashes: optional(listOf(objectWith({ name: isName, hash: isHash }))),
});

export function encodeMatchHeader(header: MatchHeader): Uint8Array {
  const { schema, config, firstTick = 0, dataHashes, roomData } = header;
  const settings = { ...settingsOf(config), seed: bytesToHex(config.seed) };
  const json = encodeJson({
    schema,
    config: settings,
    firstTick,
    dataHashes: dataHashes?.length ? dataHashes : undefined,
  } satisfies StoredHeader);
  // JSON holds no zero byte, so one can end it.
  return roomData ? concatBytes(json, Uint8Array.of(0), encodeRoomData(roomData)) : json;
}

export function decodeMatchHeader(body: Uint8Array): MatchHeader {
  const end = body.indexOf(0);
  const roomData = end < 0 ? undefined : decodeRoomData(body.subarray(end + 1));
  const json = roomData ? body.subarray(0, end) : body;
  const { schema, config, firstTick, dataHashes } = decodeJson(
    json,
    isStoredHeader,
    'header',
  ) as StoredHeader;
  return {
    schema,
    config: { ...settingsOf(config), seed: hexToBytes(config.seed) },
    firstTick,
    ...(dataHashes && { dataHashes }),
    ...(roomData && { roomData }),
  };
}

/** Leaves out whatever else the object holds, which is no business of the file's. */
function settingsOf(config: Omit<MatchConfig, 'seed'>): Omit<MatchConfig, 'seed'> {
  const { fps, maxPlayers, maxEntities, shards, gameVersion } = config;
  return { fps, maxPlayers, maxEntities, shards, gameVersion };
}
