import { AbstractInputProvider, ECSSystem } from 'retick';
import { MathOps, Quaternion, Vector2 } from 'retick/math';
import { Physics } from 'retick/physics3d';
import { Character, Hero, Jump, Player, RigidBody, Run, Transform3d } from '../gen/core.js';
import {
  AIR_ACCELERATION,
  FPS,
  GROUND_ACCELERATION,
  JUMP_GRACE_TICKS,
  JUMP_SPEED,
  RUN_SPEED,
  TURN_SPEED,
} from '../rules.js';

/** Sets each hero's velocity from its player's inputs. `physics.move` then deals with stairs, slopes and platforms. */
@ECSSystem()
export class RunSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly physics: Physics,
    private readonly player: Player,
    private readonly hero: Hero,
    private readonly character: Character,
    private readonly body: RigidBody,
    private readonly transform: Transform3d,
  ) {}

  update(tick: number): void {
    const { jumpUntilTick, groundUntilTick } = this.hero.unsafe;
    const { velocityX, velocityY, velocityZ } = this.body.unsafe;
    const { onGround } = this.character.unsafe;
    for (const { meta } of this.inputs.collectTickRPCs(tick, Jump)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero >= 0) jumpUntilTick[hero] = tick + JUMP_GRACE_TICKS;
    }
    // A held input has an entry for each player on every tick.
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Run)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero < 0) continue;
      const { x, z } = data;
      const wish = new Vector2(x, z).clampLength(1).scale(RUN_SPEED);
      new Vector2()
        .read(velocityX, velocityZ, hero)
        .moveTowards(wish, (onGround[hero] ? GROUND_ACCELERATION : AIR_ACCELERATION) / FPS)
        .write(velocityX, velocityZ, hero);
      if (x !== 0 || z !== 0) this.turn(hero, MathOps.atan2(x, z));

      if (onGround[hero]) groundUntilTick[hero] = tick + JUMP_GRACE_TICKS;
      if (tick < jumpUntilTick[hero] && tick < groundUntilTick[hero]) {
        velocityY[hero] = JUMP_SPEED;
        jumpUntilTick[hero] = groundUntilTick[hero] = 0;
      }
      this.physics.move(hero);
    }
  }

  private turn(hero: number, yaw: number): void {
    const { rotationX, rotationY, rotationZ, rotationW } = this.transform.unsafe;
    new Quaternion()
      .read(rotationX, rotationY, rotationZ, rotationW, hero)
      .rotateTowards(new Quaternion().setFromYawPitchRoll(yaw), TURN_SPEED / FPS)
      .normalize()
      .write(rotationX, rotationY, rotationZ, rotationW, hero);
  }
}
