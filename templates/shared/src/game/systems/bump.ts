import { ECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Position, Puck, Pucks } from '../gen/core.js';
import { PUCK_RADIUS, RINK_RADIUS } from '../rules.js';

/** Bounces pucks off each other and off the wall. */
@ECSSystem()
export class BumpSystem {
  constructor(
    private readonly pucks: Pucks,
    private readonly puck: Puck,
    private readonly position: Position,
  ) {}

  update(): void {
    for (const puck of this.pucks) {
      for (const other of this.pucks) if (other > puck) this.bounceApart(puck, other);
      this.bounceOffWall(puck);
    }
  }

  private bounceApart(a: number, b: number): void {
    const { x, y } = this.position.unsafe;
    const { velocityX, velocityY } = this.puck.unsafe;
    const distance = MathOps.hypot(x[b] - x[a], y[b] - y[a]);
    if (distance >= 2 * PUCK_RADIUS || distance === 0) return;

    const normalX = (x[b] - x[a]) / distance;
    const normalY = (y[b] - y[a]) / distance;
    const closing = (velocityX[a] - velocityX[b]) * normalX + (velocityY[a] - velocityY[b]) * normalY;
    const overlap = PUCK_RADIUS - distance / 2;
    this.shove(a, -normalX, -normalY, overlap, closing);
    this.shove(b, normalX, normalY, overlap, closing);
  }

  private bounceOffWall(puck: number): void {
    const { x, y } = this.position.unsafe;
    const { velocityX, velocityY } = this.puck.unsafe;
    const distance = MathOps.hypot(x[puck], y[puck]);
    const overlap = distance + PUCK_RADIUS - RINK_RADIUS;
    if (overlap <= 0) return;

    const outwards = (velocityX[puck] * x[puck] + velocityY[puck] * y[puck]) / distance;
    this.shove(puck, -x[puck] / distance, -y[puck] / distance, overlap, 2 * outwards);
  }

  private shove(puck: number, directionX: number, directionY: number, distance: number, speed: number): void {
    this.position.unsafe.x[puck] += directionX * distance;
    this.position.unsafe.y[puck] += directionY * distance;
    this.puck.unsafe.velocityX[puck] += directionX * Math.max(0, speed);
    this.puck.unsafe.velocityY[puck] += directionY * Math.max(0, speed);
  }
}
