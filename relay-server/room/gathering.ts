import { LeaveReason } from '../hooks.js';
import { messageOf } from '../support/logger.js';
import { spawn, type Task } from '../support/task.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { Room } from './room.js';

/** The waits on either side of a match: the ready barrier before it, and the offer of a rematch after it. */
export class Gathering {
  private sinceMs: number;
  private changed = false;
  private rematching = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: Room,
  ) {
    this.sinceMs = env.clock.now();
  }

  restartWait(): void {
    this.sinceMs = this.env.clock.now();
  }

  setReady(member: Member, ready: boolean): void {
    member.ready = ready;
    this.noteChange();
  }

  askForRematch(member: Member): void {
    if (this.room.phase !== 'ended' || !member.seated) return;
    member.wantsRematch = true;
    this.noteChange();
  }

  /** Changes are told at the next sweep, so that a client cannot multiply its messages by the room's size. */
  noteChange(): void {
    this.changed = true;
  }

  sweep(nowMs: number): void {
    if (this.room.phase === 'lobby') this.sweepLobby(nowMs - this.sinceMs);
    else if (this.room.phase === 'ended') this.sweepRematch(nowMs - this.sinceMs);
    this.changed = false;
  }

  private sweepLobby(waitedMs: number): void {
    const { room } = this;
    const { settings, limits } = this.env;
    const { minPlayers, arranged } = room.plan;
    const { players } = room.roster;
    if (!room.hasBarrier) return room.startIfDue();
    if (this.changed) {
      room.feed.broadcast({
        type: 'Lobby',
        minPlayers,
        players: players.map(({ slot, ready }) => ({ slot, ready })),
      });
    }
    const readyCount = players.filter((member) => member.ready).length;
    const timedOut = waitedMs >= (arranged ? settings.readyTimeoutMs : limits.lobbyMs);
    const firstTick = room.offeredFirstTick;
    if (firstTick !== undefined && readyCount >= minPlayers && (readyCount === players.length || timedOut)) {
      for (const member of players)
        if (!member.link) room.door.dismiss(member, LeaveReason.TimedOut, 'Idle', '');
      room.start(firstTick, settings.countdownMs);
    } else if (timedOut) {
      room.close('NoMatch', `Fewer than ${minPlayers} players were ready in time.`);
    }
  }

  private sweepRematch(waitedMs: number): void {
    const { room } = this;
    if (this.rematching) return;
    if (waitedMs >= this.env.settings.rematchMs) return room.close('RoomClosed', 'The match has ended.');
    if (!this.changed) return;
    const present = room.roster.players.filter((member) => member.link);
    const willing = present.filter((member) => member.wantsRematch);
    const needed = Math.max(present.length, room.plan.minPlayers);
    if (willing.length > 0) {
      room.feed.broadcast({ type: 'RematchStatus', slots: willing.map((member) => member.slot), needed });
    }
    if (willing.length < needed) return;
    this.rematching = true;
    spawn(this.rematch(willing), (error) => {
      this.env.log('warn', 'rematch failed', { match: room.plan.matchId, error: messageOf(error) });
      room.close('NoMatch', 'The relay could not open a room for the rematch.');
    });
  }

  private *rematch(players: Member[]): Task<void> {
    const { room } = this;
    players.sort((a, b) => a.slot - b.slot);
    const seats = yield* room.host.arrangeRematch(room, players);
    players.forEach((member, i) => {
      const link = room.door.detach(member);
      link?.send({ type: 'Matched', ...seats[i] });
      link?.close('Matched', 'The rematch is ready.');
    });
    room.close('RoomClosed', 'The players have moved on to a rematch.');
  }
}
