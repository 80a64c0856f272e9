// Tells the player how the connection and the game are doing. Whatever stops play comes with a way on.
import type { AbstractInputProvider } from 'retick';
import { ConnectionError, RelayInputProvider } from 'retick/client';

/** A shorter outage is not worth interrupting the player for. */
const PATIENCE_MS = 4000;

type Way = 'Watch' | 'Try again' | 'New game' | 'Play alone' | 'Play online';

interface Notice {
  readonly text: string;
  readonly ways?: readonly Way[];
}

const NO_SERVER = 'The server does not answer.';

export class Status {
  private readonly box = document.body.appendChild(document.createElement('div'));
  private online: RelayInputProvider | undefined;
  private failure: Notice | undefined;
  private outage: ReturnType<typeof setTimeout> | undefined;
  private isOutageLong = false;
  private shown = '';

  /** `playAlone` must start a local game in this page, since there may be no server to load another from. */
  constructor(private readonly playAlone: () => void) {
    this.box.id = 'status';
    this.box.role = 'status';
  }

  /** Call it with the provider of each new runner. */
  follow(provider: AbstractInputProvider): void {
    this.online = provider instanceof RelayInputProvider ? provider : undefined;
    this.online?.connection.onChange.subscribe(() => this.update());
    this.online?.onPaceChange.subscribe(() => this.update());
    this.recover();
  }

  /** The game cannot start or go on. */
  fail(error: unknown): void {
    // The connection says this for itself.
    if (error instanceof ConnectionError) return;
    // Under `npm run dev`, this also shows it with its file and line, on the page and in the terminal.
    reportError(error);
    const reason = error instanceof Error ? error.message : String(error);
    this.failure = { text: `The game has stopped: ${reason}`, ways: ['Try again', 'New game'] };
    this.update();
  }

  /** The game runs again, as after a repair. */
  recover(): void {
    this.failure = undefined;
    this.update();
  }

  private update(): void {
    const { online } = this;
    const state = online?.connection.state;
    if (state === 'connecting' || state === 'reconnecting') {
      this.outage ??= setTimeout(() => {
        this.isOutageLong = true;
        this.update();
      }, PATIENCE_MS);
    } else {
      clearTimeout(this.outage);
      [this.outage, this.isOutageLong] = [undefined, false];
    }
    const isWatching = online?.connection.playerId !== undefined && online.connection.playerSlot < 0;
    document.body.classList.toggle('watching', isWatching);
    const alone: Notice = { text: 'Playing alone', ways: ['Play online'] };
    this.show(this.failure ?? (online ? noticeOf(online, this.isOutageLong) : alone));
  }

  private show({ text, ways = [] }: Notice): void {
    if (text === this.shown) return;
    this.shown = text;
    const buttons = ways.map((way) => {
      const button = Object.assign(document.createElement('button'), { textContent: way });
      button.onclick = () => void this.take(way);
      return button;
    });
    this.box.replaceChildren(Object.assign(document.createElement('p'), { textContent: text }), ...buttons);
    this.box.classList.toggle('stopped', ways.includes('New game'));
  }

  private async take(way: Way): Promise<void> {
    if (way === 'Play alone') return this.playAlone();
    const address = new URL(location.href);
    if (way === 'Watch') address.searchParams.set('watch', '');
    else if (way !== 'Try again') for (const name of ['room', 'watch']) address.searchParams.delete(name);
    // Leaving for a server that is down would put the browser's error in place of these buttons.
    const response = await fetch(address, { method: 'HEAD', cache: 'no-store' }).catch(() => undefined);
    if (!response?.ok) this.box.querySelector('p')!.textContent = `${NO_SERVER} Try later.`;
    else if (address.href === location.href) location.reload();
    else location.assign(address);
  }
}

function noticeOf({ connection, pace }: RelayInputProvider, isOutageLong: boolean): Notice {
  const { state, error, transfer, playerSlot } = connection;
  if (error) return noticeOfClosing(error);
  if (state === 'ended') return { text: 'The match is over', ways: ['New game'] };
  if (transfer?.direction === 'down')
    return {
      text: `Downloading the match… ${Math.floor((100 * transfer.doneBytes) / transfer.totalBytes)}%`,
    };
  if (isOutageLong) return { text: `${NO_SERVER} Still trying…`, ways: ['New game', 'Play alone'] };
  if (state === 'reconnecting') return { text: 'Reconnecting…' };
  if (state !== 'connected' && state !== 'lobby') return { text: 'Connecting…' };
  if (pace === 'behind') return { text: 'This device cannot keep up. Closing other tabs may help' };
  if (playerSlot < 0) return { text: 'Watching', ways: ['Play online'] };
  return { text: 'Share this page’s address to invite a friend' };
}

function noticeOfClosing({ reason, message }: ConnectionError): Notice {
  if (reason === 'RoomFull') return { text: 'This room is full.', ways: ['Watch', 'Try again', 'New game'] };
  if (reason === 'RoomNotFound') return { text: message, ways: ['New game'] };
  return {
    text: reason === 'Unreachable' ? NO_SERVER : message,
    ways: ['Try again', 'New game', 'Play alone'],
  };
}
