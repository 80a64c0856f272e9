import { AbstractInputProvider, ECSSystem, EntitiesManager, type IECSSystem, Prefab } from 'retick';
import { MathOps } from 'retick/math';
import { Explorer, Ownership, Player, PlayerJoined, PlayerLeft, Position } from '../gen/core.js';
import { DIM_LIGHT, HEARTH } from '../rules.js';

/** Gives each player an explorer. */
@ECSSystem()
export class ExplorerSystem implements IECSSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    const { inputs, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) {
      this.entities.removeEntity(player.explorer.get(data.slot));
      player.present[data.slot] = player.score[data.slot] = 0;
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) this.seat(data.slot);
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
