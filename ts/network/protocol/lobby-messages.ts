/** What the members of a room tell each other outside the log. */
import { type Field, hex, int, oneOf, optional, prose, struct, text } from './fields.js';

export const MAX_CHAT_BYTES = 1024;

const SENDERS = ['player', 'spectator', 'server'] as const;
const REQUESTS = ['message'] as const;
const REFUSALS = ['TooMany', 'Hook', 'NotConnected'] as const;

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

export type LobbyRequest = Say;
export type LobbyNotice = Said | RequestRefused;

export type Table<M extends { type: string }> = {
  [T in M['type']]: Field<Omit<Extract<M, { type: T }>, 'type'>>;
};

export const lobbyRequests: Table<LobbyRequest> = {
  Say: struct({ text: text(MAX_CHAT_BYTES) }),
};

export const lobbyNotices: Table<LobbyNotice> = {
  Said: struct({ text: text(MAX_CHAT_BYTES), from: oneOf(SENDERS), slot: int, playerId: optional(hex(16)) }),
  RequestRefused: struct({ request: oneOf(REQUESTS), reason: oneOf(REFUSALS), message: prose(1024) }),
};
