import { ECSSystem, type IECSSystem } from 'retick';
import { Collision, type CollisionIndex } from 'retick/scene';
import { AwakeBodies, Body, Position } from '../gen/core.js';

@ECSSystem()
export class CollideSystem implements IECSSystem {
  static writes = [
    [Position, 'x'],
    [Position, 'y'],
  ] as const;

  private readonly index: CollisionIndex;

  constructor(collision: Collision, filter: AwakeBodies, position: Position, body: Body) {
    const { x, y } = position.unsafe;
    const { radius, inverseMass } = body.unsafe;
    this.index = collision.createIndex({ filter, x, y, radius, inverseMass });
  }

  update(): void {
    this.index.pushApart(1, 0.7);
  }
}
