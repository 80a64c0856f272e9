import type { Stream } from '../emitter.js';

/** How far a replica has run its player's own entities ahead of `Simulation.tick`, at which it shows the rest. */
export interface Prediction {
  readonly tick: number;
  /** How far the view of those entities is from the previous tick to `tick`, from 0 to 1. */
  readonly interpolationFactor: number;
  /** Whether an entity is one of them. */
  has(entity: number): boolean;
  /** @internal By row, an object for each, which stays the same when the entity moves to another row. */
  readonly entities: ReadonlyMap<number, object>;
  /** @internal The arena shows them at a tick. After a correction the ticks start again from `Simulation.tick`. */
  readonly onTick: Stream<number>;
}
