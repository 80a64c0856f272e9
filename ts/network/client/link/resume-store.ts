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
  /** Which of its page's connections held it, so that the next page's get the same seats in the same order. */
  readonly order: number;
}

/** Far more than a page has connections. The rest are those that earlier pages left and nobody came back for. */
const MAX_STORED_SEATS = 64;

let connectionsOpened = 0;

/** Storage throws in sandboxed frames, with cookies blocked and when full. Then a refresh joins anew. */
function editSeats(edit: (seats: StoredSeat[]) => StoredSeat[]): void {
  try {
    // Frames of one page share its storage, so each goes by its name.
    const item = `retick.seats ${window.frameElement ? window.name : ''}`;
    const seats = edit(JSON.parse(sessionStorage.getItem(item) ?? '[]') as StoredSeat[]);
    if (seats.length === 0) sessionStorage.removeItem(item);
    else sessionStorage.setItem(item, JSON.stringify(seats.slice(0, MAX_STORED_SEATS)));
  } catch {
    return;
  }
}

/**
 * One connection's use of `sessionStorage`. A seat is there only between pages: a duplicated tab gets a copy of that
 * storage, and would take the seat from a page that is still playing.
 */
export class TabResumeStore implements ResumeStore {
  private order: number | undefined;

  take(key: string): Seat | undefined {
    this.order = connectionsOpened++;
    let taken: StoredSeat | undefined;
    editSeats((seats) => {
      [taken] = seats.filter(({ keys }) => keys.includes(key)).sort((a, b) => a.order - b.order);
      return seats.filter((seat) => seat !== taken);
    });
    return taken && { room: taken.room, resumeToken: taken.resumeToken };
  }

  hold(keys: readonly string[], seat: Seat): () => void {
    if (typeof document === 'undefined') return () => undefined;
    const stored = { ...seat, keys, order: (this.order ??= connectionsOpened++) };
    const others = (seats: StoredSeat[]): StoredSeat[] =>
      seats.filter(({ resumeToken }) => resumeToken !== seat.resumeToken);
    const save = (): void => editSeats((seats) => [stored, ...others(seats)]);
    const unsave = (): void => editSeats(others);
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
  }
}
