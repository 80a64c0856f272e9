import type { Identity } from '../hooks.js';
import type { Reservation } from '../room/parts.js';
import type { MaybePromise } from '../support/task.js';
import type { RelayBuild } from './relay-build.js';

/** A relay that has not renewed its lease for this long counts as dead. */
export const LEASE_MS = 1500;
/** A relay's public rooms are forgotten if it does not list them again within this long. */
export const PUBLISHED_TTL_MS = 5000;
/** A room that nobody stores or takes over for this long is forgotten. */
export const ROOM_TTL_MS = 300_000;
/** A relay that comes back from being cut off for less than this learns that a match has ended without it. */
export const ENDED_TTL_MS = 86_400_000;

export interface RelayInfo {
  readonly id: string;
  /** Where clients reach this relay and no other. */
  readonly url: string;
  readonly draining: boolean;
  readonly rooms: number;
  readonly build: RelayBuild;
}

/** The right to seal a room. A higher epoch ends every lower one. */
export interface Ownership {
  readonly code: string;
  readonly relayId: string;
  readonly epoch: number;
}

/** What decides who may carry a stored room on, which a relay reads before it takes the room. */
export interface RoomLabel {
  readonly matchId: string;
  /** Names the build of the relay that opened the room. */
  readonly buildId: string;
  readonly ended: boolean;
  /** The owner has stopped, so this is the whole log and another relay may take the room at once. */
  readonly handedOver: boolean;
  /** Those of the players' resume tokens. */
  readonly tokenHashes: readonly string[];
  /** How soon a live owner stores the room again. */
  readonly intervalMs: number;
}

export interface StoredRoom {
  readonly label: RoomLabel;
  readonly facts: Uint8Array;
  readonly log: Uint8Array;
  readonly sealedTick: number;
  /** Names the checkpoint, so that an unchanged one need not be sent again. Empty if there is none. */
  readonly checkpointKey: string;
  readonly checkpoint: Uint8Array;
}

export interface TakenRoom extends Omit<StoredRoom, 'sealedTick'> {
  /** What has been appended since the room was stored, in order. */
  readonly tail: readonly Uint8Array[];
}

/** A stored room with no live owner. `ageMs` is the time since it was stored. */
export interface Orphan {
  readonly kind: 'orphan';
  readonly epoch: number;
  readonly label: RoomLabel;
  readonly ageMs: number;
}

export type Claim =
  | { readonly kind: 'none' }
  | { readonly kind: 'elsewhere'; readonly relay: RelayInfo }
  | { readonly kind: 'created'; readonly epoch: number }
  | Orphan;

/** `taken`: the match has gone on, or ended, on another relay. `displaced`: another match has its code. */
export type StoreOutcome = 'stored' | 'taken' | 'displaced';

export interface Applicant {
  readonly id: string;
  readonly relayId: string;
  readonly rating: number;
  readonly identity?: Identity;
}

export interface QueueEntry extends Applicant {
  readonly waitedMs: number;
  readonly reservation?: Reservation;
}

/** What relays share: who is alive, who owns each room, and who waits for a match. Each call is atomic. */
export interface Directory {
  /** `lapsed` says that the lease had run out, so that rooms may have been taken. `relays` are all live ones. */
  renew(relay: RelayInfo): MaybePromise<{ lapsed: boolean; relays: RelayInfo[] }>;
  retire(relayId: string): MaybePromise<void>;

  /** Says what has the code, and with `create` gives a free one to the relay. A finished match has none. */
  claim(code: string, relayId: string, create: boolean): MaybePromise<Claim>;
  /** Takes an orphan, whose epoch is one below the ownership's. Undefined if it is no longer that orphan. */
  take(ownership: Ownership): MaybePromise<TakenRoom | undefined>;
  store(ownership: Ownership, room: StoredRoom): MaybePromise<StoreOutcome>;
  /** Keeps a stretch of the log until a store covers its last tick. False unless the room is still the relay's. */
  append(ownership: Ownership, sealedTick: number, stretch: Uint8Array): MaybePromise<boolean>;
  /** Records a match's end. True for one relay only, and not for one that the match was taken from. */
  finish(ownership: Ownership, matchId: string): MaybePromise<boolean>;
  remove(ownership: Ownership): MaybePromise<void>;

  /** Adds those of `present` that the queue lacks, drops this relay's others, and lists every live entry. */
  syncQueue(queue: string, relayId: string, present: readonly Applicant[]): MaybePromise<QueueEntry[]>;
  /** Gives each entry its reservation, or changes nothing and returns false if any has gone or has one. */
  assign(queue: string, reservations: ReadonlyMap<string, Reservation>): MaybePromise<boolean>;

  /** Replaces the relay's list of public rooms, which is JSON that the directory does not read. */
  publishRooms(relayId: string, json: string): MaybePromise<void>;
  /** The lists of the other live relays. */
  publishedRooms(relayId: string): MaybePromise<string[]>;

  close(): MaybePromise<void>;
}
