import { ECSSystem, type IECSSystem } from 'retick';
import { Banked, Explorer, Explorers, Match, Ownership, Player, Position, Won } from '../gen/core.js';
import { distanceToHearth } from '../places.js';
import { HEARTH_RADIUS, WINNING_SCORE } from '../rules.js';

/** Turns the gems that reach the hearth into points. */
@ECSSystem()
export class HearthSystem implements IECSSystem {
  constructor(
    private readonly explorers: Explorers,
    private readonly explorer: Explorer,
    private readonly ownership: Ownership,
    private readonly position: Position,
    private readonly player: Player,
    private readonly match: Match,
    private readonly banked: Banked,
    private readonly won: Won,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    const { carried } = this.explorer.unsafe;
    for (const entity of this.explorers) {
      const gems = carried[entity];
      if (this.match.won || gems === 0 || distanceToHearth(x[entity], y[entity]) > HEARTH_RADIUS) continue;
      const slot = this.ownership.unsafe.slot[entity];
      carried[entity] = 0;
      this.player.score[slot] += gems;
      this.banked.emit(tick, { slot, gems });
      this.match.won = this.player.score[slot] >= WINNING_SCORE;
      if (this.match.won) this.won.emit(tick, { slot });
    }
  }
}
