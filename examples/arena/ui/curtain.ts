import type { RelayConnection } from 'retick/client';
import { isSpectator, watchLink } from './address.js';
import { byId, link, setText, showRows } from './dom.js';
import { downloadProgress } from './download.js';

interface Notice {
  readonly text: string;
  /** Addresses by their labels. */
  readonly waysOn?: Readonly<Record<string, string>>;
}

const WAYS_OUT = { 'New room': './', Leave: '../' };

function failureNotice(error: unknown): Notice {
  return { text: error instanceof Error ? error.message : String(error), waysOn: WAYS_OUT };
}

/** Why the connection keeps the game from being played, if it does. */
function waitOf({ state, queue, error, room }: RelayConnection): Notice | undefined {
  if (state === 'idle' || state === 'connecting' || error?.reason === 'Matched')
    return { text: 'Connecting…' };
  if (state === 'queued') {
    const count = queue ? ` ${queue.waiting} of ${queue.maxPlayers} here.` : '';
    return { text: `Looking for players…${count} Bots fill the gaps in a moment.`, waysOn: { Cancel: './' } };
  }
  if (error?.reason === 'Left') return { text: 'You have left the room.', waysOn: WAYS_OUT };
  if (error?.reason === 'RoomFull' && !isSpectator)
    return { text: 'This room is full.', waysOn: { 'Watch it': watchLink(room), ...WAYS_OUT } };
  return error && failureNotice(error);
}

/** Covers the game whenever it cannot be played, and says why. It follows from the state, in any order of events. */
export class Curtain {
  private connection: RelayConnection | undefined;
  private failure: Notice | undefined;
  private isGameLoaded = false;

  follow(connection: RelayConnection): void {
    this.connection = connection;
    this.isGameLoaded = false;
    connection.onChange.subscribe(() => this.draw());
    this.draw();
  }

  noteGameLoaded(): void {
    this.isGameLoaded = true;
    this.draw();
  }

  fail(error: unknown): void {
    this.failure = failureNotice(error);
    this.draw();
  }

  recover(): void {
    this.failure = undefined;
    this.draw();
  }

  private draw(): void {
    const { connection, isGameLoaded } = this;
    const progress = connection && !isGameLoaded && downloadProgress(connection);
    const download = progress ? { text: `Downloading the match… ${progress}` } : undefined;
    const loading = isGameLoaded ? undefined : { text: 'Loading…' };
    const wait = connection && waitOf(connection);
    const notice: Notice | undefined = connection?.error
      ? wait
      : (this.failure ?? download ?? wait ?? loading);
    byId('curtain').hidden = !notice;
    setText(byId('curtain-text'), notice?.text ?? '');
    const links = Object.entries(notice?.waysOn ?? {}).map(([label, href]) => link(label, href));
    showRows(byId('curtain-links'), links);
  }
}
