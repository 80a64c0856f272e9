import { AbstractInputProvider, ECSSystem } from 'retick';
import { Quaternion, Vector3 } from 'retick/math';
import { Physics, Shape } from 'retick/physics3d';
import { Ball, Balls, BodyType, Hero, Kick, Player, RigidBody, Transform3d } from '../gen/core.js';
import { Places } from '../places.js';
import { KICK_IMPULSE, KICK_REACH, KICK_REST_TICKS } from '../rules.js';

const FOOT = Shape.sphere(KICK_REACH);

/** A kick sends off whatever is loose in front of a hero. */
@ECSSystem()
export class KickSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly physics: Physics,
    private readonly places: Places,
    private readonly player: Player,
    private readonly hero: Hero,
    private readonly balls: Balls,
    private readonly ball: Ball,
    private readonly body: RigidBody,
    private readonly transform: Transform3d,
  ) {}

  update(tick: number): void {
    const { kickTick } = this.hero.unsafe;
    for (const { meta } of this.inputs.collectTickRPCs(tick, Kick)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero < 0 || tick < kickTick[hero] + KICK_REST_TICKS) continue;
      kickTick[hero] = tick;
      this.kick(hero);
    }
  }

  private kick(hero: number): void {
    const { rotationX, rotationY, rotationZ, rotationW } = this.transform.unsafe;
    const facing = new Quaternion().read(rotationX, rotationY, rotationZ, rotationW, hero);
    const foot = new Vector3(0, 0, KICK_REACH).rotate(facing).add(this.places.of(hero));
    const impulse = new Vector3(0, 0.45, 1).rotate(facing).scale(KICK_IMPULSE);
    for (const { entity } of this.physics.overlap(FOOT, foot)) {
      if (this.body.unsafe.type[entity] !== BodyType.Dynamic) continue;
      this.physics.applyImpulse(entity, impulse);
      if (this.balls.has(entity)) this.ball.refs.lastHero.set(entity, hero);
    }
  }
}
