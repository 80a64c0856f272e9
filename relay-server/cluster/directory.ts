import type { Identity } from '../hooks.js';
import type { Reservation } from '../room/room.js';
import type { MaybePromise } from '../support/task.js';

/** A relay that has not renewed its lease for this long counts as dead. */
export const LEASE_MS = 1500;
/** A room that nobody stores or takes over for this long is forgotten. */
export const ROOM_TTL_MS = 300_000;

export interface RelayInfo {
  readonly id: string;
  /** Where clients reach this relay and no other. */
  readonly url: string;
  readonly draining: boolean;
  readonly rooms: number;
}

/** The right to seal a room. A higher epoch ends every lower one. */
export interface Ownership {
  readonly code: string;
  readonly relayId: string;
  readonly epoch: number;
}

export interface StoredRoom {
  readonly facts: string;
  readonly log: Uint8Array;
  /** Names the checkpoint, so that an unchanged one need not be sent again. Empty if there is none. */
  readonly checkpointKey: string;
  readonly checkpoint: Uint8Array;
  /** The owner has stopped, so this is the whole log and any relay may claim the room at once. */
  readonly handedOver: boolean;
}

/** How much a claim may do: only look, also take a room with no live owner, or also make a new one. */
export type ClaimMode = 'find' | 'take' | 'create';

export type Claim =
  | { readonly kind: 'none' }
  | { readonly kind: 'elsewhere'; readonly url: string }
  | { readonly kind: 'created'; readonly epoch: number }
  | { readonly kind: 'taken'; readonly epoch: number; readonly room: StoredRoom };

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

  claim(code: string, relayId: string, mode: ClaimMode): MaybePromise<Claim>;
  /** False if the room belongs to another relay now. */
  store(ownership: Ownership, room: StoredRoom): MaybePromise<boolean>;
  remove(ownership: Ownership): MaybePromise<void>;

  /** Adds those of `present` that the queue lacks, drops this relay's others, and lists every live entry. */
  syncQueue(queue: string, relayId: string, present: readonly Applicant[]): MaybePromise<QueueEntry[]>;
  /** Gives each entry its reservation, or changes nothing and returns false if any has gone or has one. */
  assign(queue: string, reservations: ReadonlyMap<string, Reservation>): MaybePromise<boolean>;

  close(): MaybePromise<void>;
}
