import { ECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { EffectKind, Jump, Steer } from '../gen/core.js';
import { BaseSystem } from './base.js';

// Distances are in pixels with y down, speeds in pixels a second, and times in ticks.
const RUN = { speed: 290, groundGrip: 45, airGrip: 26, stunnedGrip: 4, fastestFall: 820 };
/** A press waits for `buffer` ticks, and the ground counts for `coyote` ticks after it has gone. */
const JUMP = { speed: 690, airSpeed: 600, buffer: 7, coyote: 6, cutGravity: 2.6, fallGravity: 1.25 };

@ECSSystem()
export class MoveSystem extends BaseSystem {
  update(tick: number): void {
    for (const { meta } of this.inputs.collectTickRPCs(tick, Jump))
      this.player.jumpUntil[meta.playerSlot] = tick + JUMP.buffer;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Steer)) {
      const entity = this.player.fighter.get(meta.playerSlot);
      if (entity >= 0 && tick >= this.fighter.unsafe.frozenUntil[entity]) this.move(tick, entity, data);
    }
  }

  private move(tick: number, entity: number, steer: Steer['data']): void {
    const [fighter, body] = [this.fighter.getCursor(entity), this.body.getCursor(entity)];
    const [feet, slot] = [this.character.getCursor(entity), fighter.slot];
    const [isFree, isGrounded] = [tick >= fighter.stunnedUntil, tick < fighter.groundedUntil];
    const grip = !isFree ? RUN.stunnedGrip : feet.onGround ? RUN.groundGrip : RUN.airGrip;
    body.velocityX += MathOps.clamp(steer.x * RUN.speed - body.velocityX, -grip, grip);
    body.velocityY = Math.min(body.velocityY, RUN.fastestFall);
    if (isFree && tick < this.player.jumpUntil[slot] && (isGrounded || fighter.canAirJump)) {
      body.velocityY = isGrounded ? -JUMP.speed : -JUMP.airSpeed;
      fighter.canAirJump = isGrounded;
      fighter.groundedUntil = this.player.jumpUntil[slot] = 0;
      this.effect.emit(tick, { kind: EffectKind.Jump, slot, ...this.placeOf(entity) });
    }
    const { velocityX, velocityY } = body;
    body.gravityScale = velocityY > 0 ? JUMP.fallGravity : isFree && !steer.holdsJump ? JUMP.cutGravity : 1;
    feet.dropThrough = isFree && steer.y > 0;
    this.fighter.set(entity, { facing: steer.x || fighter.facing, aim: steer.y });

    this.physics.move(entity);
    if (!isFree && feet.onWall) body.velocityX = -velocityX / 2;
    if (!feet.onGround) return;
    const footing = this.placeOf(entity);
    if (velocityY > JUMP.speed / 2) this.effect.emit(tick, { kind: EffectKind.Land, slot, ...footing });
    this.fighter.set(entity, { groundedUntil: tick + 1 + JUMP.coyote, canAirJump: true, footing });
  }
}
