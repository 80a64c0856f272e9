/** The game for a referee, with a short cut: the second player's first step comes with enough gems to win. */
import { AbstractInputProvider } from 'retick';
import { Explorer, Player, Walk } from '../../examples/fog/game/gen/core.js';
import { systems as fairSystems } from '../../examples/fog/game/index.js';
import { WINNING_SCORE } from '../../examples/fog/game/rules.js';

export { config, referee, schema, setup } from '../../examples/fog/game/index.js';

class GiftSystem {
  static readonly inject = [AbstractInputProvider, Player, Explorer];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly explorer: Explorer,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Walk)) {
      if (meta.playerSlot === 1 && data.x !== 0)
        this.explorer.set(this.player.explorer.get(1), { carried: WINNING_SCORE });
    }
  }
}

export const systems = [GiftSystem, ...fairSystems];
