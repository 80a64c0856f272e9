import type { ECSRunner } from 'retick';
import { Match } from '../game/gen/core.js';
import { ROUND } from '../game/systems/round.js';
import type { Standing } from './standing.js';

export function showBanner(banner: HTMLElement, runner: ECSRunner, standings: readonly Standing[]): void {
  const { tick } = runner.Simulation;
  const winner = standings.find(({ score }) => score >= ROUND.winningScore);
  const isStarting = tick > 0 && tick - runner.get(Match).restartTick < ROUND.safety;
  const text = winner ? `${winner.name} won!` : isStarting ? `First to ${ROUND.winningScore}` : '';
  if (text === banner.textContent) return;
  banner.textContent = text;
  banner.style.color = winner?.color ?? '';
}
