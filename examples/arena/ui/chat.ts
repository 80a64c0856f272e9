import type { RelayConnection } from 'retick/client';
import { byId, element, find } from './dom.js';
import { announce } from './feed.js';
import { chosenName } from './pilot-name.js';

const MAX_LINES = 100;

/** Shows a line in the lobby, or over the match. It is built twice, since a node has one place. */
function show(line: () => (Node | string)[]): void {
  const log = byId('chat');
  log.append(element('li', '', ...line()));
  if (log.children.length > MAX_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
  if (byId('lobby').hidden) announce(...line());
}

/** Messages go outside the input log, so they work before, during and after a match. */
export function followChat(connection: RelayConnection, onSent: () => void): void {
  connection.onMessage.subscribe(({ slot, text }) =>
    show(() => [
      slot < 0 ? element('b', 'pilot', 'Spectator') : chosenName(connection, slot),
      ': ',
      element('bdi', '', text),
    ]),
  );
  connection.onRefused.subscribe(({ message }) => show(() => [element('i', '', message)]));
  for (const form of [byId('say'), byId('lobby-say')]) {
    const field = find<HTMLInputElement>(form, 'input');
    form.onsubmit = (event) => {
      event.preventDefault();
      if (field.value.trim()) connection.sendMessage(field.value.trim());
      field.value = '';
      onSent();
    };
  }
}
