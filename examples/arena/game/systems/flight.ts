import { ECSSystem, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Bodies } from '../bodies.js';
import { Dashed, Pilot, Pilots, Ship, Transform, Velocity } from '../gen/core.js';
import { playing } from '../playing.js';
import { SHIP } from '../rules.js';

/** Moves and turns ships, and keeps them out of walls and of each other. */
@ECSSystem()
export class FlightSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly bodies: Bodies,
    private readonly pilot: Pilot,
    private readonly ship: Ship,
    private readonly transform: Transform,
    private readonly velocity: Velocity,
    private readonly pilots: Pilots,
    private readonly dashed: Dashed,
  ) {}

  update(tick: number): void {
    for (const pilot of this.pilots) {
      const ship = this.pilot.refs.ship.get(pilot);
      if (ship < 0) continue;
      if (this.pilot.unsafe.dash[pilot] && tick >= this.ship.unsafe.nextDashTick[ship])
        this.dash(pilot, ship, tick);
      if (tick >= this.ship.unsafe.dashEndTick[ship]) this.thrust(pilot, ship);
      this.turn(pilot, ship);
      this.transform.unsafe.x[ship] += this.velocity.unsafe.x[ship];
      this.transform.unsafe.y[ship] += this.velocity.unsafe.y[ship];
    }
    this.bodies.index.rebuild();
    this.bodies.index.pushApart();
  }

  private dash(pilot: number, ship: number, tick: number): void {
    const angle = this.course(pilot) ?? this.transform.unsafe.angle[ship];
    this.velocity.unsafe.x[ship] = MathOps.cos(angle) * SHIP.dashSpeed;
    this.velocity.unsafe.y[ship] = MathOps.sin(angle) * SHIP.dashSpeed;
    this.ship.unsafe.dashEndTick[ship] = tick + SHIP.dashTicks;
    this.ship.unsafe.nextDashTick[ship] = tick + SHIP.dashCooldownTicks;
    this.dashed.emit(tick, { seat: this.ship.unsafe.seat[ship] });
  }

  private thrust(pilot: number, ship: number): void {
    const { x, y } = this.velocity.unsafe;
    const thrust = this.ship.refs.crown.get(ship) >= 0 ? SHIP.thrustWithCrown : SHIP.thrust;
    x[ship] = (x[ship] + this.pilot.unsafe.moveX[pilot] * thrust) * SHIP.drag;
    y[ship] = (y[ship] + this.pilot.unsafe.moveY[pilot] * thrust) * SHIP.drag;
  }

  private turn(pilot: number, ship: number): void {
    const { angle } = this.transform.unsafe;
    if (this.pilot.unsafe.fire[pilot]) angle[ship] = this.pilot.unsafe.aim[pilot];
    else angle[ship] = MathOps.lerpAngle(angle[ship], this.course(pilot) ?? angle[ship], SHIP.turnShare);
  }

  private course(pilot: number): number | undefined {
    const { moveX, moveY } = this.pilot.unsafe;
    return moveX[pilot] === 0 && moveY[pilot] === 0 ? undefined : MathOps.atan2(moveY[pilot], moveX[pilot]);
  }
}
