import { ECSSystem, EntitiesManager } from 'retick';
import { Physics } from 'retick/physics3d';
import { Ball, Balls, Goal, Hero, Heroes, Player, Scored, Star, Stars } from '../gen/core.js';
import { Places } from '../places.js';
import { POINTS, STAR_AWAY_TICKS, STAR_REACH } from '../rules.js';

/** A star goes to the first hero who reaches it, and a goal to the last who touched the ball. */
@ECSSystem()
export class ScoreSystem {
  constructor(
    private readonly entities: EntitiesManager,
    private readonly physics: Physics,
    private readonly places: Places,
    private readonly player: Player,
    private readonly heroes: Heroes,
    private readonly hero: Hero,
    private readonly balls: Balls,
    private readonly ball: Ball,
    private readonly stars: Stars,
    private readonly star: Star,
    private readonly scored: Scored,
  ) {}

  update(tick: number): void {
    this.scoreGoals(tick);
    this.takeStars(tick);
  }

  private scoreGoals(tick: number): void {
    const { heroes, balls } = this;
    const { lastHero } = this.ball.refs;
    for (const { type, a, b } of this.physics.events) {
      if (type === 'contactBegin' && balls.has(a) && heroes.has(b)) lastHero.set(a, b);
      if (type === 'contactBegin' && balls.has(b) && heroes.has(a)) lastHero.set(b, a);
      if (type !== 'sensorBegin' || !balls.has(b) || !this.entities.hasComponent(a, Goal)) continue;
      if (heroes.has(lastHero.get(b))) this.award(tick, lastHero.get(b), POINTS.goal, b);
      lastHero.set(b, -1);
      this.places.sendHome(b);
    }
  }

  private takeStars(tick: number): void {
    const { points, backTick } = this.star.unsafe;
    for (const hero of this.heroes) {
      const at = this.places.of(hero);
      for (const star of this.stars) {
        if (tick < backTick[star] || at.distanceTo(this.places.of(star)) > STAR_REACH) continue;
        backTick[star] = tick + STAR_AWAY_TICKS;
        this.award(tick, hero, points[star], star);
      }
    }
  }

  private award(tick: number, hero: number, points: number, cause: number): void {
    const slot = this.hero.unsafe.slot[hero];
    const { x, y, z } = this.places.of(cause);
    this.player.score[slot] += points;
    this.scored.emit(tick, { slot, points, x, y, z });
  }
}
