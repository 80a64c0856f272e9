import { ECSSystem, EntitiesManager, type IECSSystem } from 'retick';
import { Bodies } from '../bodies.js';
import { Damage } from '../damage.js';
import { Bullet, Bullets, Impact, Ship, Transform, Velocity } from '../gen/core.js';
import { playing } from '../playing.js';
import { GUN, Layer, NO_SEAT } from '../rules.js';
import { Seats } from '../seats.js';

/** Sweeps each bullet along its path, so that none passes through a thin wall or a ship. */
@ECSSystem()
export class BulletSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly entities: EntitiesManager,
    private readonly bodies: Bodies,
    private readonly seats: Seats,
    private readonly damage: Damage,
    private readonly bullet: Bullet,
    private readonly ship: Ship,
    private readonly transform: Transform,
    private readonly velocity: Velocity,
    private readonly bullets: Bullets,
    private readonly impact: Impact,
  ) {}

  update(tick: number): void {
    for (const bullet of this.bullets) {
      if (tick - this.bullet.unsafe.firedTick[bullet] >= GUN.rangeTicks) this.entities.removeEntity(bullet);
      else this.fly(bullet, tick);
    }
  }

  private fly(bullet: number, tick: number): void {
    const { x, y } = this.transform.unsafe;
    const velocity = this.velocity.unsafe;
    const seat = this.bullet.unsafe.seat[bullet];
    const toX = x[bullet] + velocity.x[bullet];
    const toY = y[bullet] + velocity.y[bullet];
    const shooter = this.seats.shipOf(seat);
    const { index } = this.bodies;
    const hit = index.sweepCircle(
      x[bullet],
      y[bullet],
      toX,
      toY,
      GUN.radius,
      Layer.Wall | Layer.Ship,
      shooter,
    );
    if (!hit) {
      x[bullet] = toX;
      y[bullet] = toY;
      return;
    }

    const target = hit.entity;
    let victimSeat = NO_SEAT;
    if (this.entities.hasComponent(target, Ship) && this.damage.hit(target, seat, tick)) {
      victimSeat = this.ship.unsafe.seat[target];
      velocity.x[target] += (velocity.x[bullet] / GUN.speed) * GUN.knockback;
      velocity.y[target] += (velocity.y[bullet] / GUN.speed) * GUN.knockback;
    }
    this.impact.emit(tick, { seat, victimSeat, x: hit.x, y: hit.y });
    this.entities.removeEntity(bullet);
  }
}
