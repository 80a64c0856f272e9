import type { ErrorPayload } from 'vite';

/** What the overlay shows. */
export type Failure = ErrorPayload['err'];

/** Editors save in several steps, and Vite's watcher drops changes within 50 ms of one it reported. */
export const SETTLE_MS = 75;
