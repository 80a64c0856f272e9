import {
  type CloseReason,
  fromHex,
  NO_SLOT,
  type OutgoingStream,
  type Role,
  type SyncCause,
  type Transfer,
} from '../../ts/network/protocol/index.js';
import type { Identity, Player } from '../hooks.js';
import { sha256Hex } from '../support/sha256.js';
import type { Link } from './environment.js';
import type { ReplicaHandles } from './replica-handles.js';

/** No ballot waits for a player whose game loop has been silent for this long. */
export const ACTIVE_MS = 10_000;

/** What outlives a move to another relay. */
export interface MemberRecord {
  readonly role: Role;
  readonly slot: number;
  readonly playerId: string;
  readonly identity?: Identity;
  /** Only the hash is kept, so that neither the directory nor a comparison's timing gives a token away. */
  tokenHash: string;
  joinTick: number;
  lastSeq: number;
  /** The tick of the player's newest entry. No later entry goes before it. */
  lastTick: number;
  /** Whether the hooks were last told of a disconnect. */
  away: boolean;
  /** The payload of the player's properties, in hex. */
  properties?: string;
  /** Whether those of its `Hello` have been taken. From then on the room's copy counts. */
  introduced?: boolean;
  /** Whether the log has a `Release` for the player, and no `Join` since. */
  released?: boolean;
  /** For a guest, the slot of the player whose connection it shares, and the hash of the ticket that it came with. */
  hostSlot?: number;
  ticketHash?: string;
}

/** A player for whom a new room holds a seat. One from the last match brings its slot and properties. */
export type Entrant = Pick<MemberRecord, 'role'> & Partial<MemberRecord>;

/** A player or spectator, from admission until it leaves. It outlasts its connections. */
export class Member {
  link: Link | undefined;
  /** The further players on its connection. Replaced and never changed, so a loop over it survives a leave. */
  guests: readonly Member[] = [];
  /** For a guest: whose connection it shares, and the client's number for it once that connection has claimed it. */
  host: Member | undefined;
  guestId: number | undefined;
  /** When the game loop was last known to run. */
  heardAtMs: number;
  disconnectedAtMs: number;
  /** How many more inputs fit on `record.lastTick`. */
  roomOnLastTick = 0;
  /** Whether its game loop has ever run, so that it has loaded the room's state. */
  hasRun = false;
  ready = false;
  wantsRematch = false;
  /** The tick of a verdict against this member, until a vote clears it or it loads the agreed state. */
  divergedAtTick: number | undefined;
  /** The tick of the state that it was last put right with, and how many repairs in a row have not held. */
  repairedTick = -Infinity;
  failedRepairs = 0;
  /** Set from when a system throws on its client until that runs again. */
  stopped: { sinceMs: number; readonly cause: string } | undefined;
  /** The tick that its `setup` left, once that is known. */
  firstTick: number | undefined;
  syncId = 0;
  syncedAtMs = -Infinity;
  wantsReload = false;
  /** How far its connection has got in the log, or for a replica, in its deltas. */
  stream: OutgoingStream | undefined;
  /** For a replica, the entities that its inputs can name. */
  handles: ReplicaHandles = new Map();
  /** The `Sync` that has not wholly arrived. It outlasts a connection, so that its download can go on. */
  syncing: { readonly cause: SyncCause; readonly state: Transfer | undefined } | undefined;
  /** How long its last upload of a checkpoint took. */
  uploadMs = 0;
  /** It has run the log again for want of a checkpoint, and no vote has found it right since. */
  reranAlone = false;
  readonly player: Player;

  constructor(
    readonly record: MemberRecord,
    nowMs: number,
  ) {
    this.heardAtMs = this.disconnectedAtMs = nowMs;
    const isConnected = (): boolean => this.connected;
    const hostPlayer = (): Player | undefined => this.host?.player;
    this.player = {
      slot: record.slot,
      id: fromHex(record.playerId),
      identity: record.identity,
      get connected() {
        return isConnected();
      },
      get sharesWith() {
        return hostPlayer();
      },
    };
  }

  get slot(): number {
    return this.record.slot;
  }

  get seated(): boolean {
    return this.record.slot !== NO_SLOT;
  }

  get connected(): boolean {
    return this.link !== undefined || this.guestId !== undefined;
  }

  /** Itself, and the guests that its connection has claimed. */
  get party(): Member[] {
    return [this, ...this.guests.filter((guest) => guest.connected)];
  }

  /** A page runs one simulation, so it has one vote however many play on it. */
  get votes(): boolean {
    return this.record.role === 'player' && this.record.hostSlot === undefined;
  }

  becomeGuestOf(host: Member): void {
    this.host = host;
    this.record.hostSlot = host.slot;
    host.guests = [...host.guests, this];
  }

  /** Tells a guest's page that the seat is no longer its own. */
  partFromHost(reason: CloseReason, message: string): void {
    const { host, guestId: id } = this;
    if (!host) return;
    if (id !== undefined) host.link?.send({ type: 'PlayerRemoved', id, reason, message });
    host.guests = host.guests.filter((guest) => guest !== this);
    this.guestId = undefined;
  }

  isActive(nowMs: number): boolean {
    return nowMs - this.heardAtMs < ACTIVE_MS;
  }

  /** Its game loop has just run. */
  hear(nowMs: number): void {
    this.hasRun = true;
    this.heardAtMs = nowMs;
    if (!this.diverged) this.stopped = undefined;
  }

  get diverged(): boolean {
    return this.divergedAtTick !== undefined;
  }

  /** Its state was the agreed one at `tick`, which answers any earlier verdict. */
  clearUpTo(tick: number): void {
    if ((this.divergedAtTick ?? 0) > tick) return;
    this.divergedAtTick = undefined;
    this.reranAlone = false;
  }

  /** Whether it simulates the match from the log. */
  get readsLog(): boolean {
    return this.record.role !== 'replica';
  }
}

export function playerIdOf(subject: string): string {
  const isUuid = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(subject);
  return isUuid ? subject.replaceAll('-', '').toLowerCase() : sha256Hex(subject).slice(0, 32);
}
