import { ECSSystem, EntitiesManager, Prefab, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Bullet, Fired, Item, Pilot, Pilots, Ship, Transform, Velocity } from '../gen/core.js';
import { playing } from '../playing.js';
import { GUN, ItemKind, SHIP, shardOf } from '../rules.js';

const NEW_BULLET = Prefab.create().with(Transform).with(Velocity).with(Bullet);

/** Fires bullets, each into its shooter's own shard. */
@ECSSystem()
export class GunSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly entities: EntitiesManager,
    private readonly pilot: Pilot,
    private readonly ship: Ship,
    private readonly item: Item,
    private readonly bullet: Bullet,
    private readonly transform: Transform,
    private readonly velocity: Velocity,
    private readonly pilots: Pilots,
    private readonly fired: Fired,
  ) {}

  update(tick: number): void {
    const { seat, nextShotTick, safeUntilTick } = this.ship.unsafe;
    for (const pilot of this.pilots) {
      const ship = this.pilot.refs.ship.get(pilot);
      if (ship < 0 || !this.pilot.unsafe.fire[pilot] || tick < nextShotTick[ship]) continue;
      const power = this.ship.refs.power.get(ship);
      const kind = power < 0 ? undefined : this.item.unsafe.kind[power];
      nextShotTick[ship] = tick + (kind === ItemKind.Rapid ? GUN.rapidReloadTicks : GUN.reloadTicks);
      safeUntilTick[ship] = 0;
      this.launch(ship, 0, tick);
      if (kind === ItemKind.Spread) {
        this.launch(ship, -GUN.spreadRadians, tick);
        this.launch(ship, GUN.spreadRadians, tick);
      }
      this.fired.emit(tick, { seat: seat[ship] });
    }
  }

  private launch(ship: number, offsetRadians: number, tick: number): void {
    const seat = this.ship.unsafe.seat[ship];
    const bullet = this.entities.tryCreateEntity(NEW_BULLET, shardOf(seat));
    if (bullet < 0) return;
    const { x, y, angle } = this.transform.unsafe;
    angle[bullet] = angle[ship] + offsetRadians;
    const forwardX = MathOps.cos(angle[bullet]);
    const forwardY = MathOps.sin(angle[bullet]);
    // Starting inside the hull means never starting beyond a wall that the ship touches.
    x[bullet] = x[ship] + (forwardX * SHIP.radius) / 2;
    y[bullet] = y[ship] + (forwardY * SHIP.radius) / 2;
    this.velocity.unsafe.x[bullet] = forwardX * GUN.speed;
    this.velocity.unsafe.y[bullet] = forwardY * GUN.speed;
    this.bullet.unsafe.seat[bullet] = seat;
    this.bullet.unsafe.firedTick[bullet] = tick;
  }
}
