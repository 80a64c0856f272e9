/** The page's address says what to join: `?room=CODE`, with `&watch` to spectate; `?quick`; or a new room. */
import { RelayConnection } from 'retick/client';
import { QUICK_PLAY_MODE } from '../game/rules.js';

export const SERVER_URL = location.pathname;

/** Each tab keeps its own name, so that two windows side by side are two people. */
const NAME_KEY = 'arena.name';

const query = new URLSearchParams(location.search);
/** What a link of the front page wants shown, with no stop in the lobby. */
export const experiment = query.get('try') ?? '';
export const isSpectator = experiment === 'spectate' || (query.has('room') && query.has('watch'));

export const playLink = (room: string): string => `?${new URLSearchParams({ room })}`;
export const watchLink = (room: string): string => `${playLink(room)}&watch`;

export function rememberName(name: string): void {
  try {
    sessionStorage.setItem(NAME_KEY, name);
  } catch {
    // With storage blocked, the name lasts as long as the seat.
  }
}

export function rememberedName(): string {
  try {
    return sessionStorage.getItem(NAME_KEY) ?? '';
  } catch {
    return '';
  }
}

export function connect(room = query.get('room') || undefined): RelayConnection {
  if (isSpectator) return new RelayConnection({ serverUrl: SERVER_URL, room, spectator: true });
  const isQuick = query.has('quick');
  const connection = new RelayConnection({
    serverUrl: SERVER_URL,
    ...(isQuick ? { quickPlay: { mode: QUICK_PLAY_MODE } } : { room }),
    properties: { name: rememberedName() },
    autoReady: false,
  });
  connection.setReady(isQuick || experiment !== '');
  return connection;
}

/** Makes the address the invite link, so that a refresh comes back to the same seat. */
export function showRoomInAddress(room: string): void {
  history.replaceState(null, '', isSpectator ? watchLink(room) : playLink(room));
}

/** A link gives up the seat. Otherwise the relay would keep it for the page's return, as on a refresh. */
export function leaveOnLinks(connection: RelayConnection): void {
  document.onclick = ({ target, ctrlKey, metaKey, shiftKey }) => {
    const staysInTab =
      target instanceof HTMLAnchorElement && !target.target && !(ctrlKey || metaKey || shiftKey);
    if (staysInTab) connection.close();
  };
}
