// One player strafes a target, and another shoots straight down the range at it.
import { AbstractInputProvider, type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Collision, type CollisionIndex } from 'retick/scene';
import { Past, Score, Shoot, Strafe, Target, Targets } from './gen/core.js';

export { schema } from './gen/core.js';

export const RADIUS = 0.3;
/** Six metres a second. */
export const SPEED = 0.1;

class RangeSystem {
  static readonly inject = [AbstractInputProvider, Past, Score, Target, Targets, Collision];
  private readonly index: CollisionIndex;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly past: Past,
    private readonly score: Score,
    private readonly target: Target,
    filter: Targets,
    collision: Collision,
  ) {
    this.index = collision.createIndex({ filter, ...target.unsafe, radius: RADIUS });
  }

  update(tick: number): void {
    const { inputs, score } = this;
    for (const { data } of inputs.collectTickRPCs(tick, Strafe))
      this.target.unsafe.x[0] += data.direction * SPEED;
    for (const { data } of inputs.collectTickRPCs(tick, Shoot)) {
      score.shots++;
      if (this.past.at(data.seenAt, () => this.index.raycast(data.x, 0, data.x, 40))) score.hits++;
    }
  }
}

export const systems = [RangeSystem];
export const config = { maxEntities: 8, maxPlayers: 2 };

export function setup(runner: ECSRunner): void {
  runner.get(EntitiesManager).createEntity(Prefab.create().with(Target, { y: 20 }));
}
