import { AbstractInputProvider, ECSSystem, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Controls, Dash, Pilot, Player } from '../gen/core.js';
import { playing } from '../playing.js';
import { AIM_STEPS, STICK_STEPS } from '../rules.js';

/** Turns inputs into a pilot's intentions. It cannot tell a bot's from a player's. */
@ECSSystem()
export class ControlSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly pilot: Pilot,
  ) {}

  update(tick: number): void {
    const { moveX, moveY, aim, fire, dash } = this.pilot.unsafe;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Controls)) {
      const pilot = this.player.pilot.get(meta.playerSlot);
      if (pilot < 0) continue;
      // Pushing both axes fully must not be faster than pushing one.
      const fullTilt = Math.max(STICK_STEPS, MathOps.hypot(data.moveX, data.moveY));
      moveX[pilot] = data.moveX / fullTilt;
      moveY[pilot] = data.moveY / fullTilt;
      aim[pilot] = (data.aim / AIM_STEPS) * MathOps.PI_2;
      fire[pilot] = Number(data.fire);
      dash[pilot] = 0;
    }
    for (const { meta } of this.inputs.collectTickRPCs(tick, Dash)) {
      const pilot = this.player.pilot.get(meta.playerSlot);
      if (pilot >= 0) dash[pilot] = 1;
    }
  }
}
