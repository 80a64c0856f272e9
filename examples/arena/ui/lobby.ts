import type { ECSRunner } from 'retick';
import type { RelayConnection } from 'retick/client';
import { Match, Phase, Profile, Settings } from '../game/gen/core.js';
import { FULL_FIELD } from '../game/rules.js';
import { PILOTS } from '../view/palette.js';
import { isSpectator, rememberName } from './address.js';
import { byId, element, setText, showRows } from './dom.js';
import { chosenName, pilotName } from './pilot-name.js';
import { showPublicRooms } from './room-list.js';
import { standings, verdict } from './standings.js';

const LIST_INTERVAL_MS = 4000;
/** The relay takes ten changes a second, and a held key types faster. */
const NAME_INTERVAL_MS = 200;

interface Screen {
  readonly title: string;
  readonly note: string;
  readonly rows: readonly HTMLElement[];
  readonly action: string;
}

/** The card before a match and after it: who is here, the settings, and the button that goes on. */
export class Lobby {
  /** Gives the connection to the next match, once all the players have asked for one. */
  readonly rematch: Promise<RelayConnection>;
  private readonly name = byId<HTMLInputElement>('name');
  private readonly length = byId<HTMLSelectElement>('length');
  private readonly listed = byId<HTMLInputElement>('listed');
  private readonly go = byId<HTMLButtonElement>('go');
  private wantsRematch = false;
  private nameTimer: number | undefined;
  private listedAtMs = -Infinity;
  private shownSettings = '';

  constructor(
    private readonly runner: ECSRunner,
    private readonly connection: RelayConnection,
  ) {
    const { name, length, listed } = this;
    name.value = connection.getProperties(Profile)?.name ?? name.value;
    name.oninput = () => (this.nameTimer ??= window.setTimeout(() => this.sendName(), NAME_INTERVAL_MS));
    length.onchange = () => connection.setProperties(Settings, { seconds: Number(length.value) });
    listed.onchange = () => connection.setProperties(Settings, { listed: listed.checked });
    this.rematch = new Promise((resolve) => {
      this.go.onclick = () => {
        if (this.nameTimer !== undefined) this.sendName();
        if (connection.state === 'lobby') return connection.setReady(!this.isReady);
        this.wantsRematch = true;
        resolve(connection.rematch());
      };
    });
  }

  update(nowMs: number): void {
    const { connection, go } = this;
    const isOver = connection.state === 'ended' && this.runner.get(Match).phase === Phase.Results;
    const screen = connection.state === 'lobby' ? this.waitingRoom() : isOver ? this.results() : undefined;
    byId('lobby').hidden = !screen;
    if (!screen) return;

    setText(byId('lobby-title'), screen.title);
    setText(byId('lobby-note'), screen.note);
    showRows(byId('pilots'), screen.rows);
    setText(go, screen.action);
    go.disabled = this.wantsRematch;
    go.hidden = byId('profile').hidden = isSpectator;
    byId('lobby-replay').hidden = !isOver;
    this.name.placeholder = PILOTS[connection.playerSlot]?.name ?? '';
    this.drawSettings();
    if (nowMs - this.listedAtMs < LIST_INTERVAL_MS) return;
    this.listedAtMs = nowMs;
    void showPublicRooms(connection.room);
  }

  private get isReady(): boolean {
    const { lobby, playerSlot } = this.connection;
    return lobby?.players.some(({ slot, ready }) => slot === playerSlot && ready) ?? false;
  }

  private sendName(): void {
    clearTimeout(this.nameTimer);
    this.nameTimer = undefined;
    rememberName(this.name.value);
    this.connection.setProperties(Profile, { name: this.name.value });
  }

  private waitingRoom(): Screen {
    const { connection } = this;
    const players = connection.lobby?.players ?? [];
    const rows = players.map(({ slot, ready }) =>
      this.row(slot, chosenName(connection, slot), ready ? 'Ready' : ''),
    );
    while (rows.length < FULL_FIELD) rows.push(element('li', 'vacant', 'A bot, unless someone comes'));
    const note = isSpectator ? 'You are watching. ' : '';
    return {
      title: 'Lobby',
      note: `${note}The match starts when everyone is ready. Others can join it later.`,
      rows,
      action: this.isReady ? 'Not ready' : players.length > 1 ? 'Ready' : 'Play',
    };
  }

  private results(): Screen {
    const { runner } = this;
    const { slots = [], needed } = this.connection.rematchStatus ?? {};
    const rows = standings(runner).map(({ seat, points }) => {
      const row = this.row(seat, pilotName(runner, seat), slots.includes(seat) ? 'Rematch' : '');
      row.append(element('span', 'points', String(points)));
      return row;
    });
    return {
      title: verdict(runner),
      note: needed ? `${slots.length} of ${needed} want a rematch.` : 'The time is up.',
      rows,
      action: this.wantsRematch ? 'Waiting for the others…' : 'Rematch',
    };
  }

  private row(seat: number, name: HTMLElement, wish: string): HTMLElement {
    const { playerSlot, hostSlot } = this.connection;
    const tag = element('span', 'tag', seat === hostSlot ? 'host' : '');
    return element('li', seat === playerSlot ? 'mine' : '', name, tag, element('span', 'ready', wish));
  }

  /** Only news from the relay moves the controls, or they would jump back while a change is on its way. */
  private drawSettings(): void {
    const { connection } = this;
    byId<HTMLFieldSetElement>('settings').disabled =
      isSpectator || connection.hostSlot !== connection.playerSlot;
    const { seconds = 0, listed = false } = connection.getProperties(Settings) ?? {};
    if (this.shownSettings === `${seconds} ${listed}`) return;
    this.shownSettings = `${seconds} ${listed}`;
    this.length.value = String(seconds);
    this.listed.checked = listed;
  }
}
