import { ECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import type { Point } from 'retick/navigation';
import { BodyType, Jump, Punch, Steer } from '../gen/core.js';
import { BaseSystem } from './base.js';

const BOT = { ticksPerThought: 4, range: 44, punchChance: 0.25 };

/** Plays for anyone who is missing: it finds a way to the nearest fighter, and presses a player's buttons. */
@ECSSystem()
export class BotSystem extends BaseSystem {
  private readonly cellSize = this.items.get('level').tileWidth;
  private readonly grid = this.navigation.createGrid({
    costs: this.paths.cost,
    cellSize: this.cellSize,
    diagonals: false,
  });

  update(tick: number): void {
    for (const entity of this.fighters) {
      const [{ slot, facing, groundedUntil }, here] = [this.fighter.getCursor(entity), this.placeOf(entity)];
      if ((tick + slot) % BOT.ticksPerThought > 0 || this.bots.seatOf(slot) === 'playing') continue;
      const away = ({ x, y }: Point): number => MathOps.hypot(x - here.x, y - here.y);
      const rivals = [...this.fighters].filter((other) => other !== entity);
      const places = rivals.map((other) => this.fighter.getCursor(other).footing);
      const [goal = here] = places.sort((a, b) => away(a) - away(b));
      const isClose = goal !== here && away(goal) < BOT.range && Math.abs(goal.y - here.y) < BOT.range / 2;
      const isBlocked = this.character.unsafe.onWall[entity] > 0;
      if ((isClose || isBlocked) && this.random.getFloat() < BOT.punchChance) this.bots.addRPC(slot, Punch);

      const way = isClose ? [] : this.grid.findPath(here, goal).points;
      const [next = goal, after = next] = way;
      const landing = way.slice(1).find((point) => this.isFloor(point)) ?? after;
      const drops = next.y > here.y + 20;
      // Its paths know nothing of crates, so it just walks off one.
      const isOnCrate = this.body.unsafe.type[this.character.refs.ground.get(entity)] === BodyType.Dynamic;
      const x = isOnCrate ? facing : Math.sign(Math.trunc((after.x - here.x) / 6));
      this.bots.addRPC(slot, Steer, { x, y: Number(drops), holdsJump: true });
      const leaps =
        landing.y < here.y + 20 && (landing.y < here.y - 56 || (landing !== after && !this.isFloor(next)));
      const wantsAirJump = leaps && this.body.unsafe.velocityY[entity] > 100;
      if (tick < groundedUntil ? leaps || isBlocked : wantsAirJump) this.bots.addRPC(slot, Jump);
    }
  }

  private isFloor({ x, y }: Point): boolean {
    const [column, row] = [Math.floor(x / this.cellSize), Math.floor(y / this.cellSize)];
    return this.paths.cost.contains(column, row) && this.paths.cost.get(column, row) === 1;
  }
}
