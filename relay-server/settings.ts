import { inspect } from 'node:util';
import { describeUnknownKey } from '../schema/known-keys.js';
import { SERVER_SLOT } from '../ts/network/protocol/index.js';
import { ITEM_NAME, MAX_ROOM_DATA_BYTES } from '../ts/simulation/data/encoding.js';
import type { DataHash } from '../ts/simulation/data/game-data.js';

export interface RoomSettings {
  readonly maxPlayers: number;
  readonly maxSpectators: number;
  readonly fps: number;
  /** How long a disconnected player keeps the slot. */
  readonly graceMs: number;
  /** 0 turns hash reports off. One second's worth by default. */
  readonly hashIntervalTicks: number;
  /** Ten seconds' worth by default. */
  readonly checkpointIntervalTicks: number;
  /** Holds tick 1 back until at least `minPlayers` are in the room and all are ready. */
  readonly readyBarrier: boolean;
  readonly minPlayers: number;
  /** From the lifting of the barrier to tick 0. */
  readonly countdownMs: number;
  /** How long a matchmade room waits for those who are not ready. */
  readonly readyTimeoutMs: number;
  /** How long a room stays open for a rematch. */
  readonly rematchMs: number;
  /** Refuses players and spectators that simulate, so that neither the seed nor the log leaves the relay. */
  readonly replicasOnly: boolean;
  /** The data items that the player who opens a room may supply. None by default. */
  readonly playerData: readonly string[];
  /** Keeps rooms saved under their codes: all that are opened by code, or those that the function chooses. */
  readonly persistent: boolean | ((code: string) => boolean);
  /** How often a persistent room is saved while it runs. */
  readonly saveIntervalMs: number;
  /** What may lose values when a snapshot or a save is loaded, as for `Snapshot.restore`. */
  readonly dropped: readonly string[];
  /** 16 bytes. Random for each match by default. */
  readonly seed?: Uint8Array;
  /** These three are required of every client if set. If not, a room's first player decides. */
  readonly gameVersion?: string;
  readonly maxEntities?: number;
  readonly shards?: readonly number[];
  /**
   * Required of every client if set. It comes from the referee's module, and is not a room option.
   * @internal
   */
  readonly rulesId?: string;
  /** @internal The same goes for these. */
  readonly dataHashes?: readonly DataHash[];
}

const KIB = 1024;
const MIB = 1024 * KIB;

/** docs/limits.md explains each. */
export const DEFAULT_LIMITS = {
  rooms: 2000,
  connections: 20_000,
  connectionsPerAddress: 64,
  roomsPerAddressPerMinute: 30,
  listsPerAddressPerMinute: 60,
  joinsPerAddressPerMinute: 600,
  downloadBytesPerAddressPerMinute: 128 * MIB,
  queueLength: 2000,
  messagesPerSecond: 1000,
  bytesPerSecond: 256 * KIB,
  chatMessagesPerMinute: 60,
  playersPerConnection: 4,
  inputsPerTick: 8,
  inputLeadTicks: 128,
  sendBufferBytes: MIB,
  checkpointBytes: 8 * MIB,
  unpackedCheckpointBytes: 64 * MIB,
  roomDataBytes: 4 * MIB,
  logBytes: 16 * MIB,
  saveBytes: 64 * MIB,
  saveStoreBytes: 1024 * MIB,
  handshakeMs: 10_000,
  idleMs: 30_000,
  emptyRoomMs: 2000,
  lobbyMs: 30 * 60_000,
  refereeThreads: 1,
  refereeLagMs: 1000,
  refereeGiveUpMs: 60_000,
  refereeStallMs: 10_000,
};
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

export interface QueueSettings {
  readonly minPlayers: number;
  readonly maxPlayers: number;
  /** After this long a match starts with fewer than `maxPlayers`. */
  readonly waitMs: number;
  /** After this long a player is told that there is no match. */
  readonly timeoutMs: number;
  /** How far ratings may be from that of the longest-waiting player. Ratings are ignored without it. */
  readonly ratingGap?: number;
  readonly ratingGapPerSecond: number;
  /** Lets players who know the room's code take its free slots. */
  readonly lateJoin: boolean;
}

/** A mistake in the relay's options. */
export class SettingsError extends Error {
  override readonly name = 'SettingsError';
}

const KINDS = {
  text: (value: unknown) => typeof value === 'string',
  'true or false': (value: unknown) => typeof value === 'boolean',
  'a function': (value: unknown) => typeof value === 'function',
  'a list': (value: unknown) => Array.isArray(value),
  'an object': (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value),
};
export type Kind = keyof typeof KINDS;

/** The message gives only the value's kind, since the value may be a secret. */
export function expectKind(name: string, value: unknown, kind: Kind): void {
  if (KINDS[kind](value)) return;
  const found = Object.entries(KINDS).find(([, fits]) => fits(value))?.[0];
  const actual =
    typeof value === 'boolean' ? value : (found ?? (typeof value === 'number' ? 'a number' : value));
  throw new SettingsError(`${name} must be ${kind}, not ${String(actual)}.`);
}

/** Refuses what is not an object, and a key that nothing would read. */
export function expectKeys(section: string, given: object, known: object): void {
  expectKind(section, given, 'an object');
  const mistake = describeUnknownKey(section, given, known);
  if (mistake !== undefined) throw new SettingsError(mistake);
}

