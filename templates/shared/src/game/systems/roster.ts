import { AbstractInputProvider, ECSSystem, EntitiesManager, Prefab } from 'retick';
import { MathOps } from 'retick/math';
import { Player, PlayerJoined, PlayerLeft, Position, Puck } from '../gen/core.js';
import { RINK_RADIUS } from '../rules.js';

/** Gives each player a puck for as long as they are in the room. */
@ECSSystem()
export class RosterSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    const { inputs, entities, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) {
      entities.removeEntity(player.puck.get(data.slot));
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) {
      const angle = MathOps.PI + (data.slot * 3 * MathOps.PI) / 4;
      const x = (MathOps.cos(angle) * RINK_RADIUS) / 2;
      const y = (MathOps.sin(angle) * RINK_RADIUS) / 2;
      const puck = Prefab.create().with(Position, { x, y }).with(Puck, { slot: data.slot });
      player.puck.set(data.slot, entities.createEntity(puck));
      player.score[data.slot] = 0;
    }
  }
}
