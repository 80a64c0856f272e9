import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import { button, element, isolatedRoot } from '../ui/dom.js';
import { THEME } from '../ui/theme.js';
import { Seat } from './seat.js';

export interface DevPlayerOptions {
  /** The game's page, on this page's origin. It must join the room that its `room` parameter names. Default `/`. */
  readonly gameUrl?: string;
  /** From 2 to 8. Default 2. */
  readonly players?: number;
  /** Default: the document's body. */
  readonly parent?: Element;
}

const [MIN_PLAYERS, MAX_PLAYERS] = [2, 8];
const REFRESH_MS = 250;
/** Each player after the first starts with a worse link, since a perfect one shows nothing. */
const LATENCY_STEP_MS = 60;

const STYLE = `
main { position: fixed; inset: 0; display: flex; flex-direction: column; padding: 4px 8px 8px; background: var(--ground); }
.seats { flex: 1; min-height: 0; display: grid; gap: 8px; grid-auto-rows: minmax(200px, 1fr); overflow-y: auto; }
header .room { min-width: 16ch; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
@media (max-width: 600px) { .seats { grid-template-columns: 1fr !important; grid-auto-rows: minmax(320px, 1fr); } }
section { display: flex; flex-direction: column; min-width: 0; padding: 0 6px; border: 1px solid var(--line); border-radius: 6px; }
section.focused { border-color: var(--accent); }
section .row { flex-wrap: nowrap; white-space: nowrap; }
section .grow { overflow: hidden; text-overflow: ellipsis; }
section .sliders { flex-wrap: wrap; }
section .slider { flex: 1 1 180px; min-width: 0; }
section .slider output { text-align: left; }
section .slider span { min-width: 0; }
iframe { flex: 1; min-height: 0; width: 100%; border: 0; background: #000; }
`;

function newRoomCode(): string {
  return `dev-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

/** The text and its class. */
function verdictOn(seats: readonly Seat[]): [string, string] {
  const troubled = seats.filter(({ trouble }) => trouble).length;
  if (troubled > 0) return [`${troubled} of ${seats.length} in trouble`, 'bad'];
  const ticks = seats.flatMap(({ agreement }) =>
    agreement && agreement.agreeing.length > 1 ? agreement.tick : [],
  );
  if (ticks.length < seats.length) return ['no hashes compared yet', 'dim'];
  return [`all ${seats.length} players agree at tick ${Math.min(...ticks)}`, 'good'];
}

/** Fills the page with several live instances of a game in one room, each with its own network conditions. */
export class DevPlayer {
  private readonly root: ShadowRoot;
  private readonly gameUrl: URL;
  private readonly grid = element('div', { className: 'seats' });
  private readonly roomLabel = element('span', { className: 'grow dim room' });
  private readonly verdict = element('b');
  private readonly fewer = button('Remove player', () => this.seat(this.seats.length - 1));
  private readonly more = button('Add player', () => this.seat(this.seats.length + 1));
  private readonly seats: Seat[] = [];
  private readonly timer: number;

  constructor(options: DevPlayerOptions = {}) {
    checkOptionKeys('DevPlayer', options, { gameUrl: true, players: true, parent: true });
    const { gameUrl = '/', players = MIN_PLAYERS, parent = document.body } = options;
    this.gameUrl = new URL(gameUrl, location.href);
    if (this.gameUrl.origin !== location.origin) {
      throw new RetickError(
        'BadValue',
        `The dev player controls only a game on its own origin, ${location.origin}.`,
      );
    }
    if (!Number.isInteger(players) || players < MIN_PLAYERS || players > MAX_PLAYERS) {
      throw new RetickError(
        'BadValue',
        `The dev player seats ${MIN_PLAYERS} to ${MAX_PLAYERS} players, not ${players}.`,
      );
    }
    this.root = isolatedRoot(parent, 'dev-player', [THEME, STYLE]);
    const controls = [this.fewer, this.more, button('New room', () => this.openRoom())];
    const header = element(
      'header',
      { className: 'row' },
      element('h1', {}, 'Retick dev player'),
      this.verdict,
      this.roomLabel,
      ...controls,
    );
    this.root.append(element('main', {}, header, this.grid));
    this.openRoom();
    this.seat(players);
    this.timer = window.setInterval(() => this.show(), REFRESH_MS);
  }

  dispose(): void {
    clearInterval(this.timer);
    this.seat(0);
    this.root.host.remove();
  }

  private show(): void {
    for (const seat of this.seats) seat.show();
    [this.verdict.textContent, this.verdict.className] = verdictOn(this.seats);
  }

  private openRoom(): void {
    const room = newRoomCode();
    this.gameUrl.searchParams.set('room', room);
    this.roomLabel.textContent = `room ${room} · click a game to give it the keyboard`;
    for (const seat of this.seats) seat.load(this.gameUrl.href);
  }

  private seat(count: number): void {
    for (const seat of this.seats.splice(count)) {
      seat.leave();
      seat.node.remove();
    }
    while (this.seats.length < count) {
      const seat = new Seat(this.seats.length + 1, {
        latencyMs: this.seats.length * LATENCY_STEP_MS,
        jitterMs: 0,
      });
      this.seats.push(seat);
      seat.load(this.gameUrl.href);
      seat.show();
      this.grid.append(seat.node);
    }
    this.grid.style.gridTemplateColumns = `repeat(${Math.max(MIN_PLAYERS, Math.ceil(count / 2))}, 1fr)`;
    this.fewer.disabled = count <= MIN_PLAYERS;
    this.more.disabled = count >= MAX_PLAYERS;
  }
}
