import { ECSSystem } from 'retick';
import { Shape } from 'retick/physics2d';
import { BodyType, EffectKind, Punch } from '../gen/core.js';
import { BaseSystem } from './base.js';

export const PUNCH = { buffer: 7, windUp: 3, cooldown: 18, reach: 24, radius: 22, kick: 640, hurts: 45 };
const HIT = { damage: 13, speed: 330, speedPerDamage: 6, freeze: 5, stunPerSpeed: 1 / 26 };

/** A punch, or a thing that has been punched, throws a fighter further the more damage it has. */
@ECSSystem()
export class FightSystem extends BaseSystem {
  update(tick: number): void {
    const { slot, punchTick, stunnedUntil } = this.fighter.unsafe;
    for (const { meta } of this.inputs.collectTickRPCs(tick, Punch))
      this.player.punchUntil[meta.playerSlot] = tick + PUNCH.buffer;
    for (const entity of this.fighters) {
      const isReady = tick >= Math.max(stunnedUntil[entity], punchTick[entity] + PUNCH.cooldown);
      if (isReady && tick < this.player.punchUntil[slot[entity]]) punchTick[entity] = tick + PUNCH.windUp;
      if (tick === punchTick[entity]) this.punch(tick, entity);
    }
    for (const { type, a, b, normal } of this.physics.events) {
      const [thing, victim, way] = this.fighter.has(b) ? [a, b, 0.8] : [b, a, -0.8];
      if (type === 'contactBegin' && tick < this.prop.unsafe.hurtsUntil[thing] && this.fighter.has(victim))
        this.hit(tick, victim, this.prop.unsafe.kicker[thing], way * normal.x, -0.6);
    }
  }

  private punch(tick: number, entity: number): void {
    const [{ slot, facing, aim }, { x, y }] = [this.fighter.getCursor(entity), this.placeOf(entity)];
    const fist = { x: x + facing * PUNCH.reach * (aim ? 0.4 : 1), y: y + aim * PUNCH.reach };
    const [wayX, wayY] = aim ? [facing * 0.35, aim * 0.95] : [facing * 0.82, -0.57];
    for (const { entity: other } of this.physics.overlap(Shape.circle(PUNCH.radius), fist)) {
      if (this.fighter.has(other)) this.hit(tick, other, slot, wayX, wayY);
      if (this.body.unsafe.type[other] !== BodyType.Dynamic) continue;
      this.body.set(other, { velocityX: wayX * PUNCH.kick, velocityY: wayY * PUNCH.kick });
      this.prop.set(other, { kicker: slot, hurtsUntil: tick + PUNCH.hurts });
      this.effect.emit(tick, { kind: EffectKind.Kick, slot, ...this.placeOf(other) });
    }
  }

  private hit(tick: number, entity: number, lastHitBy: number, wayX: number, wayY: number): void {
    const { slot, damage, safeUntil } = this.fighter.getCursor(entity);
    if (slot === lastHitBy || tick < safeUntil) return;
    const [speed, frozenUntil] = [HIT.speed + HIT.speedPerDamage * damage, tick + HIT.freeze];
    const times = { frozenUntil, safeUntil: frozenUntil + 3, stunnedUntil: tick + speed * HIT.stunPerSpeed };
    this.fighter.set(entity, { ...times, lastHitBy, damage: Math.min(damage + HIT.damage, 999) });
    this.body.set(entity, { velocityX: wayX * speed, velocityY: wayY * speed });
    this.effect.emit(tick, { kind: EffectKind.Hit, slot, ...this.placeOf(entity) });
  }
}
