import { AbstractInputProvider, ECSSystem, type IECSSystem } from 'retick';
import { Match, Phase, Pilot, Pilots, Score, Settings } from '../gen/core.js';
import { playing } from '../playing.js';
import { endTickOf, NO_SEAT } from '../rules.js';

/** Takes the match's length from the lobby, and names the winner when the time is up. */
@ECSSystem()
export class ClockSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly match: Match,
    private readonly pilot: Pilot,
    private readonly score: Score,
    private readonly pilots: Pilots,
  ) {}

  update(tick: number): void {
    const { match } = this;
    for (const { data } of this.inputs.collectTickRPCs(tick, Settings)) match.endTick = endTickOf(data);
    if (tick < match.endTick) return;
    match.phase = Phase.Results;
    match.winnerSeat = this.soleLeader();
  }

  private soleLeader(): number {
    let leader = NO_SEAT;
    let best = 0;
    for (const pilot of this.pilots) {
      const points = this.score.unsafe.points[pilot];
      if (points >= best) leader = points > best ? this.pilot.unsafe.seat[pilot] : NO_SEAT;
      best = Math.max(best, points);
    }
    return leader;
  }
}
