import { ECSSystem } from 'retick';
import { Pilot, Pilots } from './gen/core.js';

/** Finds a seat's pilot and ship, as rows or -1. */
@ECSSystem()
export class Seats {
  constructor(
    private readonly pilot: Pilot,
    private readonly pilots: Pilots,
  ) {}

  pilotOf(seat: number): number {
    const rows = this.pilots.entities;
    for (let i = 0; i < rows.length; i++) if (this.pilot.unsafe.seat[rows[i]] === seat) return rows[i];
    return -1;
  }

  shipOf(seat: number): number {
    const pilot = this.pilotOf(seat);
    return pilot < 0 ? -1 : this.pilot.refs.ship.get(pilot);
  }
}
