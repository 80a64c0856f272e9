import { Signal } from '../world/signal.js';

/** One client's state hash differed from the one that the room agreed on. The event's `tick` says when. */
export type Divergence = {
  /** The player who differs; -1 for this client if it is a spectator. */
  readonly slot: number;
  readonly hash: string;
  readonly agreedHash: string;
  /** Whether it is this client, which then reloads the agreed state. */
  readonly local: boolean;
  /** No side has a majority, even after running the log again. `slot` is then not to blame, but only the one to yield. */
  readonly tie: boolean;
};

/** Fires on every client when hashes differ: Predicted and Verified together, never Cancelled. */
export class DivergenceSignal extends Signal<Divergence> {}
