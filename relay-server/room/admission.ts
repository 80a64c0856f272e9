import {
  type CloseReason,
  fromHex,
  HEARTBEAT_TIMEOUT_MS,
  type Hello,
  type Role,
} from '../../ts/network/protocol/index.js';
import { type Identity, LeaveReason } from '../hooks.js';
import { Refusal } from '../support/refusal.js';
import type { Task } from '../support/task.js';
import { checkBuild } from './build-check.js';
import type { Link, LinkHandler, RoomEnvironment } from './environment.js';
import type { Entrant, Member } from './member.js';
import { Opener } from './opener.js';
import type { RoomParts } from './parts.js';
import type { RoomProperties } from './properties.js';
import type { RoomFacts } from './room-record.js';

const NO_SEED = new Uint8Array(16);

interface AdmittingRoom extends RoomParts, Pick<RoomFacts, 'epoch' | 'resumes' | 'firstTick' | 'ending'> {
  readonly properties: RoomProperties;
  readonly paused: boolean;
  readonly hasBarrier: boolean;
  readonly roomTimeMs: number | undefined;
  readonly relayUrls: readonly string[];
  handlerFor(member: Member): LinkHandler;
  onArrival(member: Member): void;
  /** Who is there, or ready, has changed. */
  onRosterChanged(): void;
  /** A place has been given or given up, which the log alone would not tell a relay that took over. */
  onSeatsChanged(): void;
}

