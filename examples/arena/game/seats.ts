import { ECSSystem } from 'retick';
import { Cockpit, Pilot, Player, type Driver } from './gen/core.js';

/** Finds a seat's pilot and ship, as rows or -1. */
@ECSSystem()
export class Seats {
  constructor(
    private readonly player: Player,
    private readonly pilot: Pilot,
    private readonly cockpit: Cockpit,
  ) {}

  pilotOf(seat: number): number {
    return seat < 0 ? -1 : this.player.pilot.get(seat);
  }

  shipOf(seat: number): number {
    const pilot = this.pilotOf(seat);
    return pilot < 0 ? -1 : this.pilot.refs.ship.get(pilot);
  }

  driverOf(seat: number): Driver | undefined {
    const pilot = this.pilotOf(seat);
    return pilot < 0 ? undefined : (this.cockpit.unsafe.driver[pilot] as Driver);
  }
}
