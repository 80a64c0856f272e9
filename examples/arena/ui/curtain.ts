import type { RelayConnection } from 'retick/client';
import { byId } from './dom.js';

/** Covers the game with a message, and perhaps a way out. */
function lowerCurtain(text: string, link?: { text: string; href: string }): void {
  const anchor = byId<HTMLAnchorElement>('curtain-link');
  byId('curtain').hidden = false;
  byId('curtain-text').textContent = text;
  anchor.hidden = !link;
  anchor.textContent = link?.text ?? '';
  anchor.href = link?.href ?? '';
}

export function raiseCurtain(): void {
  byId('curtain').hidden = true;
  byId('hud').hidden = false;
}

export function showFailure(error: unknown): void {
  lowerCurtain(error instanceof Error ? error.message : String(error), {
    text: 'Start a new game',
    href: './',
  });
}

/** Says why the game is not on: before the match starts, and after the connection has ended for good. */
export function explainWaits(connection: RelayConnection): void {
  lowerCurtain('Connecting…');
  connection.onChange.subscribe(() => {
    const { state, queue, error } = connection;
    if (state === 'queued') {
      const count = queue ? ` ${queue.waiting} of ${queue.maxPlayers} here.` : '';
      lowerCurtain(`Looking for players…${count} Bots fill the gaps in a moment.`, {
        text: 'Cancel',
        href: './',
      });
    } else if (state === 'lobby') {
      lowerCurtain('Match found. Waiting for everyone to load…');
    } else if (state === 'ended') {
      showFailure('The match is over.');
    } else if (error && state === 'closed') {
      showFailure(error);
    }
  });
}
