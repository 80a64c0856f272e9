// What a page and its development server say to each other, on Vite's own socket.

/** The server asks for `PageState`s, and each page answers with the same event. */
export const STATES_EVENT = 'retick:states';
/** The relay has gone for an edit. The page must keep its seat, and stay away until it is reloaded. */
export const HOLD_EVENT = 'retick:hold';
/** Carries a `PageMistake` to the server, and to the dev player if the page is in one. */
export const MISTAKE_EVENT = 'retick:mistake';

/** A page's newest verified state. */
export interface PageState {
  readonly matchId: string;
  readonly tick: number;
  readonly base64: string;
}

export interface PageMistake {
  readonly message: string;
  /** As the browser gives it, with the addresses of compiled files. */
  readonly stack: string;
}
