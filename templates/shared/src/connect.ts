import { RelayConnection } from 'retick/client';

/** Joins the room that the address names, or opens a new one and makes the address its invitation. */
export function connect(): RelayConnection {
  const address = new URL(location.href);
  // A code that the relay makes ends with its room. A name outlasts the new match that each edit of the rules starts.
  const newRoom = import.meta.env.DEV ? `dev-${Date.now().toString(36)}` : undefined;
  const room = address.searchParams.get('room') || newRoom;
  const connection = new RelayConnection({ serverUrl: '/relay', room });
  connection.onStateChange.subscribe((state) => {
    if (state !== 'connected' && state !== 'lobby') return;
    address.searchParams.set('room', connection.room);
    history.replaceState(null, '', address);
  });
  return connection;
}

/** A line for the player about the connection. */
export function describe({ state, error }: RelayConnection): string {
  if (state === 'connected' || state === 'lobby') return 'Share this page’s address to invite a friend';
  if (state === 'reconnecting') return 'Reconnecting…';
  if (state === 'ended') return 'The match is over';
  return error?.message ?? 'Connecting…';
}

/** Whether nothing is left to do but start a new game. */
export function isOver({ state }: RelayConnection): boolean {
  return state === 'ended' || state === 'closed';
}
