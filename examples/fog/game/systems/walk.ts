import { AbstractInputProvider, ECSSystem, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Explorer, Player, Walk } from '../gen/core.js';
import { Maze } from '../maze.js';
import { BRIGHT_LIGHT, DIM_LIGHT } from '../rules.js';

const SPEED = 3;
const LIGHT_STEP = 10;

/** Walks each explorer, and works its lantern. */
@ECSSystem()
export class WalkSystem implements IECSSystem {
  static readonly predicted = true;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly explorer: Explorer,
    private readonly maze: Maze,
  ) {}

  update(tick: number): void {
    const { light } = this.explorer.unsafe;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Walk)) {
      const entity = this.player.explorer.get(meta.playerSlot);
      if (entity < 0) continue;
      const speed = SPEED / Math.max(1, MathOps.hypot(data.x, data.y));
      this.maze.move(entity, data.x * speed, data.y * speed);
      const step = data.dim ? -LIGHT_STEP : LIGHT_STEP;
      light[entity] = MathOps.clamp(light[entity] + step, DIM_LIGHT, BRIGHT_LIGHT);
    }
  }
}
