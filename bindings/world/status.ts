import type { Core } from '../core.js';
import { RetickError } from '../errors.js';

/** What the public classes that hold pointers need to know of the runner's world. */
export interface WorldStatus {
  readonly core: Core;
  readonly inTick: boolean;
  /** Changes whenever a cache of the state is out of date. */
  readonly epoch: number;
}

/** A change between ticks, such as one that follows a camera, would happen on this client alone. */
export function checkInTick(world: WorldStatus | undefined, action: string): void {
  if (world && !world.inTick && world.core.started) {
    throw new RetickError(
      'OutsideTick',
      `${action} changes the state, so it belongs in a system or in setup.`,
    );
  }
}
