import type { ECSRunner } from 'retick';
import { Match, Player } from '../game/gen/core.js';
import { ROUND } from '../game/systems/round.js';
import { colorOf, nameOf } from './players.js';

let shown = '';

/** Touches the page only when something has changed. */
export function showScores(runner: ECSRunner): void {
  const { tick } = runner.Simulation;
  const rows = Array.from(runner.get(Player).score, (score, slot) => ({
    score,
    slot,
    name: nameOf(runner, slot),
  }));
  const winner = rows.find(({ score }) => score >= ROUND.winningScore);
  const isStarting = tick > 0 && tick - runner.get(Match).restartTick < ROUND.safety;
  const banner = winner ? `${winner.name} won!` : isStarting ? `First to ${ROUND.winningScore}` : '';
  const summary = JSON.stringify([rows, banner, tick > 0]);
  if (summary === shown) return;
  shown = summary;

  const heading = document.getElementById('banner')!;
  heading.textContent = banner;
  heading.style.color = winner ? colorOf(winner.slot) : '';
  const items = rows.map(({ score, slot, name }) => {
    const item = Object.assign(document.createElement('li'), { textContent: name });
    item.style.color = colorOf(slot);
    item.dataset.score = String(score);
    return item;
  });
  document.getElementById('scores')!.replaceChildren(...(tick > 0 ? items : []));
}
