import { RelayConnection, type RelayInputProvider } from 'retick/client';

/** Joins the room that the address names, or opens a new one and makes the address its invitation. */
export function connect(): RelayConnection {
  const address = new URL(location.href);
  const room = address.searchParams.get('room') || undefined;
  const connection = new RelayConnection({ serverUrl: '/relay', room });
  connection.onStateChange.subscribe((state) => {
    if (state !== 'connected' && state !== 'lobby') return;
    address.searchParams.set('room', connection.room);
    history.replaceState(null, '', address);
  });
  return connection;
}

/** A line for the player about the connection, and about a machine that is too slow. */
export function describe({ connection, pace }: RelayInputProvider): string {
  const { state, error, transfer } = connection;
  if (transfer?.direction === 'down')
    return `Downloading the match… ${Math.floor((100 * transfer.doneBytes) / transfer.totalBytes)}%`;
  if (state === 'connected' && pace === 'behind')
    return 'This device cannot keep up. Closing other tabs may help';
  if (state === 'connected' || state === 'lobby') return 'Share this page’s address to invite a friend';
  if (state === 'reconnecting') return 'Reconnecting…';
  if (state === 'ended') return 'The match is over';
  return error?.message ?? 'Connecting…';
}

/** Whether nothing is left to do but start a new game. */
export function isOver({ state }: RelayConnection): boolean {
  return state === 'ended' || state === 'closed';
}
