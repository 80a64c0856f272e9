import type { Timer } from '../../ts/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { Room } from '../room/room.js';
import { messageOf } from '../support/logger.js';
import { type MaybePromise, run, spawn, type Task, wait } from '../support/task.js';
import { type Directory, LEASE_MS, type Ownership, type RelayInfo } from './directory.js';
import { toStoredRoom } from './stored-room.js';

const RENEW_INTERVAL_MS = LEASE_MS / 5;
const STORE_INTERVAL_MS = 2000;
/** A room's whole log goes with each store, so a long one is stored less often. */
const STORE_BYTES_PER_MS = 100;
const MAX_STORE_INTERVAL_MS = 60_000;
const ADVERTISED_RELAYS = 16;

interface Ward {
  dueAtMs: number;
  /** The store under way. It never rejects. */
  storing?: MaybePromise<void>;
}

/** Keeps this relay's lease alive and its rooms stored, so that another relay can carry them on. */
export class Custodian {
  /** Whether the last renewal worked. */
  reachable = true;
  draining = false;
  private others: readonly RelayInfo[] = [];
  private readonly wards = new Map<Room, Ward>();
  private readonly unremoved = new Set<Ownership>();
  private timer: Timer | undefined;
  private stopped = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly directory: Directory,
    private readonly relayId: string,
    private readonly url: string,
  ) {}

  /** The relays that take new rooms, least loaded first. */
  get peerUrls(): string[] {
    const open = this.others.filter((relay) => !relay.draining).sort((a, b) => a.rooms - b.rooms);
    return open.slice(0, ADVERTISED_RELAYS).map((relay) => relay.url);
  }

  *start(): Task<void> {
    yield* this.renew();
    if (this.stopped) return;
    this.timer = this.env.clock.schedule(() => this.inBackground(this.start()), RENEW_INTERVAL_MS);
  }

  *stop(): Task<void> {
    this.stopped = true;
    this.timer?.cancel();
    yield* this.quietly(() => this.directory.retire(this.relayId));
  }

  watch(room: Room): void {
    this.wards.set(room, { dueAtMs: 0 });
  }

  /** Stores the room as soon as the call under way has finished changing it. */
  hurry(room: Room): void {
    const ward = this.wards.get(room);
    if (!ward || ward.dueAtMs < 0) return;
    ward.dueAtMs = -1;
    this.env.clock.schedule(() => this.storeIfDue(room, ward), 0);
  }

  /** Stops storing a room, and takes it off the directory unless it lives on. */
  *forget(room: Room, moved: boolean): Task<void> {
    const ward = this.wards.get(room);
    this.wards.delete(room);
    if (moved) return;
    yield* wait(ward?.storing);
    yield* this.remove(this.ownershipOf(room));
  }

  *handOver(room: Room, url: string): Task<void> {
    const links = room.pause();
    yield* wait(this.wards.get(room)?.storing);
    const stored = yield* this.quietly(() =>
      this.directory.store(this.ownershipOf(room), toStoredRoom(room.toRecord(), true)),
    );
    if (stored === undefined) {
      room.unpause();
      this.hurry(room);
      for (const link of links) link.close('Unavailable', 'The room could not move, and goes on here.');
      return;
    }
    this.env.counters.handOvers++;
    room.close('Redirected', 'The room was handed over.', true);
    for (const link of links) {
      link.send({ type: 'Redirect', url });
      link.close('Redirected', 'The room has moved to another relay.');
    }
  }

  *renew(): Task<void> {
    const { relayId: id, url, draining } = this;
    const lease = yield* this.quietly(() =>
      this.directory.renew({ id, url, draining, rooms: this.wards.size }),
    );
    if (!lease || this.stopped) return;
    if (!this.reachable) this.env.log('info', 'directory reachable', {});
    this.reachable = true;
    this.others = lease.relays.filter((relay) => relay.id !== id);
    for (const ownership of this.unremoved) this.inBackground(this.remove(ownership));
    for (const [room, ward] of this.wards) {
      // Storing is how a relay learns that a room was taken, and how an emptied directory fills again.
      if (lease.lapsed) ward.dueAtMs = 0;
      this.storeIfDue(room, ward);
    }
  }

  private storeIfDue(room: Room, ward: Ward): void {
    const nowMs = this.env.clock.now();
    if (ward.storing || room.paused || !this.reachable || nowMs < ward.dueAtMs) return;
    const intervalMs = Math.max(STORE_INTERVAL_MS, room.log.bytes / STORE_BYTES_PER_MS);
    ward.dueAtMs = nowMs + Math.min(intervalMs, MAX_STORE_INTERVAL_MS);
    ward.storing = run(this.store(room, ward));
  }

  private *store(room: Room, ward: Ward): Task<void> {
    const { sealedTick } = room.log;
    const record = room.hooks.guard('ctx.data', () => toStoredRoom(room.toRecord(), false));
    const stored =
      record && (yield* this.quietly(() => this.directory.store(this.ownershipOf(room), record)));
    ward.storing = undefined;
    if (stored === false) {
      this.env.log('warn', 'room lost', { match: room.plan.matchId, epoch: room.epoch });
      room.close('Unavailable', 'Another relay has taken the room over.', true);
    } else if (stored) {
      room.storedTick = sealedTick;
      if (ward.dueAtMs < 0) this.storeIfDue(room, ward);
    }
  }

  private *remove(ownership: Ownership): Task<void> {
    this.unremoved.delete(ownership);
    try {
      yield* wait(this.directory.remove(ownership));
    } catch {
      this.unremoved.add(ownership);
    }
  }

  /** Undefined if the directory failed, which is logged once for each outage. */
  private *quietly<T>(call: () => MaybePromise<T>): Task<T | undefined> {
    try {
      return yield* wait(call());
    } catch (error) {
      if (this.reachable) this.env.log('warn', 'directory unreachable', { error: messageOf(error) });
      this.reachable = false;
      return undefined;
    }
  }

  private inBackground(task: Task<void>): void {
    spawn(task, (error) => this.env.log('error', 'upkeep failed', { error: messageOf(error) }));
  }

  private ownershipOf({ plan, epoch }: Room): Ownership {
    return { code: plan.code, relayId: this.relayId, epoch };
  }
}
