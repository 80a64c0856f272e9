import type { IECSSystem } from 'retick';
import { AwakeBodies, Position, Velocity } from '../gen/core.js';
import { Terrain } from '../terrain.js';

/** Wider than any push, since a drone pushed off the grid would have no cell to wake it. */
const BORDER = 60;

export class MoveSystem implements IECSSystem {
  static inject = [AwakeBodies, Position, Velocity, Terrain];

  constructor(
    private readonly bodies: AwakeBodies,
    private readonly position: Position,
    private readonly velocity: Velocity,
    private readonly terrain: Terrain,
  ) {}

  update(): void {
    const { x, y } = this.position.unsafe;
    const { x: velocityX, y: velocityY } = this.velocity.unsafe;
    const { entities } = this.bodies;
    const farEdge = this.terrain.width - BORDER;
    for (let i = 0; i < entities.length; i++) {
      const body = entities[i];
      x[body] = Math.min(Math.max(x[body] + velocityX[body], BORDER), farEdge);
      y[body] = Math.min(Math.max(y[body] + velocityY[body], BORDER), farEdge);
    }
  }
}
