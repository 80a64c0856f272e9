import { RelayConnection } from 'retick/client';

/** Joins the room that the address names, or opens a new one and makes the address its invitation. */
export function connect(name: string): RelayConnection {
  const address = new URL(location.href);
  const room = address.searchParams.get('room') || undefined;
  const spectator = room !== undefined && address.searchParams.has('watch');
  const properties = spectator ? undefined : { name };
  const connection = new RelayConnection({
    serverUrl: '/relay',
    room,
    spectator,
    properties,
    autoReady: false,
  });
  connection.onStateChange.subscribe((state) => {
    if (state !== 'connected' && state !== 'lobby') return;
    address.searchParams.set('room', connection.room);
    history.replaceState(null, '', address);
  });
  return connection;
}
