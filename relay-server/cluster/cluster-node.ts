import type { Timer } from '../../ts/network/protocol/index.js';
import type { RoomEnvironment } from '../room/environment.js';
import type { Member } from '../room/member.js';
import { sift } from '../room/portable-data.js';
import type { Room } from '../room/room.js';
import type { RoomFacts, RoomRecord } from '../room/room-record.js';
import { messageOf } from '../support/logger.js';
import { type MaybePromise, run, spawn, type Task, wait } from '../support/task.js';
import { type Directory, LEASE_MS, type Ownership, type RelayInfo, type StoreOutcome } from './directory.js';
import type { MatchEndings } from './match-endings.js';
import { buildOf, idOf, type RelayBuild } from './relay-build.js';
import { toStoredRoom } from './stored-room.js';
import { TailWriter } from './tail-writer.js';

const RENEW_INTERVAL_MS = LEASE_MS / 5;
const STORE_INTERVAL_MS = 2000;
/** A room's whole log goes with each store, so a long one is stored less often. */
const STORE_BYTES_PER_MS = 100;
const MAX_STORE_INTERVAL_MS = 60_000;
const HURRIED_STORES_PER_INTERVAL = 8;
const ADVERTISED_RELAYS = 16;
const IMMOVABLE = 'It holds something other than data, such as a function or an instance of a class.';

interface Keeping {
  dueAtMs: number;
  storedAtMs: number;
  /** Brings the store that a change has asked for too soon after the last. */
  resting?: Timer;
  /** The store under way. It never rejects. */
  storing?: MaybePromise<void>;
  /** The resume tokens that the directory may know, and that could therefore take the room over. */
  tokenHashes: Set<string>;
  /** The keys of `ctx.data` that could not move when it was last stored. */
  immovable: readonly string[];
  readonly tail: TailWriter;
}

