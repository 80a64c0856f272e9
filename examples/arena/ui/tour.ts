import type { ECSRunner } from 'retick';
import { TICKS_PER_SECOND } from '../game/rules.js';
import { byId } from './dom.js';
import { announce } from './feed.js';

/** The buttons that `?try=` can name, with the seconds of play to wait for. */
const WAITS = new Map(Object.entries({ guest: 2, drop: 4, freeze: 4, desync: 2, replay: 10 }));

/** Presses a button of the menu for a visitor who came by a link of the front page. */
export function tryOut(id: string, runner: ECSRunner): void {
  const seconds = WAITS.get(id);
  if (seconds === undefined) return;
  const button = byId(id);
  announce(`Play on. In ${seconds} seconds the page will press “${button.textContent.trim()}”`);
  const ticks = runner.Simulation.onVerified.subscribe((tick) => {
    if (tick < seconds * TICKS_PER_SECOND) return;
    ticks.unsubscribe();
    setTimeout(() => button.click());
  });
}
