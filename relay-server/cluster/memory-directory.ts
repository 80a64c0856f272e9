import type { Clock } from '../../ts/network/protocol/index.js';
import type { Reservation } from '../room/parts.js';
import {
  type Applicant,
  type Claim,
  type Directory,
  ENDED_TTL_MS,
  LEASE_MS,
  type Ownership,
  PUBLISHED_TTL_MS,
  type QueueEntry,
  type RelayInfo,
  type StoredRoom,
  type StoreOutcome,
  type TakenRoom,
} from './directory.js';

interface Listing {
  readonly ownerId: string | undefined;
  readonly epoch: number;
  readonly stored?: { readonly room: StoredRoom; readonly atMs: number };
  readonly tail?: { readonly sealedTick: number; readonly stretch: Uint8Array }[];
}

interface Waiting {
  readonly applicant: Applicant;
  readonly sinceMs: number;
  reservation?: Reservation;
}

/** The directory of a relay that runs alone, or of several in one process. */
export class MemoryDirectory implements Directory {
  private readonly leases = new Map<string, { relay: RelayInfo; untilMs: number }>();
  private readonly rooms = new Map<string, Listing>();
  /** Who ended each match, oldest first. */
  private readonly ended = new Map<string, { relayId: string; atMs: number }>();
  private readonly queues = new Map<string, Map<string, Waiting>>();
  private readonly published = new Map<string, { json: string; untilMs: number }>();

  constructor(private readonly clock: Clock) {}

  renew(relay: RelayInfo): { lapsed: boolean; relays: RelayInfo[] } {
    const lapsed = !this.liveRelay(relay.id);
    this.leases.set(relay.id, { relay, untilMs: this.clock.now() + LEASE_MS });
    return { lapsed, relays: [...this.leases.keys()].flatMap((id) => this.liveRelay(id) ?? []) };
  }

  retire(relayId: string): void {
    this.leases.delete(relayId);
  }

  claim(code: string, relayId: string, create: boolean): Claim {
    const { owner, epoch, stored } = this.look(code, relayId);
    if (owner) return { kind: 'elsewhere', relay: owner };
    if (stored)
      return { kind: 'orphan', epoch, label: stored.room.label, ageMs: this.clock.now() - stored.atMs };
    if (!create) return { kind: 'none' };
    this.rooms.set(code, { ownerId: relayId, epoch: epoch + 1 });
    return { kind: 'created', epoch: epoch + 1 };
  }

  take({ code, relayId, epoch }: Ownership): TakenRoom | undefined {
    const { owner, epoch: lastEpoch, stored } = this.look(code, relayId);
    if (owner || !stored || epoch !== lastEpoch + 1) return undefined;
    const { tail = [] } = this.rooms.get(code) as Listing;
    this.rooms.set(code, { ownerId: relayId, epoch, stored, tail });
    const { label, facts, log, checkpointKey, checkpoint } = stored.room;
    return { label, facts, log, checkpointKey, checkpoint, tail: tail.map(({ stretch }) => stretch) };
  }

  store(ownership: Ownership, room: StoredRoom): StoreOutcome {
    const { code, relayId, epoch } = ownership;
    const { matchId, ended, handedOver } = room.label;
    if (!ended && (this.ended.get(matchId)?.relayId ?? relayId) !== relayId) return 'taken';
    if (!this.permits(ownership)) return this.lists(code, matchId) ? 'taken' : 'displaced';
    const stored = { room, atMs: this.clock.now() };
    const tail = this.rooms.get(code)?.tail?.filter(({ sealedTick }) => sealedTick > room.sealedTick) ?? [];
    this.rooms.set(code, { ownerId: handedOver ? undefined : relayId, epoch, stored, tail });
    return 'stored';
  }

  append(ownership: Ownership, sealedTick: number, stretch: Uint8Array): boolean {
    if (!this.permits(ownership)) return false;
    this.rooms.get(ownership.code)?.tail?.push({ sealedTick, stretch });
    return true;
  }

  finish(ownership: Ownership, matchId: string): boolean {
    const { code, relayId } = ownership;
    const nowMs = this.clock.now();
    for (const [id, { atMs }] of this.ended) {
      if (nowMs - atMs < ENDED_TTL_MS) break;
      this.ended.delete(id);
    }
    const taken = this.lists(code, matchId) && !this.permits(ownership);
    if (!taken && !this.ended.has(matchId)) this.ended.set(matchId, { relayId, atMs: nowMs });
    return this.ended.get(matchId)?.relayId === relayId;
  }

  remove(ownership: Ownership): void {
    if (this.permits(ownership)) this.rooms.delete(ownership.code);
  }

  syncQueue(queue: string, relayId: string, present: readonly Applicant[]): QueueEntry[] {
    const nowMs = this.clock.now();
    const entries = this.queues.get(queue) ?? new Map<string, Waiting>();
    const presentIds = new Set(present.map(({ id }) => id));
    for (const [id, { applicant }] of entries) {
      const stays = applicant.relayId === relayId ? presentIds.has(id) : this.liveRelay(applicant.relayId);
      if (!stays) entries.delete(id);
    }
    for (const applicant of present) {
      if (!entries.has(applicant.id)) entries.set(applicant.id, { applicant, sinceMs: nowMs });
    }
    if (entries.size > 0) this.queues.set(queue, entries);
    else this.queues.delete(queue);
    return [...entries.values()].map(({ applicant, sinceMs, reservation }) => ({
      ...applicant,
      waitedMs: nowMs - sinceMs,
      reservation,
    }));
  }

  assign(queue: string, reservations: ReadonlyMap<string, Reservation>): boolean {
    const entries = [...reservations.keys()].flatMap((id) => this.queues.get(queue)?.get(id) ?? []);
    if (entries.length < reservations.size || entries.some((entry) => entry.reservation)) return false;
    for (const entry of entries) entry.reservation = reservations.get(entry.applicant.id);
    return true;
  }

  publishRooms(relayId: string, json: string): void {
    this.published.set(relayId, { json, untilMs: this.clock.now() + PUBLISHED_TTL_MS });
  }

  publishedRooms(relayId: string): string[] {
    return [...this.published].flatMap(([id, { json, untilMs }]) =>
      id !== relayId && this.liveRelay(id) && untilMs > this.clock.now() ? json : [],
    );
  }

  close(): void {
    // There is nothing to let go of.
  }

  private liveRelay(id: string | undefined): RelayInfo | undefined {
    const lease = id === undefined ? undefined : this.leases.get(id);
    return lease && lease.untilMs > this.clock.now() ? lease.relay : undefined;
  }

  private look(code: string, relayId: string): Omit<Listing, 'ownerId'> & { owner?: RelayInfo } {
    const { ownerId, epoch = 0, stored } = this.rooms.get(code) ?? {};
    const finished = stored && !stored.room.label.ended && this.ended.has(stored.room.label.matchId);
    const owner = ownerId === relayId ? undefined : this.liveRelay(ownerId);
    return { owner, epoch, stored: finished ? undefined : stored };
  }

  private lists(code: string, matchId: string): boolean {
    return this.rooms.get(code)?.stored?.room.label.matchId === matchId;
  }

  private permits({ code, relayId, epoch }: Ownership): boolean {
    const listing = this.rooms.get(code);
    return (
      !listing ||
      listing.epoch < epoch ||
      (listing.epoch === epoch && (listing.ownerId ?? relayId) === relayId)
    );
  }
}
