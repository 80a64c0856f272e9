import { ECSSystem } from 'retick';
import { Collision, type CollisionIndex } from 'retick/scene';
import { Shape, Solids, Transform } from './gen/core.js';

/** The one collision index over walls and ships, shared by every system that asks for it. */
@ECSSystem()
export class Bodies {
  readonly index: CollisionIndex;

  constructor(collision: Collision, solids: Solids, transform: Transform, shape: Shape) {
    const { x, y } = transform.unsafe;
    const { radius, halfWidth, halfHeight, layer, inverseMass } = shape.unsafe;
    this.index = collision.createIndex({
      filter: solids,
      x,
      y,
      radius,
      halfWidth,
      halfHeight,
      layer,
      inverseMass,
    });
  }
}
