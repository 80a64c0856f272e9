import { messageOf } from '../support/logger.js';
import { spawn, type Task } from '../support/task.js';
import type { Admission } from './admission.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { Reservation, RoomParts } from './parts.js';

/** After a match, waits for its players to ask for another, and sends them on to it. */
export class RematchOffer {
  private readonly sinceMs: number;
  private accepted = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: RoomParts & { readonly admission: Admission },
    private readonly arrange: (players: readonly Member[]) => Task<Reservation[]>,
  ) {
    this.sinceMs = env.clock.now();
  }

  sweep(nowMs: number, changed: boolean): void {
    const { room } = this;
    if (this.accepted) return;
    if (nowMs - this.sinceMs >= this.env.settings.rematchMs)
      return room.close('RoomClosed', 'The match has ended.');
    if (!changed) return;
    const present = room.roster.players.filter((member) => member.connected);
    const willing = present.filter((member) => member.wantsRematch);
    const needed = Math.max(present.length, room.plan.minPlayers);
    if (willing.length > 0) {
      room.feed.broadcast({ type: 'RematchStatus', slots: willing.map((member) => member.slot), needed });
    }
    if (willing.length < needed) return;
    this.accepted = true;
    spawn(this.moveOn(willing), (error) => {
      this.env.log('warn', 'rematch failed', { match: room.plan.matchId, error: messageOf(error) });
      room.close('NoMatch', 'The relay could not open a room for the rematch.');
    });
  }

  private *moveOn(players: Member[]): Task<void> {
    const { room } = this;
    const seats = yield* this.arrange(players);
    players.forEach((member, i) => {
      const link = room.admission.detach(member);
      link?.send({ type: 'Matched', ...seats[i] });
      link?.close('Matched', 'The rematch is ready.');
    });
    room.close('RoomClosed', 'The players have moved on to a rematch.');
  }
}
