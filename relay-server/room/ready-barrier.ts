import { LeaveReason } from '../hooks.js';
import type { Admission } from './admission.js';
import type { RoomEnvironment } from './environment.js';
import type { RoomParts } from './parts.js';

interface WaitingRoom extends RoomParts {
  readonly admission: Admission;
  readonly offeredFirstTick: number | undefined;
  start(firstTick: number, countdownMs: number): void;
}

/** Holds a match back until its players are ready. */
export class ReadyBarrier {
  private readonly sinceMs: number;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: WaitingRoom,
  ) {
    this.sinceMs = env.clock.now();
  }

  sweep(nowMs: number, changed: boolean): void {
    const { room } = this;
    const { settings, limits } = this.env;
    const { minPlayers, arranged } = room.plan;
    const { players } = room.roster;
    if (changed) {
      room.feed.broadcast({
        type: 'Lobby',
        minPlayers,
        players: players.map(({ slot, ready }) => ({ slot, ready })),
      });
    }
    const readyCount = players.filter((member) => member.ready).length;
    const timedOut = nowMs - this.sinceMs >= (arranged ? settings.readyTimeoutMs : limits.lobbyMs);
    const firstTick = room.offeredFirstTick;
    if (firstTick !== undefined && readyCount >= minPlayers && (readyCount === players.length || timedOut)) {
      for (const member of players)
        if (!member.connected) room.admission.dismiss(member, LeaveReason.TimedOut, 'Idle', '');
      room.start(firstTick, settings.countdownMs);
    } else if (timedOut) {
      room.close('NoMatch', `Fewer than ${minPlayers} players were ready in time.`);
    }
  }
}
