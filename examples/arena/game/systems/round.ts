import { ECSSystem, type IECSSystem } from 'retick';
import { Match, Pad, Pilot, Pilots, Score } from '../gen/core.js';
import { NO_SEAT, Phase, ROUND } from '../rules.js';

/** Runs the clock: a round, its results, the next round. */
@ECSSystem()
export class RoundSystem implements IECSSystem {
  constructor(
    private readonly match: Match,
    private readonly pad: Pad,
    private readonly pilot: Pilot,
    private readonly score: Score,
    private readonly pilots: Pilots,
  ) {}

  update(tick: number): void {
    const { match } = this;
    if (tick < match.phaseEndTick) return;
    if (match.phase === Phase.Playing) {
      match.phase = Phase.Results;
      match.phaseEndTick = tick + ROUND.resultsTicks;
      match.winnerSeat = this.soleLeader();
      return;
    }
    match.round++;
    match.phase = Phase.Playing;
    match.phaseEndTick = tick + ROUND.ticks;
    match.crownTick = tick + ROUND.crownDelayTicks;
    this.pad.refs.item.set(match.crownPad, -1);
    for (const pilot of this.pilots) {
      this.score.unsafe.points[pilot] = 0;
      this.pilot.refs.ship.set(pilot, -1);
      this.pilot.unsafe.respawnTick[pilot] = tick + 1;
    }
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
