import type { IECSSystem } from 'retick';
import { AwakeBodies, Position } from '../gen/core.js';

/** Keeps last tick's positions for the view to blend from. It runs before bodies fall asleep, so they rest still. */
export class RememberSystem implements IECSSystem {
  static inject = [AwakeBodies, Position];

  constructor(
    private readonly bodies: AwakeBodies,
    private readonly position: Position,
  ) {}

  update(): void {
    const { x, y, previousX, previousY } = this.position.unsafe;
    const { entities } = this.bodies;
    for (let i = 0; i < entities.length; i++) {
      const body = entities[i];
      previousX[body] = x[body];
      previousY[body] = y[body];
    }
  }
}
