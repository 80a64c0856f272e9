import { AbstractInputProvider, ECSSystem, EntitiesManager } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import { bodyAt } from '../builder.js';
import { Drive, Paint, Player, PlayerJoined, PlayerLeft } from '../gen/core.js';
import { WHEEL_SPEED, WHEEL_TORQUE } from '../rules.js';

const outline = (...corners: [number, number][]): Shape =>
  Shape.polygon(
    corners.map(([x, y]) => ({ x, y })),
    { radius: 0.06, density: 2.5, friction: 0.2 },
  );

const CHASSIS = [
  outline([-1.3, -0.2], [1.3, -0.2], [1.3, 0.1], [1.1, 0.25], [-1.3, 0.25]),
  outline([-0.9, 0.25], [0.55, 0.25], [0.2, 0.72], [-0.7, 0.72]),
];
const WHEEL = [Shape.circle(0.42, { density: 2, friction: 1.4 })];
const WHEEL_OFFSETS = [-0.9, 0.9];
/** Enough to stop on a slope when no key is held. */
const BRAKE_TORQUE = 3;

/** Each player has a car for as long as they are in the room. */
@ECSSystem()
export class CarSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly physics: Physics,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    const { inputs, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, PlayerLeft)) {
      player.present[data.slot] = 0;
      this.scrap(data.slot);
    }
    for (const { data } of inputs.collectTickRPCs(tick, PlayerJoined)) {
      player.present[data.slot] = 1;
      this.rebuild(data.slot);
    }
    for (const { data, meta } of inputs.collectTickRPCs(tick, Drive)) {
      const slot = meta.playerSlot;
      // Setting a joint wakes its bodies.
      if (player.present[slot] && player.throttle[slot] !== data.throttle) this.drive(slot, data.throttle);
    }
  }

  rebuild(slot: number): void {
    const { entities, physics, player } = this;
    this.scrap(slot);
    const x = -11 - (slot % 3) * 3.3;
    const y = 1.5 + Math.floor(slot / 3) * 2.2;
    const car = entities.createEntity(bodyAt({ x, y }, Paint.Player, CHASSIS, slot));
    player.car.set(slot, car);
    WHEEL_OFFSETS.forEach((offset, side) => {
      const wheel = entities.createEntity(bodyAt({ x: x + offset, y: y - 0.45 }, Paint.Rubber, WHEEL));
      player.wheels.set(slot, wheel, side);
      player.axles[slot * 2 + side] = physics.addJoint({
        type: 'wheel',
        a: car,
        b: wheel,
        lower: -0.2,
        upper: 0.2,
      });
    });
    this.drive(slot, 0);
  }

  private scrap(slot: number): void {
    const { entities, player } = this;
    entities.removeEntity(player.car.get(slot));
    for (let side = 0; side < 2; side++) entities.removeEntity(player.wheels.get(slot, side));
  }

  private drive(slot: number, throttle: number): void {
    const motor = {
      motorSpeed: -throttle * WHEEL_SPEED,
      maxForce: throttle === 0 ? BRAKE_TORQUE : WHEEL_TORQUE,
    };
    for (let side = 0; side < 2; side++) this.physics.setJoint(this.player.axles[slot * 2 + side], motor);
    this.player.throttle[slot] = throttle;
  }
}
