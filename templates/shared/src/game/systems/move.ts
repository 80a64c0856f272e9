import { AbstractInputProvider, ECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Dash, Player, Position, Puck, Pucks, Steer } from '../gen/core.js';
import { ACCELERATION, DASH_COOLDOWN_TICKS, DASH_SPEED, SPEED_KEPT } from '../rules.js';

/** Turns the players' inputs into movement. */
@ECSSystem()
export class MoveSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly pucks: Pucks,
    private readonly puck: Puck,
    private readonly position: Position,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    const { velocityX, velocityY, dashReadyTick } = this.puck.unsafe;

    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Steer)) {
      const puck = this.player.puck.get(meta.playerSlot);
      if (puck < 0) continue;
      const push = ACCELERATION / Math.max(1, MathOps.hypot(data.x, data.y));
      velocityX[puck] += data.x * push;
      velocityY[puck] += data.y * push;
    }

    for (const { meta } of this.inputs.collectTickRPCs(tick, Dash)) {
      const puck = this.player.puck.get(meta.playerSlot);
      if (puck < 0 || tick < dashReadyTick[puck]) continue;
      const speed = MathOps.hypot(velocityX[puck], velocityY[puck]);
      if (speed < ACCELERATION / 2) continue;
      velocityX[puck] *= DASH_SPEED / speed;
      velocityY[puck] *= DASH_SPEED / speed;
      dashReadyTick[puck] = tick + DASH_COOLDOWN_TICKS;
    }

    for (const puck of this.pucks) {
      x[puck] += velocityX[puck];
      y[puck] += velocityY[puck];
      velocityX[puck] *= SPEED_KEPT;
      velocityY[puck] *= SPEED_KEPT;
    }
  }
}
