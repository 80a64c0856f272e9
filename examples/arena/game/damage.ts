import { ECSSystem } from 'retick';
import { Destroyed, Health, Item, Match, Pad, Pilot, Score, Ship, Transform } from './gen/core.js';
import { ItemKind, MATCH, SHIP } from './rules.js';
import { Seats } from './seats.js';

/** Decides what a hit does to a ship. */
@ECSSystem()
export class Damage {
  constructor(
    private readonly seats: Seats,
    private readonly match: Match,
    private readonly pilot: Pilot,
    private readonly score: Score,
    private readonly ship: Ship,
    private readonly health: Health,
    private readonly item: Item,
    private readonly pad: Pad,
    private readonly transform: Transform,
    private readonly destroyed: Destroyed,
  ) {}

  /** Returns whether the hit hurt. */
  hit(ship: number, attackerSeat: number, tick: number): boolean {
    const { points } = this.health.unsafe;
    // A ship that has lost its pilot lasts until the end of the tick.
    if (this.seats.shipOf(this.ship.unsafe.seat[ship]) !== ship || this.isProtected(ship, tick)) return false;
    points[ship]--;
    if (points[ship] === 0) this.destroy(ship, attackerSeat, tick);
    return true;
  }

  isProtected(ship: number, tick: number): boolean {
    const { safeUntilTick, dashEndTick } = this.ship.unsafe;
    const power = this.ship.refs.power.get(ship);
    if (power >= 0 && this.item.unsafe.kind[power] === ItemKind.Shield) return true;
    return tick < safeUntilTick[ship] || tick < dashEndTick[ship];
  }

  private destroy(ship: number, killerSeat: number, tick: number): void {
    const { x, y } = this.transform.unsafe;
    const seat = this.ship.unsafe.seat[ship];
    const crown = this.ship.refs.crown.get(ship);
    if (crown >= 0) {
      this.pad.refs.item.set(this.match.crownPad, crown);
      this.ship.refs.crown.set(ship, -1);
    }

    // With no owner left, the ship despawns, and takes its power-up along.
    const pilot = this.seats.pilotOf(seat);
    this.pilot.refs.ship.set(pilot, -1);
    this.pilot.unsafe.respawnTick[pilot] = tick + SHIP.respawnTicks;

    const killer = this.seats.pilotOf(killerSeat);
    if (killer >= 0) this.score.unsafe.points[killer] += MATCH.pointsPerKill;
    this.destroyed.emit(tick, { seat, killerSeat, x: x[ship], y: y[ship] });
  }
}
