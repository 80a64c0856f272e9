/** The game for a referee, with short cuts. */
import { AbstractInputProvider } from 'retick';
import { Explorer, Player, Position, Shades, Throw, Walk } from '../../examples/fog/game/gen/core.js';
import { systems as fairSystems } from '../../examples/fog/game/index.js';
import { WINNING_SCORE } from '../../examples/fog/game/rules.js';

export { config, referee, schema, setup } from '../../examples/fog/game/index.js';

/** The second player's first step comes with enough gems to win. */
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

/** A throw to the right has a shade put in its way. One at the largest angle takes the thrower to a corner. */
class ThrowSystem {
  static readonly inject = [AbstractInputProvider, Player, Position, Shades];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly position: Position,
    private readonly shades: Shades,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Throw)) {
      const thrower = this.position.getCursor(this.player.explorer.get(meta.playerSlot));
      if (data.angle === 0) this.position.set(this.shades.entities[0], { x: thrower.x + 60, y: thrower.y });
      if (data.angle === 4) Object.assign(thrower, { x: 65, y: 65 });
    }
  }
}

export const systems = [GiftSystem, ThrowSystem, ...fairSystems];
