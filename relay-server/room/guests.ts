import { type AddPlayer, ProtocolError } from '../../ts/network/protocol/index.js';
import { type Identity, LeaveReason } from '../hooks.js';
import { describeError } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { sha256Hex } from '../support/sha256.js';
import { spawn, type Task } from '../support/task.js';
import type { Admission } from './admission.js';
import type { Link, RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { RoomParts } from './parts.js';

interface HostingRoom extends RoomParts {
  readonly admission: Admission;
  onArrival(member: Member): void;
  onRosterChanged(): void;
  onSeatsChanged(): void;
}

/**
 * Seats the further players of one connection. A guest is a member with a slot and no link or vote of its own. Its
 * seat outlasts the connection, and each new one claims it again.
 */
export class Guests {
  /** The requests that `authenticate` or `onJoinRequest` is still thinking about, and whether each is still wanted. */
  private readonly pending = new Map<number, boolean>();

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: HostingRoom,
    private readonly host: Member,
    private readonly link: Link,
  ) {}

  add(request: AddPlayer): void {
    const { id } = request;
    if (this.pending.has(id) || this.claimedAs(id)) throw new ProtocolError(`Player ${id} was added twice`);
    this.pending.set(id, true);
    spawn(this.seat(request), (error) => {
      this.pending.delete(id);
      if (error instanceof ProtocolError) return this.link.close('Malformed', `${error.message}.`);
      const isRefusal = error instanceof Refusal;
      if (!isRefusal) this.env.log('error', 'guest failed', { error: describeError(error) });
      const { reason, message } = isRefusal ? error : new Refusal('Unavailable', 'The relay met an error.');
      this.link.send({ type: 'PlayerRemoved', id, reason, message });
    });
  }

  remove(id: number): void {
    if (this.pending.has(id)) this.pending.set(id, false);
    const guest = this.claimedAs(id);
    if (guest) this.room.admission.dismiss(guest, LeaveReason.Left, 'Left', 'The player left the room.');
  }

  private *seat(request: AddPlayer): Task<void> {
    const { id, ticket, playerId } = request;
    const { host, room } = this;
    if (!host.votes) throw new Refusal('Refused', 'A spectator or a replica cannot add players.');
    const ticketHash = ticket === undefined ? undefined : sha256Hex(ticket);
    // The host's token is proof enough of a seat that it holds, since a ticket may well expire during a match.
    let guest = this.unclaimed(({ record }) =>
      playerId === undefined ? record.ticketHash === ticketHash : record.playerId === playerId,
    );
    if (!guest && playerId !== undefined) throw new Refusal('RoomNotFound', 'The player has lost its slot.');
    if (!guest) {
      this.checkCount(this.pending.size - 1);
      const identity = yield* this.link.identify({ room: room.plan.code, ticket, sharesWith: host.player });
      this.checkWanted(id);
      guest = this.unclaimed(({ record }) => record.identity?.subject === identity?.subject);
      guest ??= yield* this.admit(request, identity);
    }
    guest.record.ticketHash = ticketHash ?? guest.record.ticketHash;
    this.pending.delete(id);
    this.claim(guest, id);
  }

  private *admit({ id, properties }: AddPlayer, identity: Identity | undefined): Task<Member> {
    const { host, room } = this;
    const { roster } = room;
    this.checkNewcomer(identity);
    const request = {
      role: 'player',
      identity,
      address: this.link.address,
      sharesWith: host.player,
      ...roster.keptFrom('player', identity),
    } as const;
    const slot = yield* room.hooks.checkJoin(request, room.plan.maxPlayers);
    this.checkWanted(id);
    this.checkNewcomer(identity);
    const guest = roster.add('player', identity, slot);
    // Nobody is told it, but a member with none is taken for one that a dead relay never stored.
    roster.issueToken(guest);
    guest.becomeGuestOf(host);
    room.admission.introduce(guest, { properties });
    room.onArrival(guest);
    if (!roster.members.includes(guest)) throw new Refusal('Kicked', 'The game refused the join.');
    return guest;
  }

  private claim(guest: Member, id: number): void {
    const { room, host } = this;
    const { slot, playerId, joinTick, lastSeq, away } = guest.record;
    guest.guestId = id;
    guest.ready = host.ready;
    guest.wantsRematch = host.wantsRematch;
    guest.heardAtMs = host.heardAtMs;
    guest.record.away = false;
    this.link.send({ type: 'PlayerAdded', id, slot, playerId, joinTick, lastSeq });
    this.env.log('info', 'guest seated', { match: room.plan.matchId, slot, host: host.slot });
    if (away) room.hooks.notify('onPlayerReconnect', guest.player);
    room.onRosterChanged();
    room.onSeatsChanged();
  }

  private checkNewcomer(identity: Identity | undefined): void {
    const { admission, roster } = this.room;
    admission.checkNewcomer('player');
    this.checkCount(this.host.guests.length);
    if (roster.withIdentity(identity, 'player') ?? roster.withIdentity(identity, 'replica'))
      throw new Refusal('Refused', 'That player is in the room already. Each needs an identity of its own.');
  }

  private checkCount(otherGuests: number): void {
    const { playersPerConnection } = this.env.limits;
    if (otherGuests + 2 > playersPerConnection)
      throw new Refusal('Refused', `One connection may hold ${playersPerConnection} players.`);
  }

  private checkWanted(id: number): void {
    if (this.host.link !== this.link || !this.pending.get(id)) throw new Refusal('Left', 'The player left.');
  }

  private claimedAs(id: number): Member | undefined {
    return this.host.guests.find(({ guestId }) => guestId === id);
  }

  private unclaimed(fits: (guest: Member) => boolean): Member | undefined {
    return this.host.guests.find((guest) => !guest.connected && fits(guest));
  }
}