/** How members come and go: admission, reconnection, the grace period and leaving. */
export class Admission {
  /** Those about whom `onJoinRequest` is still thinking. */
  readonly asking = new Set<Link>();
  private opener: Opener | undefined;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: AdmittingRoom,
  ) {}

  /** Lets the holder of a resume token back in. False if the token holds no place here. */
  resume(link: Link, hello: Hello): boolean {
    const member = this.room.roster.withToken(hello.resumeToken);
    if (member?.record.role !== hello.role || hello.resumeToken === undefined) return false;
    this.check(hello);
    this.introduce(member, hello);
    this.connect(member, link, hello.resumeToken, hello, true);
    return true;
  }

  expectOpener(link: Link): void {
    const decidesData = this.env.settings.playerData.length > 0 || this.room.hooks.has('onRoomData');
    this.opener = new Opener(this.room, link, decidesData, this.asking);
    this.room.hooks.observers.push(this.opener);
  }

  admit(link: Link, hello: Hello, identity: Identity | undefined): Task<void> {
    const admission = this.letIn(link, hello, identity);
    return this.opener?.guard(link, admission) ?? admission;
  }

  private *letIn(link: Link, hello: Hello, identity: Identity | undefined): Task<void> {
    const { room } = this;
    const { role } = hello;
    this.check(hello);
    let slot: number | undefined;
    if (!room.roster.withIdentity(identity, role)) {
      this.checkNewcomer(role);
      this.asking.add(link);
      try {
        const request = { role, identity, address: link.address, ...room.roster.keptFrom(role, identity) };
        slot = yield* room.hooks.checkJoin(request, room.plan.maxPlayers);
      } finally {
        this.asking.delete(link);
      }
      if (link.closed) return;
      this.check(hello);
      this.checkNewcomer(role);
    }
    const known = room.roster.withIdentity(identity, role);
    const member = known ?? room.roster.add(role, identity, slot);
    this.introduce(member, hello);
    const token = room.roster.issueToken(member);
    if (!hello.hasSetup) member.firstTick = 0;
    if (!known) room.onArrival(member);
    if (room.closure) throw room.closure;
    if (!room.roster.members.includes(member)) throw new Refusal('Kicked', 'The game refused the join.');
    this.connect(member, link, token, hello, known !== undefined);
    room.onSeatsChanged();
  }

  /** Holds a slot for a player who has yet to connect, and returns the token that claims it. */
  reserve({ role, identity, slot, properties, introduced, hostSlot, ticketHash }: Entrant): string {
    const member = this.room.roster.add(role, identity, slot);
    Object.assign(member.record, { properties, introduced, hostSlot, ticketHash });
    this.room.roster.findHost(member);
    return this.room.roster.issueToken(member);
  }

  dismiss(member: Member, reason: LeaveReason, closeReason: CloseReason, message: string): void {
    const { room } = this;
    if (!room.roster.members.includes(member)) return;
    room.roster.remove(member);
    this.detach(member)?.close(closeReason, message);
    member.partFromHost(closeReason, message);
    room.agreement.forget(member);
    this.env.log('info', 'left', { match: room.plan.matchId, slot: member.slot, reason });
    if (room.roster.hasJoined(member)) room.roster.logLeave(member, reason);
    for (const guest of member.guests) this.dismiss(guest, reason, closeReason, message);
    room.onRosterChanged();
    room.onSeatsChanged();
  }

  dismissReplicas(message: string): void {
    if (this.room.closure) return;
    for (const member of this.room.roster.members)
      if (!member.readsLog) this.dismiss(member, LeaveReason.Kicked, 'RoomClosed', message);
  }

  /** Parts a member from its link, so that closing the link has no further effect on the room. */
  detach(member: Member): Link | undefined {
    const { link } = member;
    if (!link) return undefined;
    link.handler = { onMessage: () => undefined };
    member.link = member.stream = undefined;
    member.disconnectedAtMs = this.env.clock.now();
    for (const guest of member.guests) [guest.guestId, guest.ready] = [undefined, false];
    this.room.hooks.tell((observer) => observer.onDisconnected?.(member));
    return link;
  }

  onLinkClosed(member: Member, reason: CloseReason | undefined): void {
    const { room } = this;
    const { party } = member;
    this.detach(member);
    if (reason === 'Left' || reason === 'Malformed' || reason === 'Flooding') {
      this.dismiss(member, reason === 'Left' ? LeaveReason.Left : LeaveReason.Misbehaved, reason, '');
      return;
    }
    member.ready = false;
    for (const player of party) {
      // The hook may have kicked it.
      if (!room.roster.hasJoined(player) || !room.roster.members.includes(player)) continue;
      room.gate.release(player);
      player.record.away = true;
      room.hooks.notify('onPlayerDisconnect', player.player);
    }
    room.onRosterChanged();
  }

  /** Logs those who have gone quiet as away, and frees the slots of those who stayed away. */
  sweep(nowMs: number): void {
    const { graceMs, readyTimeoutMs } = this.env.settings;
    const { roster, gate, plan, phase } = this.room;
    const patienceMs = plan.arranged && phase === 'lobby' ? Math.max(graceMs, readyTimeoutMs) : graceMs;
    this.opener?.sweep();
    for (const link of this.asking) if (link.closed) this.asking.delete(link);
    for (const member of roster.members) {
      if (nowMs - member.heardAtMs >= HEARTBEAT_TIMEOUT_MS) gate.release(member);
      // A guest goes with a host that stays away, and has its own grace only once that is back.
      if (member.connected || member.host?.connected === false) continue;
      if (nowMs - member.disconnectedAtMs >= patienceMs)
        this.dismiss(member, LeaveReason.TimedOut, 'Idle', '');
    }
  }

  private check({ build, position, role }: Hello): void {
    const { plan, epoch, log, closure, paused, hooks } = this.room;
    if (closure) throw closure;
    if (paused) throw new Refusal('Unavailable', 'The room is moving to another relay.');
    checkBuild(build, plan.build, 'room');
    if (role === 'replica' && !hooks.observers.some((observer) => observer.servesReplicas))
      throw new Refusal('Refused', 'Replicas need a room with a working referee.');
    if (!position) return;
    if (position.matchId !== plan.matchId) throw new Refusal('RoomNotFound', 'That match is over.');
    if (position.epoch > epoch) throw new Refusal('Unavailable', 'The room has moved to another relay.');
    if (position.epoch === epoch && position.sealedTick > log.sealedTick) {
      throw new Refusal('Malformed', `Tick ${position.sealedTick} is not sealed yet.`);
    }
  }

  /** A player whose properties are refused keeps no seat. */
  introduce(member: Member, hello: Partial<Hello>): void {
    try {
      const refusal = this.room.properties.introduce(member, hello);
      if (refusal !== undefined) throw new Refusal('Refused', refusal);
    } catch (error) {
      this.dismiss(member, LeaveReason.Kicked, 'Refused', '');
      throw error;
    }
  }

  checkNewcomer(role: Role): void {
    const { plan, phase } = this.room;
    if (phase === 'ended') throw new Refusal('RoomClosed', 'The match has ended.');
    if (role !== 'spectator' && !plan.lateJoin) {
      throw new Refusal('Refused', 'The players of this match were chosen beforehand.');
    }
  }

  private connect(member: Member, link: Link, token: string, hello: Hello, resumed: boolean): void {
    const { env, room } = this;
    const replaced = this.detach(member);
    replaced?.close('Replaced', 'A newer connection has taken this place.');
    // A guest who signs in on a page of its own takes its seat along.
    member.partFromHost('Replaced', 'A newer connection has taken this place.');
    member.host = member.record.hostSlot = undefined;
    for (const guest of member.guests) guest.disconnectedAtMs = env.clock.now();
    if (replaced || (resumed && !hello.position))
      for (const player of [member, ...member.guests]) room.gate.release(player);
    if (!hello.hasSetup) member.firstTick = 0;
    member.link = link;
    member.heardAtMs = env.clock.now();
    link.handler = room.handlerFor(member);

    this.welcome(member, token, resumed);
    this.sendData(link, hello);
    if (member.readsLog) this.sync(member, hello);
    const { slot, role } = member.record;
    env.log('info', resumed ? 'resumed' : 'joined', {
      match: room.plan.matchId,
      slot,
      role,
      address: link.address,
    });
    room.hooks.tell((observer) => observer.onConnected?.(member));
    if (member.record.away) {
      member.record.away = false;
      room.hooks.notify('onPlayerReconnect', member.player);
    }
    if (room.phase === 'ended' && room.ending) link.send({ type: 'MatchEnded', ...room.ending });
    room.onRosterChanged();
  }

  private welcome({ link, record, readsLog }: Member, resumeToken: string, resumed: boolean): void {
    const { plan, epoch, roomTimeMs, relayUrls, phase, firstTick, hasBarrier } = this.room;
    link?.send({
      type: 'Welcome',
      room: plan.code,
      matchId: plan.matchId,
      epoch,
      seed: readsLog ? fromHex(plan.seed) : NO_SEED,
      fps: plan.fps,
      maxPlayers: plan.maxPlayers,
      slot: record.slot,
      playerId: record.playerId,
      resumeToken,
      resumed,
      joinTick: record.joinTick,
      lastSeq: record.lastSeq,
      lobby: phase === 'lobby' && hasBarrier,
      // A save with no state goes on from `setup`, which has to leave the tick that it did then.
      firstTick:
        phase === 'lobby' && (!plan.restored || this.room.agreement.checkpoint) ? undefined : firstTick,
      roomTimeMs,
      hashIntervalTicks: this.env.settings.hashIntervalTicks,
      inputsPerTick: this.env.limits.inputsPerTick,
      inputLeadTicks: this.env.limits.inputLeadTicks,
      messagesPerSecond: this.env.limits.messagesPerSecond,
      bytesPerSecond: this.env.limits.bytesPerSecond,
      offersLane: link.offersLane,
      dataDigest: plan.roomData?.digest,
      relayUrls,
    });
  }

  private sendData(link: Link, { heldDataBytes: heldBytes = 0 }: Hello): void {
    const transfer = this.room.plan.roomData?.transfer;
    if (transfer && heldBytes < transfer.packed.length) link.sendTransfer(transfer, { heldBytes });
  }

  private sync(member: Member, { position, partial }: Hello): void {
    const { agreement, resumes } = this.room;
    if (!position) return agreement.onConnected(member, 'join', undefined, partial);
    const forked = resumes.some(({ epoch, tick }) => epoch > position.epoch && tick < position.sealedTick);
    if (forked) agreement.onConnected(member, 'forked', undefined, partial);
    else agreement.onConnected(member, 'resume', position.sealedTick, partial);
  }
}
