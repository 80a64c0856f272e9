import type { RelayConnection } from 'retick/client';
import { playLink, watchLink } from './address.js';
import { byId, find, setText } from './dom.js';

const DROP_MS = 3000;
const CONFIRMATION_MS = 3000;

export function showMenu(isOpen: boolean): void {
  byId('menu').classList.toggle('open', isOpen);
  byId('menu-toggle').ariaExpanded = String(isOpen);
  // A control that kept the focus would take the game's keys.
  if (!isOpen) document.querySelector<HTMLElement>('#hud :focus')?.blur();
}

/** The button confirms for itself, since the menu may be covering the feed. */
async function invite(button: HTMLElement, room: string): Promise<void> {
  const { href } = new URL(playLink(room), location.href);
  try {
    await navigator.clipboard.writeText(href);
    setText(button, 'Link copied');
    setTimeout(() => setText(button, 'Copy invite link'), CONFIRMATION_MS);
  } catch {
    // Plain-http pages have no clipboard, so the link is offered for copying by hand.
    const field = button.nextElementSibling as HTMLInputElement;
    field.hidden = false;
    field.value = href;
    field.select();
  }
}

function showSlider(slider: HTMLInputElement, value: number, text: string): void {
  if (slider.valueAsNumber !== value) slider.valueAsNumber = value;
  setText(find(slider.parentElement as HTMLElement, 'output'), text);
}

/** The buttons and sliders around one match. `actions` are by the id of their button. */
export class Menu {
  private readonly latency = byId<HTMLInputElement>('latency');
  private readonly loss = byId<HTMLInputElement>('loss');

  constructor(
    private readonly connection: RelayConnection,
    actions: Readonly<Record<string, () => unknown>>,
  ) {
    const { latency, loss } = this;
    latency.oninput = () => connection.setConditions({ latencyMs: latency.valueAsNumber });
    loss.oninput = () => connection.setConditions({ loss: loss.valueAsNumber / 100 });
    byId('menu-toggle').onclick = () => showMenu(!byId('menu').classList.contains('open'));
    byId<HTMLAnchorElement>('spectate').href = watchLink(connection.room);
    for (const button of [byId('invite'), byId('lobby-invite')])
      button.onclick = () => void invite(button, connection.room);

    byId('lobby-replay').onclick = actions.replay;
    const drop = (): void => connection.simulateDisconnect(DROP_MS);
    for (const [id, act] of Object.entries({ drop, ...actions })) {
      byId(id).onclick = () => {
        showMenu(false);
        act();
      };
    }
  }

  /** The connection holds the only copy of the conditions, which the F3 panel can change too. */
  update(): void {
    const { latencyMs, loss } = this.connection.conditions;
    const percent = Math.round(100 * loss);
    showSlider(this.latency, latencyMs, `+${latencyMs} ms`);
    showSlider(this.loss, percent, `${percent}%`);
  }
}

/** What stays the same from match to match. */
export function bindPageKeys(sound: { isMuted: boolean }): void {
  const mute = byId('mute');
  mute.onclick = () => (mute.ariaPressed = String((sound.isMuted = !sound.isMuted)));
  window.addEventListener('keydown', (event) => {
    if (event.code === 'Escape') showMenu(false);
    if (event.code !== 'Enter' || event.target !== document.body) return;
    // Otherwise the same press would send the empty field.
    event.preventDefault();
    showMenu(true);
    find(byId('say'), 'input').focus();
  });
}
