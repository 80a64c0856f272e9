import { AbstractInputProvider, ECSSystem } from 'retick';
import { Physics, type Point, Shape } from 'retick/physics2d';
import { BodyType, Hand, Player, PlayerLeft, RigidBody } from '../gen/core.js';
import { GRIP_STRENGTH, REACH } from '../rules.js';

const FINGERTIP = Shape.circle(REACH);
const GRAVITY = 9.81;

/** A hand holds a body by a drag joint, so several can pull on one. */
@ECSSystem()
export class HandSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly physics: Physics,
    private readonly player: Player,
    private readonly body: RigidBody,
  ) {}

  update(tick: number): void {
    const { inputs, physics, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) this.letGo(data.slot);
    for (const { data: hand, meta } of inputs.collectTickRPCs(tick, Hand)) {
      const slot = meta.playerSlot;
      if (!hand.pressed) this.letGo(slot);
      else if (!player.pressed[slot]) this.take(slot, hand);
      // A reset takes the joint away with the body.
      else if (physics.getJoint(player.grip[slot])) physics.setJoint(player.grip[slot], { target: hand });
      player.x[slot] = hand.x;
      player.y[slot] = hand.y;
    }
  }

  private take(slot: number, at: Point): void {
    const { physics, player } = this;
    player.pressed[slot] = 1;
    let nearest = -1;
    let depth = -Infinity;
    for (const hit of physics.overlap(FINGERTIP, at)) {
      if (this.body.unsafe.type[hit.entity] !== BodyType.Dynamic || hit.depth <= depth) continue;
      nearest = hit.entity;
      depth = hit.depth;
    }
    if (nearest < 0) return;
    const maxForce = GRIP_STRENGTH * GRAVITY * physics.massOf(nearest).mass;
    player.grip[slot] = physics.addJoint({ type: 'drag', b: nearest, anchor: at, maxForce });
  }

  private letGo(slot: number): void {
    this.physics.removeJoint(this.player.grip[slot]);
    this.player.grip[slot] = this.player.pressed[slot] = 0;
  }
}
