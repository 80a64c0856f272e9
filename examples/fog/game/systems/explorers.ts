import { AbstractInputProvider, ECSSystem, EntitiesManager, type IECSSystem, Prefab } from 'retick';
import { MathOps } from 'retick/math';
import { Explorer, Ownership, Player, PlayerJoined, PlayerLeft, Position, Walk } from '../gen/core.js';
import { Maze } from '../maze.js';
import { BRIGHT_LIGHT, DIM_LIGHT, HEARTH } from '../rules.js';

const SPEED = 3;
const LIGHT_STEP = 10;

/** Gives each player an explorer, and walks it. */
@ECSSystem()
export class ExplorerSystem implements IECSSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
    private readonly explorer: Explorer,
    private readonly maze: Maze,
  ) {}

  update(tick: number): void {
    const { inputs, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) {
      this.entities.removeEntity(player.explorer.get(data.slot));
      player.present[data.slot] = player.score[data.slot] = 0;
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) this.seat(data.slot);

    const { light } = this.explorer.unsafe;
    for (const { meta, data } of inputs.collectTickRPCs(tick, Walk)) {
      const entity = player.explorer.get(meta.playerSlot);
      if (entity < 0) continue;
      const speed = SPEED / Math.max(1, MathOps.hypot(data.x, data.y));
      this.maze.move(entity, data.x * speed, data.y * speed);
      const step = data.dim ? -LIGHT_STEP : LIGHT_STEP;
      light[entity] = MathOps.clamp(light[entity] + step, DIM_LIGHT, BRIGHT_LIGHT);
    }
  }

  private seat(slot: number): void {
    const explorer = Prefab.create()
      .with(Position, { x: HEARTH - 45 * MathOps.cos(slot), y: HEARTH + 45 * MathOps.sin(slot) })
      .with(Explorer, { light: DIM_LIGHT })
      .with(Ownership, { slot });
    this.player.explorer.set(slot, this.entities.createEntity(explorer));
    this.player.present[slot] = 1;
  }
}
