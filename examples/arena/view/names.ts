import type { ECSRunner } from 'retick';
import { Driver, Player } from '../game/gen/core.js';
import { Seats } from '../game/seats.js';
import { PILOTS } from './palette.js';

export const nameOr = (chosen: string | undefined, seat: number): string =>
  chosen?.trim() || PILOTS[seat].name;

/** The name of the player who has a seat, or who last had it. */
export const playerName = (runner: ECSRunner, seat: number): string =>
  nameOr(runner.get(Player).name.get(seat), seat);

/** The name of whoever flies a seat now. */
export function nameAt(runner: ECSRunner, seat: number): string {
  const driver = runner.get(Seats).driverOf(seat);
  if (driver === Driver.Bot) return `${PILOTS[seat].name} bot`;
  return driver === Driver.StandIn ? `${playerName(runner, seat)} (bot)` : playerName(runner, seat);
}
