import type { RoomSummary } from '../../../network/replication/telemetry.js';
import { element, isolatedRoot } from '../ui/dom.js';
import { Table } from '../ui/table.js';
import { THEME } from '../ui/theme.js';
import { fetchJson, RoomView } from './room-view.js';

const LIST_INTERVAL_MS = 1000;

const STYLE = `
main { position: fixed; inset: 0; overflow-y: auto; padding: 12px 16px; background: var(--ground); }
header .scroll { max-height: 110px; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 0 16px; }
details { padding: 8px 0; }
.numbers :is(td, th):not(:first-child) { width: 12ch; text-align: right; }
.numbers { margin-bottom: 6px; }
.scroll { max-height: 260px; }
`;

function roomRow({ code, status, sealedTick, refereeTick, players, replicas }: RoomSummary): string[] {
  return [code, status, ...[sealedTick, sealedTick - refereeTick, players, replicas].map(String)];
}

/** The page that a relay's telemetry serves: its rooms, and the one that is chosen. */
export function showTelemetry(parent: Element): void {
  const note = element('span', { className: 'grow dim', role: 'status' });
  const list = new Table('rooms', ['room', 'referee', 'tick', 'ticks behind', 'players', 'replicas']);
  const detail = element('div');
  const title = element('div', { className: 'row' }, element('h1', {}, 'Retick telemetry'), note);
  const header = element('header', {}, title, element('div', { className: 'scroll' }, list.node));
  isolatedRoot(parent, 'telemetry', [THEME, STYLE]).append(element('main', {}, header, detail));
  let view: RoomView | undefined;

  function show(rooms: readonly RoomSummary[], chosen = view?.matchId): void {
    const matchId = (rooms.find((room) => room.matchId === chosen) ?? rooms.at(0))?.matchId;
    if (matchId !== view?.matchId) {
      view?.dispose();
      view = matchId === undefined ? undefined : new RoomView(matchId);
      detail.replaceChildren(...(view ? [view.node] : []));
    }
    note.textContent = rooms.length === 0 ? 'No room is open.' : '';
    list.show(
      rooms.map((room) => ({
        cells: roomRow(room),
        className: room.matchId === matchId ? 'selected' : room.status === 'failed' ? 'bad' : '',
        onSelect: () => show(rooms, room.matchId),
      })),
    );
  }

  function refresh(): void {
    void fetchJson<RoomSummary[]>('rooms')
      .then(show, () => (note.textContent = 'The relay does not answer.'))
      .finally(() => setTimeout(refresh, LIST_INTERVAL_MS));
  }
  refresh();
}