/** Keeps this relay's lease alive and its rooms stored, so that another relay can carry them on. */
export class ClusterNode {
  /** Whether the last renewal worked. */
  reachable = true;
  draining = false;
  private readonly build: RelayBuild;
  private readonly buildId: string;
  private others: readonly RelayInfo[] = [];
  private readonly kept = new Map<Room, Keeping>();
  private readonly unremoved = new Set<Ownership>();
  private timer: Timer | undefined;
  private stopped = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly directory: Directory,
    private readonly relayId: string,
    private readonly url: string,
    private readonly endings: MatchEndings,
  ) {
    this.build = buildOf(env);
    this.buildId = idOf(this.build);
  }

  /** The relays that take new rooms, least loaded first. */
  get peers(): RelayInfo[] {
    return this.others.filter((relay) => !relay.draining).sort((a, b) => a.rooms - b.rooms);
  }

  /** Where those of them are that may carry this relay's rooms on. */
  get heirUrls(): string[] {
    const heirs = this.peers.filter(({ build }) => idOf(build) === this.buildId);
    return heirs.slice(0, ADVERTISED_RELAYS).map((relay) => relay.url);
  }

  /** Whether the cluster has gone on to another build, so that this relay's rooms have no future but here. */
  get superseded(): boolean {
    return this.peers.length > 0 && this.heirUrls.length === 0;
  }

  /** Whether the room has to finish here although other relays run. */
  isStranded(room: Room): boolean {
    return this.superseded || (this.peers.length > 0 && !!this.kept.get(room)?.immovable.length);
  }

  *start(): Task<void> {
    yield* this.renew();
    if (this.stopped) return;
    this.timer = this.env.clock.schedule(() => this.inBackground(this.start()), RENEW_INTERVAL_MS);
  }

  *stop(): Task<void> {
    this.stopped = true;
    this.timer?.cancel();
    yield* this.endings.stop();
    yield* this.quietly(() => this.directory.retire(this.relayId));
  }

  watch(room: Room): void {
    const pages = room.roster.players.filter(({ record }) => record.hostSlot === undefined);
    const tokenHashes = new Set(pages.map(({ record }) => record.tokenHash));
    const tail = new TailWriter(room, (tick, stretch) => this.append(room, tick, stretch), this.logFailure);
    const keeping: Keeping = { dueAtMs: 0, storedAtMs: -Infinity, tokenHashes, immovable: [], tail };
    this.kept.set(room, keeping);
    const stayedToClose = new Set<Member>();
    room.hooks.observers.push({
      onDisconnected(member) {
        if (room.closed) stayedToClose.add(member);
      },
      onMatchEnd: () => {
        const linked = room.roster.players.filter((player) => player.link ?? stayedToClose.has(player));
        this.endings.begin(room, this.ownershipOf(room), this.areAllPlayers(linked, keeping));
      },
    });
  }

  /** Stores the room as soon as the call under way has finished changing it, or with `soon`, at a bounded rate. */
  hurry(room: Room, pace: 'now' | 'soon' = 'now'): void {
    const { clock } = this.env;
    const keeping = this.kept.get(room);
    if (!keeping || keeping.dueAtMs < 0) return;
    const restMs = keeping.storedAtMs + storeIntervalOf(room) / HURRIED_STORES_PER_INTERVAL - clock.now();
    if (pace === 'soon' && restMs > 0) {
      keeping.resting ??= clock.schedule(() => this.hurry(room), restMs);
      return;
    }
    keeping.dueAtMs = -1;
    clock.schedule(() => this.storeIfDue(room, keeping), 0);
  }

  onceStored(room: Room, tick: number, tell: () => void): void {
    this.kept.get(room)?.tail.onceStored(tick, tell);
  }

  /** Stops storing a room, and takes it off the directory unless it lives on. */
  *forget(room: Room, moved: boolean): Task<void> {
    const keeping = this.kept.get(room);
    this.kept.delete(room);
    keeping?.resting?.cancel();
    if (moved) return;
    yield* wait(keeping?.storing);
    yield* this.remove(this.ownershipOf(room));
  }

  /** Stores a room that is about to open here. */
  *adopt(record: RoomRecord): Task<boolean> {
    const { plan, epoch } = record.facts;
    const room = toStoredRoom(record, {
      buildId: this.buildId,
      handedOver: false,
      intervalMs: STORE_INTERVAL_MS,
    });
    const ownership = { code: plan.code, relayId: this.relayId, epoch };
    return (yield* this.quietly(() => this.directory.store(ownership, room))) === 'stored';
  }

  *handOver(room: Room, url: string): Task<void> {
    const keeping = this.kept.get(room);
    if (!keeping || this.endings.holds(room) || keeping.immovable.length > 0) return;
    this.siftData(room, keeping);
    if (keeping.immovable.length > 0) return;
    const links = room.pause();
    yield* wait(keeping.storing);
    const outcome = yield* this.send(room, keeping, true);
    if (outcome !== 'stored') {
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
    const { relayId: id, url, draining, build } = this;
    const lease = yield* this.quietly(() =>
      this.directory.renew({ id, url, draining, build, rooms: this.kept.size }),
    );
    if (!lease || this.stopped) return;
    if (!this.reachable) this.env.log('info', 'directory reachable', {});
    this.reachable = true;
    this.others = lease.relays.filter((relay) => relay.id !== id);
    this.endings.retry();
    for (const ownership of this.unremoved) this.inBackground(this.remove(ownership));
    for (const [room, keeping] of this.kept) {
      // Storing is how a relay learns that a room was taken, and how an emptied directory fills again.
      if (lease.lapsed) keeping.dueAtMs = 0;
      this.storeIfDue(room, keeping);
    }
  }

  private storeIfDue(room: Room, keeping: Keeping): void {
    const nowMs = this.env.clock.now();
    if (keeping.storing || room.paused || !this.reachable || nowMs < keeping.dueAtMs) return;
    keeping.dueAtMs = nowMs + storeIntervalOf(room);
    keeping.storedAtMs = nowMs;
    keeping.resting?.cancel();
    keeping.resting = undefined;
    keeping.storing = run(this.store(room, keeping));
  }

  private *store(room: Room, keeping: Keeping): Task<void> {
    const { sealedTick } = room.log;
    const outcome = yield* this.send(room, keeping, false);
    keeping.storing = undefined;
    if (outcome === 'stored') {
      room.storedTick = sealedTick;
      if (keeping.dueAtMs < 0) this.storeIfDue(room, keeping);
    } else if (outcome) {
      this.env.log('warn', 'room lost', { match: room.plan.matchId, epoch: room.epoch, outcome });
      if (outcome === 'taken') room.close('Unavailable', 'Another relay has taken the room over.', true);
      else room.close('RoomClosed', "The relay was cut off, and the room's code has gone to a new match.");
    }
  }

  private *send(room: Room, keeping: Keeping, handedOver: boolean): Task<StoreOutcome | undefined> {
    const terms = { buildId: this.buildId, handedOver, intervalMs: storeIntervalOf(room) };
    const record = room.toRecord();
    const facts = { ...record.facts, data: this.siftData(room, keeping) };
    const stored = toStoredRoom({ ...record, facts }, terms);
    const { tokenHashes } = stored.label;
    // A store that fails may still have arrived.
    for (const hash of tokenHashes) keeping.tokenHashes.add(hash);
    const outcome = yield* this.quietly(() => this.directory.store(this.ownershipOf(room), stored));
    if (outcome === 'stored') keeping.tokenHashes = new Set(tokenHashes);
    return outcome;
  }

  private *append(room: Room, sealedTick: number, stretch: Uint8Array): Task<boolean | undefined> {
    if (!this.reachable) return undefined;
    const isOwner = yield* this.quietly(() =>
      this.directory.append(this.ownershipOf(room), sealedTick, stretch),
    );
    // A store finds out what has become of the room.
    if (isOwner === false) this.hurry(room);
    return isOwner;
  }

  /** What of `ctx.data` can be stored. A key that cannot move is logged as it appears. */
  private siftData(room: Room, keeping: Keeping): RoomFacts['data'] {
    const { portable, immovable } = sift(room.context.data);
    for (const key of immovable.filter((key) => !keeping.immovable.includes(key))) {
      this.env.counters.hookErrors++;
      this.env.log('error', 'ctx.data cannot move', { match: room.plan.matchId, key, cause: IMMOVABLE });
    }
    keeping.immovable = immovable;
    return portable;
  }

  /** Only a player takes a room over, so one whose players are all here has not been taken. */
  private areAllPlayers(linked: readonly Member[], keeping: Keeping): boolean {
    const present = linked.filter((player) => this.env.clock.now() - player.heardAtMs < LEASE_MS);
    return [...keeping.tokenHashes].every((hash) => present.some(({ record }) => record.tokenHash === hash));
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
    spawn(task, this.logFailure);
  }

  private readonly logFailure = (error: unknown): void =>
    this.env.log('error', 'upkeep failed', { error: messageOf(error) });

  private ownershipOf({ plan, epoch }: Room): Ownership {
    return { code: plan.code, relayId: this.relayId, epoch };
  }
}

function storeIntervalOf(room: Room): number {
  return Math.min(Math.max(STORE_INTERVAL_MS, room.log.bytes / STORE_BYTES_PER_MS), MAX_STORE_INTERVAL_MS);
}
