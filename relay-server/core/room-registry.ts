import type { Build, Hello } from '../../ts/network/protocol/index.js';
import type { ClusterNode } from '../cluster/cluster-node.js';
import type { Directory, Orphan, RelayInfo, TakenRoom } from '../cluster/directory.js';
import { buildOf, type Client, idOf, refusalBy, type RelayBuild } from '../cluster/relay-build.js';
import { fromStoredRoom } from '../cluster/stored-room.js';
import { TailCollection } from '../cluster/tail-collection.js';
import { type Identity, LeaveReason } from '../hooks.js';
import type { Link, RoomEnvironment } from '../room/environment.js';
import type { Entrant, Member } from '../room/member.js';
import type { Reservation } from '../room/parts.js';
import { Room, type RoomHost } from '../room/room.js';
import type { RoomData, RoomRecord } from '../room/room-record.js';
import type { Opening, Saves } from '../saves/saves.js';
import { messageOf } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { sha256Hex } from '../support/sha256.js';
import { isPromise, type MaybePromise, run, type Task, wait } from '../support/task.js';
import type { CarriedRooms } from './carried-rooms.js';
import { type Arrangement, planMatch } from './match-plan.js';
import { randomRoomCode } from './room-code.js';
import { gatherRoomData } from './room-data.js';

/** How long a dead relay's match waits for a relay of its build to start, before another build ends it. */
const RESTART_MS = 5000;

/** Thrown when a client should ask another relay. */
export class Elsewhere extends Refusal {
  constructor(readonly url: string) {
    super('Redirected', 'The room is on another relay.');
  }
}

interface Visitor {
  readonly link: Link;
  readonly hello: Hello;
  readonly identity?: Identity;
}

/** Work on a code that has no room here yet, or no longer. Others who want the code wait for it. */
interface Errand {
  done?: MaybePromise<unknown>;
  readonly visitors: Visitor[];
  collection?: TailCollection;
}

/** The rooms on this relay, and the ways that one comes to be here: made, handed over or taken over. */
export class RoomRegistry implements RoomHost {
  readonly rooms = new Map<string, Room>();
  readonly build: RelayBuild;
  draining = false;
  private readonly errands = new Map<string, Errand>();

  constructor(
    private readonly env: RoomEnvironment,
    private readonly directory: Directory,
    private readonly relayId: string,
    private readonly node: ClusterNode | undefined,
    readonly saves: Saves,
    private readonly carried?: CarriedRooms,
  ) {
    if (carried) carried.rooms = this.rooms;
    this.build = buildOf(env);
  }

  /** The room if it is here or can be brought here. Throws `Elsewhere` if another relay has it. */
  *find(code: string, visitor: Visitor): Task<Room | undefined> {
    return yield* this.obtain(code, visitor, undefined);
  }

  *findOrCreate(code: string, visitor: Visitor): Task<Room> {
    const room = yield* this.obtain(code, visitor, { build: visitor.hello.build });
    if (room) return room;
    throw this.noRoomForMore(visitor.hello);
  }

  /** Opens a room behind the ready barrier, with a slot held for each player. */
  *arrange(
    build: Build,
    arrangement: Arrangement,
    players: readonly Entrant[],
    earlier?: Order['earlier'],
  ): Task<{ room: Room; reservations: Reservation[] }> {
    const code = randomRoomCode(this.env);
    const room = yield* this.obtain(code, undefined, { build, arrangement, earlier });
    if (!room) throw this.noRoomForMore();
    const reservations = players.map((player) => ({
      room: code,
      resumeToken: room.admission.reserve(player),
    }));
    this.onChanged(room);
    return { room, reservations };
  }

  *arrangeRematch({ plan, properties }: Room, players: readonly Member[]): Task<Reservation[]> {
    const { mode, minPlayers, maxPlayers, lateJoin } = plan;
    const records = players.map((member) => member.record);
    const arrangement = { mode, minPlayers, maxPlayers, lateJoin };
    const { room, reservations } = yield* this.arrange(plan.build, arrangement, records, plan);
    room.properties.inherit(properties.facts);
    return reservations;
  }

  /** Whether a new room may open here. */
  get accepting(): boolean {
    return !this.draining && this.rooms.size < this.env.limits.rooms;
  }

  /** Resolves once every room that has closed is saved, and the directory has heard of it. */
  *settle(): Task<void> {
    for (const errand of [...this.errands.values()]) {
      errand.collection?.finish();
      yield* wait(errand.done);
    }
  }

  relayUrls(): readonly string[] {
    return this.node?.heirUrls ?? [];
  }

