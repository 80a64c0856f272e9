import type { ECSRunner } from 'retick';
import { Hero, Heroes, Player } from '../game/gen/core.js';
import type { Standing } from './standing.js';

const COLORS = ['#5c9dff', '#ff6b9d', '#ffa94d', '#b197fc', '#38d9a9', '#ffe066', '#ff6b6b', '#f1f3f5'];

export const colorOf = (slot: number): string => COLORS[slot % COLORS.length];

/** The players in the room, the best first. */
export function standingsOf(runner: ECSRunner): Standing[] {
  const { score } = runner.get(Player);
  return Array.from(runner.get(Heroes), (hero) => runner.get(Hero).unsafe.slot[hero])
    .sort((a, b) => score[b] - score[a] || a - b)
    .map((slot) => ({
      name: slot === runner.InputProviderInstance.playerSlot ? 'You' : `Player ${slot + 1}`,
      color: colorOf(slot),
      score: score[slot],
    }));
}
