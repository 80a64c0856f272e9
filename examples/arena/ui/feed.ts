import type { ECSRunner } from 'retick';
import { Destroyed, PickedUp, SeatChange, Seated } from '../game/gen/core.js';
import { ItemKind } from '../game/rules.js';
import { playerName } from '../view/names.js';
import { byId, element } from './dom.js';
import { inColor, pilotName } from './pilot-name.js';

const MAX_LINES = 5;
const SEAT_NEWS = {
  [SeatChange.Joined]: ' joined',
  [SeatChange.Left]: ' left',
  [SeatChange.StoodIn]: ' is away, so a bot takes over',
  [SeatChange.Returned]: ' is back',
};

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
    if (!late) announce(pilotName(runner, data.killerSeat), ' shot down ', pilotName(runner, data.seat));
  });
  runner.get(PickedUp).Verified.subscribe(({ data, late }) => {
    if (!late && data.kind === ItemKind.Crown) announce(pilotName(runner, data.seat), ' took the crown');
  });
  runner.get(Seated).Verified.subscribe(({ data, late }) => {
    const isMe = data.seat === runner.InputProviderInstance.playerSlot;
    if (!late && !isMe) announce(inColor(playerName(runner, data.seat), data.seat), SEAT_NEWS[data.change]);
  });
}
