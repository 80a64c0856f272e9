/** The page's address says what to join: `?room=CODE`, with `&watch` to spectate; `?quick`; or a new room. */
import { RelayConnection } from 'retick/client';
import { QUICK_PLAY_MODE } from '../game/rules.js';

export const SERVER_URL = location.pathname;

/** Each tab keeps its own name, so that two windows side by side are two people. */
const NAME_KEY = 'arena.name';
/** No relay makes a longer code, so such a link has been mangled. */
const LONGEST_CODE = 32;

const query = new URLSearchParams(location.search);
export const isSpectator = query.has('room') && query.has('watch');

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

export function connect(): RelayConnection {
  const room = query.get('room') || undefined;
  if (new Blob([room ?? '']).size > LONGEST_CODE) throw new Error('No room has that code. Check the link.');
  if (isSpectator) return new RelayConnection({ serverUrl: SERVER_URL, room, spectator: true });
  const isQuick = query.has('quick');
  const connection = new RelayConnection({
    serverUrl: SERVER_URL,
    ...(isQuick ? { quickPlay: { mode: QUICK_PLAY_MODE } } : { room }),
    properties: { name: rememberedName() },
    autoReady: false,
  });
  connection.setReady(isQuick);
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
