import type { ECSRunner } from 'retick';
import { Player, Puck, Pucks } from '../game/gen/core.js';
import type { Standing } from './standing.js';

const COLORS = ['#4cc9f0', '#ff6b9d', '#8ce99a', '#ffa94d', '#b197fc', '#f1f3f5', '#ff6b6b', '#38d9a9'];

export const colorOf = (slot: number): string => COLORS[slot % COLORS.length];

/** The players in the room, the best first. */
export function standingsOf(runner: ECSRunner): Standing[] {
  const { score } = runner.get(Player);
  return Array.from(runner.get(Pucks), (puck) => runner.get(Puck).unsafe.slot[puck])
    .sort((a, b) => score[b] - score[a] || a - b)
    .map((slot) => ({
      name: slot === runner.InputProviderInstance.playerSlot ? 'You' : `Player ${slot + 1}`,
      color: colorOf(slot),
      score: score[slot],
    }));
}
