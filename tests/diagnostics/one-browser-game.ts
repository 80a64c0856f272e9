// The game with a fault that only Firefox has.
import { AbstractInputProvider } from 'retick';
import * as game from '../replay/game.js';
import { Fire, Velocity } from '../replay/gen/core.js';

export { config, schema, setup } from '../replay/game.js';

export const HOMING_POWER = 99;

const inFirefox = typeof navigator !== 'undefined' && navigator.userAgent.includes('Firefox');

class HomingSystem {
  static readonly inject = [AbstractInputProvider, Velocity];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly velocity: Velocity,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, Fire)) {
      if (data.power === HOMING_POWER && inFirefox) this.velocity.unsafe.x[3] += 0.00000006;
    }
  }
}

export const systems = [game.JoinSystem, game.SteerSystem, HomingSystem, game.ShotSystem, game.MoveSystem];
