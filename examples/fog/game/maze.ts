import { ECSSystem } from 'retick';
import { Collision, type CollisionIndex } from 'retick/scene';
import { Position, Wall, Walls } from './gen/core.js';
import { BODY_RADIUS } from './rules.js';

/** Keeps a body off a wall that rounding would leave it inside. */
const SKIN = 0.05;

/** The walls. The referee's has them all, and a replica's those that it has been sent. */
@ECSSystem()
export class Maze {
  readonly index: CollisionIndex;

  constructor(
    collision: Collision,
    filter: Walls,
    private readonly position: Position,
    wall: Wall,
  ) {
    this.index = collision.createIndex({ filter, ...position.unsafe, ...wall.unsafe });
  }

  isInSight(from: number, to: number, range: number): boolean {
    const { x, y } = this.position.unsafe;
    const [dx, dy] = [x[to] - x[from], y[to] - y[from]];
    return dx * dx + dy * dy <= range * range && !this.index.raycast(x[from], y[from], x[to], y[to]);
  }

  /** Slides along what it meets. False if it met anything. */
  move(entity: number, dx: number, dy: number): boolean {
    const { x, y } = this.position.unsafe;
    for (let attempt = 0; attempt < 2; attempt++) {
      const hit = this.index.sweepCircle(x[entity], y[entity], x[entity] + dx, y[entity] + dy, BODY_RADIUS);
      if (!hit) {
        x[entity] += dx;
        y[entity] += dy;
        return attempt === 0;
      }
      x[entity] = hit.x + hit.normalX * SKIN;
      y[entity] = hit.y + hit.normalY * SKIN;
      const inward = dx * hit.normalX + dy * hit.normalY;
      dx = (dx - inward * hit.normalX) * (1 - hit.fraction);
      dy = (dy - inward * hit.normalY) * (1 - hit.fraction);
    }
    return false;
  }
}
