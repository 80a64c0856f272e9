import type { RelayConnection } from 'retick/client';
import type { Sound } from '../view/sound.js';
import { byId } from './dom.js';
import { announce } from './feed.js';

const DROP_MS = 3000;

function onClick(id: string, act: (button: HTMLElement) => unknown): void {
  const button = byId(id);
  button.addEventListener('click', () => act(button));
}

async function invite(): Promise<void> {
  try {
    await navigator.clipboard.writeText(location.href);
    announce('Link copied. Open it in another window, or send it to a friend');
  } catch {
    // Plain-http pages have no clipboard, so the link is offered for copying by hand.
    const field = byId<HTMLInputElement>('invite-link');
    field.hidden = false;
    field.value = location.href;
    field.select();
  }
}

function bindLatency(connection: RelayConnection): void {
  const slider = byId<HTMLInputElement>('latency');
  const apply = (): void => {
    connection.setConditions({ latencyMs: slider.valueAsNumber, jitterMs: 0 });
    byId('latency-value').textContent = `+${slider.value} ms`;
  };
  slider.addEventListener('input', apply);
  apply();
}

export function bindMenu(connection: RelayConnection, sound: Sound, freeze: () => void): void {
  bindLatency(connection);
  onClick('menu-toggle', (button) => (button.ariaExpanded = String(byId('menu').classList.toggle('open'))));
  onClick('invite', invite);
  onClick('mute', (button) => (button.ariaPressed = String((sound.isMuted = !sound.isMuted))));
  onClick('drop', () => connection.simulateDisconnect(DROP_MS));
  onClick('freeze', freeze);
  onClick('quick-play', () => {
    connection.close();
    location.assign('?quick');
  });
}