  onChanged(room: Room, pace?: 'now' | 'soon'): void {
    this.node?.hurry(room, pace);
  }

  onceStored(room: Room, tick: number, tell: () => void): void {
    if (this.node) this.node.onceStored(room, tick, tell);
    else tell();
  }

  onClosed(room: Room, moved: boolean): void {
    const { code } = room.plan;
    this.rooms.delete(code);
    void this.runErrand(code, { visitors: [] }, this.forget(room, moved));
  }

  private *forget(room: Room, moved: boolean): Task<void> {
    if (this.node) yield* this.node.forget(room, moved);
    else void this.directory.remove({ code: room.plan.code, relayId: this.relayId, epoch: room.epoch });
    yield* wait(this.saves.finishing(room));
  }

  private *obtain(
    code: string,
    visitor: Visitor | undefined,
    order: Order | undefined,
  ): Task<Room | undefined> {
    for (let errand = this.errands.get(code); errand; errand = this.errands.get(code)) {
      if (visitor && errand.collection) errand.collection.invite(visitor.link, visitor.hello);
      else if (visitor) errand.visitors.push(visitor);
      yield* wait(errand.done);
    }
    const errand = { visitors: visitor ? [visitor] : [] };
    return (
      this.rooms.get(code) ?? (yield* wait(this.runErrand(code, errand, this.claim(code, errand, order))))
    );
  }

  private runErrand<T>(code: string, errand: Errand, task: Task<T>): MaybePromise<T> {
    const result = run(task);
    if (!isPromise(result)) return result;
    const finish = (): void => {
      if (this.errands.get(code) === errand) this.errands.delete(code);
    };
    this.errands.set(code, errand);
    errand.done = result.then(finish, finish);
    return result;
  }

  private *claim(code: string, errand: Errand, order: Order | undefined): Task<Room | undefined> {
    const { relayId } = this;
    const client = errand.visitors.at(0)?.hello;
    const wanted = this.accepting ? order : undefined;
    const carriedOn = client && (yield* this.carryOn(code, client));
    if (carriedOn) return carriedOn;
    const claim = yield* this.ask(() => this.directory.claim(code, relayId, wanted !== undefined));
    if (claim.kind === 'none') return undefined;
    if (claim.kind === 'elsewhere') throw referral(claim.relay, client);
    if (claim.kind === 'created') return wanted && (yield* this.create(code, claim.epoch, wanted, errand));

    const fate = this.fateOf(claim, client);
    if (fate === 'replace' && !wanted) return undefined;
    const epoch = claim.epoch + 1;
    const stored = yield* this.ask(() => this.directory.take({ code, relayId, epoch }));
    if (!stored) return yield* this.claim(code, errand, order);
    if (fate === 'replace') return wanted && (yield* this.create(code, epoch, wanted, errand));
    if (fate === 'resume') return yield* this.resume(stored, epoch, errand);
    this.end(stored, epoch);
    throw new Refusal(
      'RoomNotFound',
      'That match is over: its relay has stopped, and no other runs its build.',
    );
  }

  /** A page that has been reloaded brings the edited rules. One with a log still runs the old ones. */
  private *carryOn(code: string, hello: Hello): Task<Room | undefined> {
    const { carried, directory, relayId } = this;
    if (!carried?.has(code) || !this.accepting || hello.position || refusalBy(this.build, hello))
      return undefined;
    const claim = yield* this.ask(() => directory.claim(code, relayId, true));
    if (claim.kind !== 'created') return undefined;
    const record = yield* wait(carried.take(this.env, code, hello.build, claim.epoch));
    if (!record) yield* this.ask(() => directory.remove({ code, relayId, epoch: claim.epoch }));
    return record && this.open({ record });
  }

  /** What this relay does with a room that has no owner. Throws if that is for another relay, or for later. */
  private fateOf({ label, ageMs }: Orphan, client: Hello | undefined): 'resume' | 'end' | 'replace' {
    const overdueMs = ageMs - label.intervalMs;
    const token = client?.sawEnd && !label.ended ? undefined : client?.resumeToken;
    const isPlayer = token !== undefined && label.tokenHashes.includes(sha256Hex(token));
    // The owner may only be cut off from the directory. Its players know better than a newcomer does.
    if (!isPlayer && !label.handedOver) {
      if (label.ended || overdueMs > this.env.settings.graceMs) return 'replace';
      throw new Refusal('Unavailable', 'The room has lost its relay, and is waiting for its players.');
    }
    const isOurs = label.buildId === idOf(this.build);
    if (isOurs && this.accepting) return 'resume';
    const heir = this.node?.peers.find(({ build }) => idOf(build) === label.buildId);
    if (heir) throw referral(heir, client);
    if (isOurs) throw this.noRoomForMore();
    if (label.ended) return 'replace';
    if (overdueMs > RESTART_MS) return 'end';
    throw new Refusal('Unavailable', 'The room is waiting for a relay of its own build.');
  }

