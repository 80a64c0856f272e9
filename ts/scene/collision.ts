import { WorldService } from '../core/world/world.js';
import { CollisionIndex, type CollisionIndexOptions } from './collision-index.js';

/** What a system injects to make its collision indexes. */
export class Collision extends WorldService {
  /** Its memory lasts as long as the runner, so make each index once, in a constructor. */
  createIndex(options: CollisionIndexOptions): CollisionIndex {
    return new CollisionIndex(this.world, options);
  }
}
