/** What a refreshed page needs to take its seat again. */
export interface Seat {
  readonly room: string;
  readonly resumeToken: string;
}

/** Keeps a connection's seat for the page that follows it. `key` names the relay and what was asked of it. */
export interface ResumeStore {
  /** Hands over the seat that an earlier page left, at most once. */
  take(key: string): Seat | undefined;
  /** Offers `seat` under each key to the next page, until the returned function is called. */
  hold(keys: readonly string[], seat: Seat): () => void;
}

interface StoredSeat extends Seat {
  readonly keys: readonly string[];
}

/** Frames of one page share its storage, so each goes by its name. */
const storageKey = (key: string): string => `retick.seat.v1 ${window.frameElement ? window.name : ''} ${key}`;

/** Storage throws in sandboxed frames, with cookies blocked and when full. Then a refresh joins anew. */
function withStorage<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return action(sessionStorage);
  } catch {
    return undefined;
  }
}

function erase(keys: readonly string[]): void {
  withStorage((storage) => keys.forEach((key) => storage.removeItem(storageKey(key))));
}

/**
 * Uses `sessionStorage`, but only between pages: a duplicated tab gets a copy of that storage,
 * and would take the seat from a page that is still playing.
 */
export const tabResumeStore: ResumeStore = {
  take: (key) =>
    withStorage((storage) => {
      const stored = JSON.parse(storage.getItem(storageKey(key)) ?? '{}') as Partial<StoredSeat>;
      const { room, resumeToken, keys = [] } = stored;
      erase([key, ...keys]);
      return typeof room === 'string' && typeof resumeToken === 'string' ? { room, resumeToken } : undefined;
    }),

  hold(keys, seat) {
    if (typeof document === 'undefined') return () => undefined;
    const json = JSON.stringify({ ...seat, keys } satisfies StoredSeat);
    const save = (): void =>
      withStorage((storage) => keys.forEach((key) => storage.setItem(storageKey(key), json)));
    const unsave = (): void => erase(keys);
    const listeners = new AbortController();
    const { signal } = listeners;
    window.addEventListener('pagehide', save, { signal });
    window.addEventListener('pageshow', unsave, { signal });
    // A frozen page may be discarded without another event.
    document.addEventListener('freeze', save, { signal });
    document.addEventListener('resume', unsave, { signal });
    return () => {
      listeners.abort();
      unsave();
    };
  },
};
