import { ECSSystem, Prefab } from 'retick';
import { findObjects } from 'retick/maps';
import { MathOps } from 'retick/math';
import { Shape } from 'retick/physics2d';
import { BodyType, Character, EffectKind, RigidBody } from '../gen/core.js';
import { BaseSystem } from './base.js';

export const ROUND = { winningScore: 5, respawn: 70, safety: 90, pause: 240, margin: 96 };

/** On a layer of their own, fighters pass through each other. */
const FIGHTER = Prefab.create()
  .with(RigidBody, { type: BodyType.Kinematic, shapes: [Shape.box(9, 12, { radius: 3, layer: 2, mask: 1 })] })
  .with(Character, { stepHeight: 8, pushForce: 9000 });

/** Swings the lifts, scores those who leave the screen, and brings everything back. */
@ECSSystem()
export class RoundSystem extends BaseSystem {
  update(tick: number): void {
    for (const entity of this.props) {
      const [{ home, travel, seconds }, { x, y }] = [this.prop.getCursor(entity), this.placeOf(entity)];
      if (seconds > 0) {
        const share = (1 - MathOps.cos((MathOps.PI_2 * tick) / (60 * seconds))) / 2;
        const [toX, toY] = [home.x + share * travel.x, home.y + share * travel.y];
        this.body.set(entity, { velocityX: 60 * (toX - x), velocityY: 60 * (toY - y) });
      } else if (this.isOut(entity)) {
        this.pose.set(entity, { positionX: home.x, positionY: home.y, rotation: 0 });
        this.body.set(entity, { velocityX: 0, velocityY: 0, angularVelocity: 0 });
      }
    }
    for (const entity of this.fighters) if (this.isOut(entity)) this.knockOut(tick, entity);
    if (tick === this.match.restartTick) {
      this.entities.removeAll(this.fighters);
      this.player.score.fill(0);
    }
    this.player.respawnTick.forEach((respawnTick, slot) => {
      if (tick < respawnTick || this.player.fighter.get(slot) >= 0) return;
      const spawns = findObjects(this.items.get('level'), { class: 'spawn' });
      const { x, y } = spawns[slot % spawns.length] ?? { x: 0, y: 0 };
      const entity = this.entities.createEntity(FIGHTER);
      this.pose.set(entity, { positionX: x, positionY: y });
      this.fighter.set(entity, { slot, footing: { x, y }, safeUntil: tick + ROUND.safety });
      this.player.fighter.set(slot, entity);
    });
  }

  private isOut(entity: number): boolean {
    const [{ x, y }, map] = [this.placeOf(entity), this.items.get('level')];
    return (
      x < -ROUND.margin || x > map.columns * map.tileWidth + ROUND.margin || y > map.rows * map.tileHeight
    );
  }

  private knockOut(tick: number, entity: number): void {
    const { slot, lastHitBy } = this.fighter.getCursor(entity);
    this.effect.emit(tick, { kind: EffectKind.KnockOut, slot, ...this.placeOf(entity) });
    this.entities.removeEntity(entity);
    this.player.respawnTick[slot] = tick + ROUND.respawn;
    if (lastHitBy < 0 || tick <= this.match.restartTick) return;
    if (++this.player.score[lastHitBy] >= ROUND.winningScore) this.match.restartTick = tick + ROUND.pause;
  }
}
