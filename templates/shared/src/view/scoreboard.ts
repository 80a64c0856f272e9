import type { Standing } from './standing.js';

export class Scoreboard {
  private shown = '';

  constructor(private readonly list: HTMLElement) {}

  /** Touches the page only when something has changed. */
  show(standings: readonly Standing[]): void {
    const summary = JSON.stringify(standings);
    if (summary === this.shown) return;
    this.shown = summary;
    this.list.replaceChildren(...standings.map(rowOf));
  }
}

function rowOf({ name, color, score }: Standing): HTMLElement {
  const row = document.createElement('li');
  row.textContent = name;
  row.style.color = color;
  row.dataset.score = String(score);
  return row;
}
