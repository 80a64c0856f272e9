import { ECSSystem, EntitiesManager, Prefab, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Health, Pilot, Pilots, Shape, Ship, Ships, Transform, Velocity } from '../gen/core.js';
import { SPAWN_PLACES, type Point } from '../level.js';
import { playing } from '../playing.js';
import { Layer, SHIP, shardOf } from '../rules.js';

const NEW_SHIP = Prefab.create()
  .with(Transform)
  .with(Velocity)
  .with(Ship)
  .with(Health, { points: SHIP.health })
  .with(Shape, { radius: SHIP.radius, layer: Layer.Ship, inverseMass: 1 });

/** Gives a ship to each pilot who is due one, as far from the others as the level allows. */
@ECSSystem()
export class SpawnSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly entities: EntitiesManager,
    private readonly pilot: Pilot,
    private readonly ship: Ship,
    private readonly transform: Transform,
    private readonly pilots: Pilots,
    private readonly ships: Ships,
  ) {}

  update(tick: number): void {
    const { seat, respawnTick } = this.pilot.unsafe;
    for (const pilot of this.pilots) {
      if (this.pilot.refs.ship.get(pilot) >= 0 || tick < respawnTick[pilot]) continue;
      const { x, y } = this.safestPlace();
      const ship = this.entities.tryCreateEntity(NEW_SHIP, shardOf(seat[pilot]));
      if (ship < 0) continue;
      this.transform.set(ship, { x, y, angle: MathOps.atan2(-y, -x) });
      this.ship.set(ship, { seat: seat[pilot], safeUntilTick: tick + SHIP.safeTicks });
      this.pilot.refs.ship.set(pilot, ship);
    }
  }

  private safestPlace(): Point {
    const { x, y } = this.transform.unsafe;
    let safest = SPAWN_PLACES[0];
    let mostRoom = 0;
    for (const place of SPAWN_PLACES) {
      let room = Infinity;
      for (const ship of this.ships)
        room = Math.min(room, MathOps.hypot(x[ship] - place.x, y[ship] - place.y));
      if (room > mostRoom) {
        mostRoom = room;
        safest = place;
      }
    }
    return safest;
  }
}
