import type { ECSRunner } from 'retick';
import { Match, Pilot, Pilots, Score } from '../game/gen/core.js';
import { NO_SEAT } from '../game/rules.js';
import { nameAt } from '../view/names.js';

/** The leader first. */
export function standings(runner: ECSRunner): { seat: number; points: number }[] {
  const { seat } = runner.get(Pilot).unsafe;
  const { points } = runner.get(Score).unsafe;
  return [...runner.get(Pilots)]
    .map((pilot) => ({ seat: seat[pilot], points: points[pilot] }))
    .sort((a, b) => b.points - a.points || a.seat - b.seat);
}

export function verdict(runner: ECSRunner): string {
  const { winnerSeat } = runner.get(Match);
  if (winnerSeat === NO_SEAT) return 'A draw';
  return winnerSeat === runner.InputProviderInstance.playerSlot
    ? 'You win!'
    : `${nameAt(runner, winnerSeat)} wins`;
}