type Range = readonly [lowest: number, highest: number];
const DURATION: Range = [0, 2 ** 31 - 1];
const COUNT: Range = [1, Number.MAX_SAFE_INTEGER];
const PLAYERS: Range = [1, SERVER_SLOT];

/** Fills in defaults, and refuses unknown keys, flags that are not flags, and numbers that are not whole or in range. */
function resolve<T extends object>(
  section: string,
  given: Partial<T>,
  defaults: T,
  ranges: Partial<Record<keyof T, Range>>,
): T {
  expectKeys(section, given, defaults);
  const resolved = { ...defaults } as Record<string, unknown>;
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined) continue;
    if (typeof resolved[key] === 'boolean') expectKind(`${section}.${key}`, value, 'true or false');
    resolved[key] = value;
  }
  for (const [key, [lowest, highest]] of Object.entries(ranges as Record<string, Range>)) {
    const value = resolved[key] as number | undefined;
    if (value === undefined || (Number.isInteger(value) && value >= lowest && value <= highest)) continue;
    throw new SettingsError(
      `${section}.${key} must be a whole number from ${lowest} to ${highest}, not ${inspect(value)}.`,
    );
  }
  return resolved as T;
}

function checkPlayers(section: string, { minPlayers, maxPlayers }: QueueSettings | RoomSettings): void {
  if (minPlayers > maxPlayers) throw new SettingsError(`${section}.minPlayers is above its maxPlayers.`);
}

/** Has a key for each of the room's options. */
export function roomDefaults(fps = 60): RoomSettings {
  return {
    maxPlayers: 8,
    maxSpectators: 32,
    fps,
    graceMs: 30_000,
    hashIntervalTicks: fps,
    checkpointIntervalTicks: fps * 10,
    readyBarrier: false,
    minPlayers: 1,
    countdownMs: 1000,
    readyTimeoutMs: 20_000,
    rematchMs: 60_000,
    replicasOnly: false,
    playerData: [],
    persistent: false,
    saveIntervalMs: 10_000,
    dropped: [],
    seed: undefined,
    gameVersion: undefined,
    maxEntities: undefined,
    shards: undefined,
  };
}

export function resolveRoomSettings({
  rulesId,
  dataHashes,
  persistent = false,
  ...given
}: Partial<RoomSettings> = {}): RoomSettings {
  const settings = resolve('room', given, roomDefaults(given.fps), {
    maxPlayers: PLAYERS,
    minPlayers: PLAYERS,
    maxSpectators: [0, 10_000],
    fps: [1, 1000],
    graceMs: DURATION,
    hashIntervalTicks: DURATION,
    checkpointIntervalTicks: COUNT,
    countdownMs: DURATION,
    readyTimeoutMs: DURATION,
    rematchMs: DURATION,
    saveIntervalMs: [1000, DURATION[1]],
    maxEntities: COUNT,
  });
  checkPlayers('room', settings);
  if (settings.gameVersion !== undefined) expectKind('room.gameVersion', settings.gameVersion, 'text');
  if (settings.shards !== undefined) expectKind('room.shards', settings.shards, 'a list');
  expectKind('room.playerData', settings.playerData, 'a list');
  if (!settings.playerData.every((name) => typeof name === 'string' && ITEM_NAME.test(name)))
    throw new SettingsError('room.playerData must list the names of data items.');
  if (typeof persistent !== 'function') expectKind('room.persistent', persistent, 'true or false');
  expectKind('room.dropped', settings.dropped, 'a list');
  for (const [i, name] of settings.dropped.entries()) expectKind(`room.dropped[${i}]`, name, 'text');
  return { ...settings, rulesId, dataHashes, persistent };
}

export function resolveLimits(given: Partial<Limits> = {}): Limits {
  const ranges = Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((key) => [key, COUNT]));
  return resolve('limits', given, DEFAULT_LIMITS, {
    ...ranges,
    inputsPerTick: [1, 255],
    inputLeadTicks: [1, 65_535],
    roomDataBytes: [1, MAX_ROOM_DATA_BYTES],
    handshakeMs: [1, DURATION[1]],
    idleMs: [1, DURATION[1]],
    emptyRoomMs: DURATION,
    refereeThreads: [1, 256],
    refereeStallMs: [100, DURATION[1]],
  });
}

export function resolveQueue(mode: string, given: Partial<QueueSettings>, room: RoomSettings): QueueSettings {
  const section = `queues.${mode}`;
  expectKind(section, given, 'an object');
  const maxPlayers = given.maxPlayers ?? room.maxPlayers;
  const defaults: QueueSettings = {
    minPlayers: Math.min(2, maxPlayers),
    maxPlayers,
    waitMs: 10_000,
    timeoutMs: 300_000,
    ratingGap: undefined,
    ratingGapPerSecond: 0,
    lateJoin: false,
  };
  const settings = resolve(section, given, defaults, {
    minPlayers: PLAYERS,
    maxPlayers: PLAYERS,
    waitMs: DURATION,
    timeoutMs: DURATION,
    ratingGap: DURATION,
    ratingGapPerSecond: DURATION,
  });
  checkPlayers(section, settings);
  return settings;
}
