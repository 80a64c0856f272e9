/** What goes on around a match, outside the log: chat, properties and the list of public rooms. */
import { LIMITS } from '../../../schema/limits.js';
import { PROPERTY_OWNERS } from '../../../schema/model.js';
import { SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import type { PropertyOwner, PropertyPatch } from '../../simulation/inputs/properties.js';
import { MAX_NAME_BYTES } from './constants.js';
import {
  blob,
  bool,
  type Field,
  hex,
  int,
  list,
  oneOf,
  optional,
  prose,
  struct,
  text,
  uint,
} from './fields.js';

export const MAX_CHAT_BYTES = 1024;
export const MAX_LISTED_ROOMS = 100;

const SENDERS = ['player', 'spectator', 'server'] as const;
const REQUESTS = ['message', 'properties'] as const;
const REFUSALS = ['TooMany', 'Hook', 'NotConnected', 'NotAllowed'] as const;

export interface RoomMessage {
  /** Whatever its sender typed: show it as text, never as markup. */
  readonly text: string;
  readonly from: (typeof SENDERS)[number];
  /** -1 unless it is from a player. */
  readonly slot: number;
  /** 32 hex digits. Absent from the server's. */
  readonly playerId?: string;
}

export interface RefusedRequest {
  readonly request: (typeof REQUESTS)[number];
  readonly reason: (typeof REFUSALS)[number];
  /** A sentence for a person. */
  readonly message: string;
}

/** Comes back as `Said`, unless the hook leaves its sender out, or gets a `RequestRefused`. */
export interface Say {
  readonly type: 'Say';
  readonly text: string;
}

export interface Said extends RoomMessage {
  readonly type: 'Said';
}

export interface RequestRefused extends RefusedRequest {
  readonly type: 'RequestRefused';
}

/** Comes back as `Properties`, or gets a `RequestRefused`. */
export interface SetProperties extends PropertyPatch {
  readonly type: 'SetProperties';
  readonly owner: PropertyOwner;
}

/** All of them after `Welcome`, and then those that change. Sent only if the schema has properties. */
export interface Properties {
  readonly type: 'Properties';
  readonly hostSlot: number;
  /** Every slot that is held. The client forgets the properties of the others. */
  readonly slots: readonly number[];
  readonly room?: Uint8Array;
  readonly players: readonly Uint8Array[];
}

/** Opens a connection that gets one `RoomList`, and is closed. */
export interface ListRooms {
  readonly type: 'ListRooms';
  readonly schemaHash: string;
}

export interface PublicRoom<Values = Readonly<Record<string, unknown>>> {
  /** The code to join it with. */
  readonly room: string;
  readonly players: number;
  readonly maxPlayers: number;
  /** Whether it has left its lobby. */
  readonly started: boolean;
  /** Whether it has a slot for a new player. */
  readonly joinable: boolean;
  readonly gameVersion: string;
  /** Empty if the schema has none. */
  readonly properties: Values;
}

export interface RoomList {
  readonly type: 'RoomList';
  readonly rooms: readonly PublicRoom<Uint8Array>[];
}

export type LobbyRequest = Say | SetProperties;
export type LobbyNotice = Said | Properties | RequestRefused | RoomList;

export type Table<M extends { type: string }> = {
  [T in M['type']]: Field<Omit<Extract<M, { type: T }>, 'type'>>;
};

const payload = blob(LIMITS.payloadBytes);
const patchFields = { fields: list(uint, LIMITS.fieldsPerRecord), payload };
export const propertyPatch = struct<PropertyPatch>(patchFields);

const publicRoom = struct<PublicRoom<Uint8Array>>({
  room: text(MAX_NAME_BYTES),
  players: uint,
  maxPlayers: uint,
  started: bool,
  joinable: bool,
  gameVersion: text(MAX_NAME_BYTES),
  properties: payload,
});

export const lobbyRequests: Table<LobbyRequest> = {
  Say: struct({ text: text(MAX_CHAT_BYTES) }),
  SetProperties: struct({ owner: oneOf(PROPERTY_OWNERS), ...patchFields }),
};

export const lobbyNotices: Table<LobbyNotice> = {
  Said: struct({ text: text(MAX_CHAT_BYTES), from: oneOf(SENDERS), slot: int, playerId: optional(hex(16)) }),
  Properties: struct({
    hostSlot: int,
    slots: list(uint, SERVER_SLOT),
    room: optional(payload),
    players: list(payload, SERVER_SLOT),
  }),
  RequestRefused: struct({ request: oneOf(REQUESTS), reason: oneOf(REFUSALS), message: prose(1024) }),
  RoomList: struct({ rooms: list(publicRoom, MAX_LISTED_ROOMS) }),
};
