import { listRooms } from 'retick/client';
import { schema } from '../game/gen/core.js';
import { playLink, SERVER_URL, watchLink } from './address.js';
import { byId, element, link, showRows } from './dom.js';

/** Offers the public rooms, but for the one that the page is in. */
export async function showPublicRooms(ownRoom: string): Promise<void> {
  // The list is an extra, and a lost relay shows in the page's own connection.
  const rooms = await listRooms({ serverUrl: SERVER_URL, schema }).catch(() => []);
  const rows = rooms
    .filter(({ room }) => room !== ownRoom)
    .map(({ room, players, maxPlayers, started, joinable }) => {
      const about = element(
        'span',
        '',
        `${started ? 'Public match' : 'Public lobby'}, ${players} of ${maxPlayers}`,
      );
      const join = joinable ? [link('Join', playLink(room))] : [];
      return element('li', '', about, ...join, link('Watch', watchLink(room)));
    });
  showRows(byId('rooms'), rows);
}
