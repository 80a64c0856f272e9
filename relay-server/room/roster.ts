import { NO_SLOT, type Role, toHex } from '../../ts/network/protocol/index.js';
import type { Identity, JoinRequest, LeaveReason } from '../hooks.js';
import { Refusal } from '../support/refusal.js';
import { sha256Hex } from '../support/sha256.js';
import type { RoomEnvironment } from './environment.js';
import type { HookRunner } from './hook-runner.js';
import type { InputGate } from './input-gate.js';
import { Member, playerIdOf } from './member.js';
import type { RoomFacts } from './room-record.js';

/** Who is in a room, in which slot, and the entries and hooks that tell the game so. */
export class Roster {
  /** Longest present first. Replaced and never changed, so a loop over it survives a leave. */
  members: readonly Member[];
  readonly slotFreeTicks: Record<number, number>;
  /** The player whose leave the hooks are being told of. */
  leaving: Member | undefined;
  solePlayer: RoomFacts['solePlayer'];
  private lastSeats: RoomFacts['seats'];
  private readonly maxPlayers: number;
  /** Whether the slots hold what their players come back for. */
  private readonly keepsSeats: boolean;
  /** A player in the lobby must not take a save's entries for its own. */
  private readonly earliestJoinTick: number;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly gate: InputGate,
    private readonly hooks: HookRunner,
    facts: RoomFacts,
  ) {
    this.maxPlayers = facts.plan.maxPlayers;
    this.lastSeats = facts.seats;
    this.solePlayer = facts.solePlayer;
    this.earliestJoinTick = facts.plan.restored ? facts.sealedTick + 1 : 1;
    this.keepsSeats = !!(facts.plan.restored ?? facts.plan.persistent);
    this.slotFreeTicks = { ...facts.slotFreeTicks };
    this.members = facts.members.map((record) => new Member({ ...record }, env.clock.now()));
    for (const member of this.members) this.findHost(member);
  }

  get seats(): RoomFacts['seats'] {
    return this.lastSeats.map((seat) => {
      const holder = this.members.find(
        ({ record }) => record.slot === seat.slot && record.playerId === seat.playerId,
      );
      return holder ? { ...seat, properties: holder.record.properties } : seat;
    });
  }

  get players(): Member[] {
    return this.members.filter((member) => member.seated);
  }

  /**
   * The players whose word counts. Silence does not cost one its place, or a liar could win by being the only one
   * awake. Being found wrong does, while there is anyone else to ask.
   */
  electorate(nowMs: number): Member[] {
    const running = this.members.filter((member) => member.votes && !member.stopped);
    const undisputed = running.filter((member) => !member.diverged);
    return undisputed.some((member) => member.isActive(nowMs)) ? undisputed : running;
  }

  /** Puts a guest that has come from another relay or match with the player that its record names. */
  findHost(member: Member): void {
    const host = this.members.find(({ slot, votes }) => votes && slot === member.record.hostSlot);
    if (host) member.becomeGuestOf(host);
  }

  withToken(token: string | undefined): Member | undefined {
    if (!token) return undefined;
    const tokenHash = sha256Hex(token);
    return this.members.find((member) => member.record.tokenHash === tokenHash);
  }

  withIdentity(identity: Identity | undefined, role: Role): Member | undefined {
    if (!identity) return undefined;
    return this.members.find(
      ({ record }) => record.role === role && record.identity?.subject === identity.subject,
    );
  }

  /** Gives the member a new resume token, which ends the old one. */
  issueToken(member: Member): string {
    const token = toHex(this.env.randomBytes(16));
    member.record.tokenHash = sha256Hex(token);
    return token;
  }

  /** For `onJoinRequest`. */
  keptFrom(role: Role, identity: Identity | undefined): Pick<JoinRequest, 'keptSlots'> {
    if (!this.keepsSeats || role === 'spectator') return {};
    const { open, kept } = this.freeSlotsFor(identity && playerIdOf(identity.subject));
    return open.length === 0 && kept.length > 0 ? { keptSlots: kept } : {};
  }

  add(role: Role, identity: Identity | undefined, chosenSlot?: number): Member {
    const playerId = identity ? playerIdOf(identity.subject) : toHex(this.env.randomBytes(16));
    const slot =
      role === 'spectator'
        ? this.makeRoomForSpectator()
        : this.freeSlot(chosenSlot ?? this.keptSlot(playerId));
    const seats = this.keepsSeats && slot !== NO_SLOT ? this.seats : [];
    const kept =
      seats.find((seat) => seat.playerId === playerId) ??
      seats.find((seat) => seat.playerId === undefined && seat.slot === slot);
    const member = new Member(
      {
        role,
        slot,
        playerId,
        identity,
        tokenHash: '',
        joinTick: this.earliestJoinTick,
        lastSeq: 0,
        lastTick: 0,
        away: false,
      },
      this.env.clock.now(),
    );
    member.record.properties = kept?.properties;
    this.members = [...this.members, member];
    return member;
  }

  remove(member: Member): void {
    this.lastSeats = this.seats;
    this.members = this.members.filter((other) => other !== member);
  }

  /** Whether the log has the player's `Join`. */
  hasJoined(member: Member): boolean {
    return member.record.lastTick > 0;
  }

  /** Only now does the slot change hands, so one who is refused, or leaves the lobby, takes it from nobody. */
  logJoin(member: Member): void {
    const { slot, playerId, identity } = member.record;
    const others = this.seats.filter((seat) => seat.slot !== slot && seat.playerId !== playerId);
    this.lastSeats = identity ? [...others, { slot, playerId }] : others;
    if (member.votes) this.solePlayer = (this.solePlayer ?? playerId) === playerId && playerId;
    this.gate.join(member, this.slotFreeTicks[member.slot] ?? 0, () => {
      if (this.hooks.has('onPlayerJoin')) this.hooks.notify('onPlayerJoin', member.player);
      else this.emitIfDeclared('PlayerJoined', member, {});
      this.hooks.tell((observer) => observer.onJoined?.(member));
    });
  }

  logLeave(member: Member, reason: LeaveReason): void {
    const outer = this.leaving;
    this.leaving = member;
    const tick = this.gate.leave(member, () => {
      if (this.hooks.has('onPlayerLeave')) this.hooks.notify('onPlayerLeave', member.player, reason);
      else this.emitIfDeclared('PlayerLeft', member, { reason });
    });
    this.leaving = outer;
    this.slotFreeTicks[member.slot] = tick + 1;
  }

  /** Fills in whichever of the usual fields the schema's event has. */
  private emitIfDeclared(name: string, { player }: Member, extra: { reason?: number }): void {
    const event = this.env.schema.inputs.find((input) => input.name === name);
    if (!event) return;
    const data: Record<string, unknown> = {};
    for (const { name: field, length, max = Infinity } of event.fields) {
      if (field === 'slot' || field === 'playerSlot') data[field] = player.slot;
      if (field === 'reason') data[field] = Math.min(extra.reason ?? 0, max);
      if (field === 'playerId' && length === player.id.length) data[field] = player.id;
    }
    this.hooks.guard(name, () => this.gate.emitServerEvent(name, data));
  }

  /** The free slots of a room that keeps them: the player's own and then those kept for nobody, and the rest. */
  private freeSlotsFor(playerId: string | undefined): { open: number[]; kept: number[] } {
    const isFree = (slot: number): boolean => this.members.every((member) => member.slot !== slot);
    const owned = this.lastSeats.filter((seat) => seat.playerId !== undefined);
    const own = owned.filter((seat) => seat.playerId === playerId).map(({ slot }) => slot);
    const kept = owned.map(({ slot }) => slot);
    const unkept = Array.from({ length: this.maxPlayers }, (_, slot) => slot).filter(
      (slot) => !kept.includes(slot),
    );
    return { open: [...own, ...unkept].filter(isFree), kept: kept.filter(isFree) };
  }

  private keptSlot(playerId: string): number | undefined {
    if (!this.keepsSeats) return undefined;
    const { open, kept } = this.freeSlotsFor(playerId);
    if (open.length > 0 || kept.length === 0) return open.at(0);
    throw new Refusal('RoomFull', 'The free slots of this saved room are kept for the players who had them.');
  }

  private freeSlot(chosen: number | undefined): number {
    const taken = new Set(this.members.map((member) => member.slot));
    if (chosen !== undefined && taken.has(chosen))
      throw new Refusal('RoomFull', `Slot ${chosen}, which the game chose for you, is taken.`);
    // Each join and leave puts a slot's next join off by two ticks, which must not add up without end.
    const latestTick = this.gate.nextEventTick + this.env.limits.inputLeadTicks;
    for (let slot = 0; slot < this.maxPlayers; slot++) {
      if (slot !== (chosen ?? slot)) continue;
      if (!taken.has(slot) && (this.slotFreeTicks[slot] ?? 0) <= latestTick) return slot;
    }
    if (this.players.length < this.maxPlayers) throw new Refusal('Busy', 'No slot is free just yet.');
    throw new Refusal('RoomFull', `All ${this.maxPlayers} slots of the room are taken.`);
  }

  private makeRoomForSpectator(): number {
    const { maxSpectators } = this.env.settings;
    const spectators = this.members.filter((member) => !member.seated);
    if (spectators.length < maxSpectators) return NO_SLOT;
    const absent = spectators.find((member) => !member.link);
    if (!absent) throw new Refusal('RoomFull', `The room takes ${maxSpectators} spectators.`);
    this.remove(absent);
    return NO_SLOT;
  }
}
