import { RetickError } from '../../../bindings/errors.js';
import { CoreCursor, type Changes } from '../../../bindings/world/cursor.js';
import type { World } from './world.js';

/**
 * One reader's place in the changes to a component. Made in a system's constructor or in setup, it is state:
 * it rolls back, and sees a change from the tick after it. Made later, it is a view's: it never rewinds, and
 * reports whatever differs from its last read, rollbacks and reloads included.
 */
export class Tracks {
  private cursor: CoreCursor | undefined;

  /** @internal */
  constructor(
    private readonly world: World,
    component: number,
    fromNow: boolean,
    private readonly spares: CoreCursor[],
  ) {
    const { name, tracked } = world.schema.components[component];
    if (!tracked)
      throw new RetickError(
        'NotTracked',
        `${name} is not tracked. Add \`$tracked: true\` to it in ecs.yaml.`,
      );
    if (world.inTick)
      throw new RetickError(
        'InsideTick',
        `Make the cursor on ${name} in the system's constructor, not during a tick.`,
      );
    const kind = world.core.started ? 'view' : 'system';
    const spare = spares.pop();
    spare?.reset(fromNow);
    this.cursor = spare ?? new CoreCursor(world.core, component, kind, fromNow);
  }

  /** What has changed since the last read. */
  read(): Changes {
    if (!this.cursor) throw new RetickError('Disposed', 'This cursor has been disposed.');
    if (this.cursor.kind === 'view' && this.world.inTick) {
      throw new RetickError(
        'InsideTick',
        "A view's cursor differs between clients, so a system must not read it. Make one in the system's constructor.",
      );
    }
    return this.cursor.read();
  }

  /** Lets the next view cursor on the component reuse this one's memory. */
  dispose(): void {
    if (this.cursor?.kind === 'view') this.spares.push(this.cursor);
    this.cursor = undefined;
  }
}
