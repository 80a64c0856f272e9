import type { RelayConnection } from 'retick/client';
import { byId, setText } from './dom.js';
import { downloadProgress } from './download.js';

interface Notice {
  readonly text: string;
  /** The label of the link to a new game. */
  readonly wayOut?: string;
}

function failureNotice(error: unknown): Notice {
  return { text: error instanceof Error ? error.message : String(error), wayOut: 'Start a new game' };
}

/** Why the connection keeps the game from being played, if it does. */
function waitOf({ state, queue, error }: RelayConnection): Notice | undefined {
  switch (state) {
    case 'idle':
    case 'connecting':
      return { text: 'Connecting…' };
    case 'queued': {
      const count = queue ? ` ${queue.waiting} of ${queue.maxPlayers} here.` : '';
      return { text: `Looking for players…${count} Bots fill the gaps in a moment.`, wayOut: 'Cancel' };
    }
    case 'lobby':
      return { text: 'Match found. Waiting for everyone to load…', wayOut: 'Cancel' };
    case 'connected':
    case 'reconnecting':
      return undefined;
    case 'ended':
      return failureNotice('The match is over.');
    case 'closed':
      return failureNotice(error);
  }
}

/** Covers the game whenever it cannot be played, and says why. It follows from the state, in any order of events. */
export class Curtain {
  private connection: RelayConnection | undefined;
  private failure: Notice | undefined;
  private isGameLoaded = false;

  follow(connection: RelayConnection): void {
    this.connection = connection;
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
    const notice: Notice | undefined =
      this.failure ?? download ?? (connection && waitOf(connection)) ?? loading;
    byId('curtain').hidden = !notice;
    byId('hud').hidden = notice !== undefined;
    byId('curtain-link').hidden = !notice?.wayOut;
    setText(byId('curtain-text'), notice?.text ?? '');
    setText(byId('curtain-link'), notice?.wayOut ?? '');
  }
}
