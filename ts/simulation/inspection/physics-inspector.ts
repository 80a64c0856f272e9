import { type DrawLine, engineOf } from '../phases/engines.js';
import { WorldService } from '../world/world.js';

/** The picture of a world's physics, from whichever engine it has. */
export class PhysicsInspector extends WorldService {
  get isYDown(): boolean {
    return engineOf(this.world.schema)?.isYDown(this.world) ?? false;
  }

  draw(line: DrawLine): void {
    engineOf(this.world.schema)?.draw(this.world, line);
  }
}
