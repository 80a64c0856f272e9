import type { ECSRunner } from 'retick';
import { Destroyed, PickedUp, Seated } from '../game/gen/core.js';
import { ItemKind } from '../game/rules.js';
import { byId, element } from './dom.js';
import { pilotName } from './pilot-name.js';

const MAX_LINES = 5;

export function announce(...parts: (Node | string)[]): void {
  const feed = byId('feed');
  const line = feed.appendChild(element('li', '', ...parts));
  line.addEventListener('animationend', () => line.remove());
  while (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
}

/** The feed hears only verified events, so it never has to take a line back. */
export function followFeed(runner: ECSRunner): void {
  byId('feed').replaceChildren();
  runner.get(Destroyed).Verified.subscribe(({ data, late }) => {
    if (!late) announce(pilotName(data.killerSeat), ' shot down ', pilotName(data.seat));
  });
  runner.get(PickedUp).Verified.subscribe(({ data, late }) => {
    if (!late && data.kind === ItemKind.Crown) announce(pilotName(data.seat), ' took the crown');
  });
  runner.get(Seated).Verified.subscribe(({ data, late }) => {
    const isMe = data.seat === runner.InputProviderInstance.playerSlot;
    if (!late && !isMe) announce(pilotName(data.seat), data.joined ? ' joined' : ' left');
  });
}
