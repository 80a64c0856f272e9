import { type ECSRunner, EntitiesManager } from 'retick';
import type { RelayConnection } from 'retick/client';
import { Explorer, Player } from '../game/gen/core.js';
import { WINNING_SCORE } from '../game/rules.js';
import { PLAYERS } from './palette.js';

const REFRESH_MS = 200;

export function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** With no text, it goes away. */
export function showNotice(text: string, action?: 'again' | 'restart'): void {
  byId('notice').hidden = text === '';
  byId('notice-text').textContent = text;
  for (const id of ['again', 'restart']) byId(id).hidden = id !== action;
}

/** The scores, what the page has been sent, and the state of the match. */
export class Hud {
  private shownAtMs = 0;
  private bytesReceived = 0;

  constructor(
    private readonly runner: ECSRunner,
    private readonly connection: RelayConnection,
  ) {}

  update(nowMs: number): void {
    const elapsedMs = nowMs - this.shownAtMs;
    if (elapsedMs < REFRESH_MS) return;
    const { bytesReceived } = this.connection.stats;
    const rate = ((bytesReceived - this.bytesReceived) / elapsedMs).toFixed(1);
    [this.shownAtMs, this.bytesReceived] = [nowMs, bytesReceived];
    byId('traffic').textContent =
      `This page holds ${this.runner.get(EntitiesManager).count} entities, at ${rate} kB/s`;
    this.showScores();
    this.showState();
  }

  private showScores(): void {
    const { present, score, explorer } = this.runner.get(Player);
    const rows = PLAYERS.flatMap(({ name, colour }, slot) => {
      if (!present[slot]) return [];
      const carried = this.runner.get(Explorer).unsafe.carried[explorer.get(slot)] ?? 0;
      const row = document.createElement('li');
      row.style.color = colour;
      row.textContent = slot === this.connection.playerSlot ? `${name} (you)` : name;
      const points = row.appendChild(document.createElement('b'));
      points.textContent = `${carried > 0 ? `◆ ${carried}\u2003` : ''}${score[slot]} / ${WINNING_SCORE}`;
      return row;
    });
    byId('scores').replaceChildren(...rows);
  }

  private showState(): void {
    const { state, error, result, rematchStatus, refereeStatus, playerSlot } = this.connection;
    if (error) return showNotice(error.message, 'restart');
    if (state === 'ended') {
      const { winner } = result as { winner: number };
      if (rematchStatus?.slots.includes(playerSlot)) return showNotice('Waiting for the others…');
      return showNotice(winner === playerSlot ? 'You win' : `${PLAYERS[winner].name} wins`, 'again');
    }
    if (state === 'reconnecting') return showNotice('Reconnecting…');
    showNotice(refereeStatus === 'running' || refereeStatus === 'finished' ? '' : 'Waiting for the referee…');
  }
}
