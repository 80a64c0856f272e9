import { RetickError } from '../../../bindings/errors.js';
import type { World } from '../world/world.js';

/** A change between ticks, such as one that follows a camera, would happen on this client alone. */
export function checkInTick(world: World | undefined, action: string): void {
  if (world && !world.inTick && world.core.started) {
    throw new RetickError(
      'OutsideTick',
      `${action} changes the state, so it belongs in a system or in setup.`,
    );
  }
}