  private *create(code: string, epoch: number, order: Order, errand: Errand): Task<Room> {
    const { build, arrangement } = order;
    const plan = planMatch(this.env, { code, build, signed: !!this.node }, arrangement);
    try {
      const opening = yield* this.saves.prepare(plan, epoch, this.gatherData(code, order, errand));
      return this.open(opening, arrangement ? undefined : errand.visitors.at(0)?.link);
    } catch (error) {
      yield* this.ask(() => this.directory.remove({ code, relayId: this.relayId, epoch }));
      throw error;
    }
  }

  /** Inside the errand, so that a guest who comes during the opener's upload waits, and opens no room without it. */
  private *gatherData(
    code: string,
    { arrangement, earlier }: Order,
    errand: Errand,
  ): Task<RoomData | undefined> {
    if (earlier) return earlier.roomData;
    const opener = errand.visitors.at(0);
    const request = { code, mode: arrangement?.mode, identity: opener?.identity };
    const roomData = yield* gatherRoomData(this.env, request, opener);
    if (!this.accepting) throw this.noRoomForMore(opener?.hello);
    return roomData;
  }

  private *resume(stored: TakenRoom, epoch: number, errand: Errand): Task<Room> {
    let record = fromStoredRoom(stored);
    if (!stored.label.handedOver) {
      const collection = (errand.collection = new TailCollection(this.env, record, stored.tail));
      for (const { link, hello } of errand.visitors) collection.invite(link, hello);
      record = yield* wait(collection.result);
      this.env.counters.takeOvers++;
    }
    record = inEpoch(record, epoch);

    // Stored before any tick is sealed, so that the relay after this one knows where this epoch began.
    if (this.node && !(yield* this.node.adopt(record)))
      throw new Refusal('Unavailable', 'The room could not be taken over here.');
    const room = this.open({ record });
    for (const member of room.members) {
      if (member.record.tokenHash === '') room.admission.dismiss(member, LeaveReason.TimedOut, 'Idle', '');
    }
    return room;
  }

  /** The hooks hear of the end. The room is never opened, so nothing runs its log under this relay's rules. */
  private end(stored: TakenRoom, epoch: number): void {
    const room = new Room(this.env, this, inEpoch(fromStoredRoom(stored), epoch));
    this.node?.watch(room);
    room.hooks.notify('onRoomResumed');
    room.close('RoomClosed', "No relay runs the room's build.");
  }

  private open({ record, lease }: Opening, opener?: Link): Room {
    const room = new Room(this.env, this, record);
    if (opener) room.admission.expectOpener(opener);
    this.rooms.set(room.plan.code, room);
    this.node?.watch(room);
    this.saves.watch(room, lease);
    room.open();
    return room;
  }

  private *ask<T>(call: () => MaybePromise<T>): Task<T> {
    try {
      return yield* wait(call());
    } catch (error) {
      this.env.log('debug', 'directory call failed', { error: messageOf(error) });
      throw new Refusal('Unavailable', 'The room directory cannot be reached.');
    }
  }

  /** Why no room opens here, or where the client may try instead. */
  noRoomForMore(client?: Client): Refusal {
    if (!this.draining)
      return new Refusal('Busy', `The relay holds its limit of ${this.env.limits.rooms} rooms.`);
    return (client && this.peerFor(client)) ?? new Refusal('Unavailable', 'The relay is shutting down.');
  }

  /** Sends a client to a relay that takes new rooms and would let it in, if there is one. */
  peerFor(client: Client): Elsewhere | undefined {
    const peer = this.node?.peers.find(
      ({ build }) => !refusalBy(build, client) && (build.refereed || client.role !== 'replica'),
    );
    return peer && new Elsewhere(peer.url);
  }
}

/** Sends a client on, or tells it now what that relay would. */
function referral({ url, build }: RelayInfo, client: Client | undefined): Refusal {
  return (client && refusalBy(build, client)) ?? new Elsewhere(url);
}

function inEpoch(record: RoomRecord, epoch: number): RoomRecord {
  const { facts } = record;
  return {
    ...record,
    facts: { ...facts, epoch, resumes: [...facts.resumes, { epoch, tick: facts.sealedTick }] },
  };
}

interface Order {
  readonly build: Build;
  readonly arrangement?: Arrangement;
  /** The match that this one is a rematch of. */
  readonly earlier?: { readonly roomData?: RoomData };
}
