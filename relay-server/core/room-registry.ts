import type { Build, Hello, Role } from '../../ts/protocol/index.js';
import type { Custodian } from '../cluster/custodian.js';
import type { ClaimMode, Directory, StoredRoom } from '../cluster/directory.js';
import { fromStoredRoom, toStoredRoom } from '../cluster/stored-room.js';
import { TailCollection } from '../cluster/tail-collection.js';
import { type Identity, LeaveReason } from '../hooks.js';
import type { Link, RoomEnvironment } from '../room/environment.js';
import type { Member } from '../room/member.js';
import { type Reservation, Room, type RoomHost } from '../room/room.js';
import { newRoomRecord, type RoomRecord } from '../room/room-record.js';
import { messageOf } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { isPromise, type MaybePromise, run, type Task, wait } from '../support/task.js';
import { type Arrangement, planMatch } from './match-plan.js';
import { randomRoomCode } from './room-code.js';

/** Thrown when a client should ask another relay. */
export class Elsewhere extends Refusal {
  constructor(readonly url: string) {
    super('Redirected', 'The room is on another relay.');
  }
}

interface Visitor {
  readonly link: Link;
  readonly hello: Hello;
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
  draining = false;
  private readonly errands = new Map<string, Errand>();

  constructor(
    private readonly env: RoomEnvironment,
    private readonly directory: Directory,
    private readonly relayId: string,
    private readonly custodian: Custodian | undefined,
  ) {}

  /** The room if it is here or can be brought here. Throws `Elsewhere` if another relay has it. */
  *find(code: string, visitor: Visitor): Task<Room | undefined> {
    return yield* this.obtain(code, visitor, undefined);
  }

  *findOrCreate(code: string, visitor: Visitor): Task<Room> {
    const room = yield* this.obtain(code, visitor, { build: visitor.hello.build });
    if (room) return room;
    throw this.noRoomForMore();
  }

  /** Opens a room behind the ready barrier, with a slot held for each player. */
  *arrange(
    build: Build,
    arrangement: Arrangement,
    players: readonly { readonly role: Role; readonly identity?: Identity }[],
  ): Task<{ room: Room; reservations: Reservation[] }> {
    const code = randomRoomCode(this.env.randomBytes);
    const room = yield* this.obtain(code, undefined, { build, arrangement });
    if (!room) throw this.noRoomForMore();
    const reservations = players.map(({ role, identity }) => ({
      room: code,
      resumeToken: room.door.reserve(role, identity),
    }));
    this.onChanged(room);
    return { room, reservations };
  }

  *arrangeRematch({ plan }: Room, players: readonly Member[]): Task<Reservation[]> {
    const { mode, minPlayers, maxPlayers, lateJoin } = plan;
    const records = players.map((member) => member.record);
    return (yield* this.arrange(plan.build, { mode, minPlayers, maxPlayers, lateJoin }, records))
      .reservations;
  }

  /** Whether a new room may open here. */
  get accepting(): boolean {
    return !this.draining && this.rooms.size < this.env.limits.rooms;
  }

  /** Resolves once the directory has heard of every room that has closed. */
  *settle(): Task<void> {
    for (const errand of [...this.errands.values()]) {
      errand.collection?.finish();
      yield* wait(errand.done);
    }
  }

  relayUrls(): readonly string[] {
    return this.custodian?.peerUrls ?? [];
  }

  onChanged(room: Room): void {
    this.custodian?.hurry(room);
  }

  onClosed(room: Room, moved: boolean): void {
    const { code } = room.plan;
    this.rooms.delete(code);
    if (this.custodian) void this.runErrand(code, { visitors: [] }, this.custodian.forget(room, moved));
    else void this.directory.remove({ code, relayId: this.relayId, epoch: room.epoch });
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
    const mode: ClaimMode = !this.accepting ? 'find' : order ? 'create' : 'take';
    const claim = yield* this.ask(() => this.directory.claim(code, this.relayId, mode));
    if (claim.kind === 'elsewhere') throw new Elsewhere(claim.url);
    if (claim.kind === 'taken') return yield* this.resume(claim.room, claim.epoch, errand);
    if (claim.kind === 'created' && order) {
      const plan = planMatch(
        this.env,
        { code, build: order.build, signed: !!this.custodian },
        order.arrangement,
      );
      return this.open(newRoomRecord(plan, claim.epoch));
    }
    // The room may be waiting for an owner, which a relay that takes no more cannot tell.
    if (mode === 'find' && this.custodian) throw this.noRoomForMore();
    return undefined;
  }

  private *resume(stored: StoredRoom, epoch: number, errand: Errand): Task<Room> {
    let record = fromStoredRoom(stored);
    if (!stored.handedOver) {
      const collection = (errand.collection = new TailCollection(this.env, record));
      for (const { link, hello } of errand.visitors) collection.invite(link, hello);
      record = yield* wait(collection.result);
      this.env.counters.takeOvers++;
    }
    const { facts } = record;
    record = {
      ...record,
      facts: { ...facts, epoch, resumes: [...facts.resumes, { epoch, tick: facts.sealedTick }] },
    };

    // Stored before any tick is sealed, so that the relay after this one knows where this epoch began.
    const ownership = { code: facts.plan.code, relayId: this.relayId, epoch };
    if (!(yield* this.ask(() => this.directory.store(ownership, toStoredRoom(record, false))))) {
      throw new Refusal('Unavailable', 'Another relay has taken the room over.');
    }
    const room = this.open(record);
    for (const member of room.members) {
      if (member.record.tokenHash === '') room.door.dismiss(member, LeaveReason.TimedOut, 'Idle', '');
    }
    return room;
  }

  private open(record: RoomRecord): Room {
    const room = new Room(this.env, this, record);
    this.rooms.set(room.plan.code, room);
    this.custodian?.watch(room);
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

  noRoomForMore(): Refusal {
    if (!this.draining)
      return new Refusal('Busy', `The relay holds its limit of ${this.env.limits.rooms} rooms.`);
    const url = this.relayUrls().at(0);
    return url ? new Elsewhere(url) : new Refusal('Unavailable', 'The relay is shutting down.');
  }
}

interface Order {
  readonly build: Build;
  readonly arrangement?: Arrangement;
}
