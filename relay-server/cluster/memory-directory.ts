import type { Clock } from '../../ts/protocol/index.js';
import type { Reservation } from '../room/room.js';
import {
  type Applicant,
  type Claim,
  type ClaimMode,
  type Directory,
  LEASE_MS,
  type Ownership,
  type QueueEntry,
  type RelayInfo,
  type StoredRoom,
} from './directory.js';

interface Listing {
  readonly ownerId: string | undefined;
  readonly epoch: number;
  readonly room?: StoredRoom;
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
  private readonly queues = new Map<string, Map<string, Waiting>>();

  constructor(private readonly clock: Clock) {}

  renew(relay: RelayInfo): { lapsed: boolean; relays: RelayInfo[] } {
    const lapsed = !this.liveRelay(relay.id);
    this.leases.set(relay.id, { relay, untilMs: this.clock.now() + LEASE_MS });
    return { lapsed, relays: [...this.leases.keys()].flatMap((id) => this.liveRelay(id) ?? []) };
  }

  retire(relayId: string): void {
    this.leases.delete(relayId);
  }

  claim(code: string, relayId: string, mode: ClaimMode): Claim {
    const { ownerId, epoch: lastEpoch = 0, room } = this.rooms.get(code) ?? {};
    const owner = ownerId === relayId ? undefined : this.liveRelay(ownerId);
    if (owner) return { kind: 'elsewhere', url: owner.url };
    if (mode === 'find' || (mode === 'take' && !room)) return { kind: 'none' };
    const epoch = lastEpoch + 1;
    this.rooms.set(code, { ownerId: relayId, epoch, room });
    return room ? { kind: 'taken', epoch, room } : { kind: 'created', epoch };
  }

  store(ownership: Ownership, room: StoredRoom): boolean {
    if (!this.permits(ownership)) return false;
    const ownerId = room.handedOver ? undefined : ownership.relayId;
    this.rooms.set(ownership.code, { ownerId, epoch: ownership.epoch, room });
    return true;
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

  close(): void {
    // There is nothing to let go of.
  }

  private liveRelay(id: string | undefined): RelayInfo | undefined {
    const lease = id === undefined ? undefined : this.leases.get(id);
    return lease && lease.untilMs > this.clock.now() ? lease.relay : undefined;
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
