import type { IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { AwakeDrones, Beacons, Drone, Position, Velocity } from '../gen/core.js';

const LURE_RANGE = 260;
const CRUISE_SPEED = 2.5;
const PULL = 0.06;
const MAX_APPROACH_SPEED = 5;
const AGILITY = 0.12;

/** Steers each drone into an orbit around the nearest beacon in range, or else around its nest. */
export class FlockSystem implements IECSSystem {
  static inject = [AwakeDrones, Beacons, Position, Velocity, Drone];

  constructor(
    private readonly drones: AwakeDrones,
    private readonly beacons: Beacons,
    private readonly position: Position,
    private readonly velocity: Velocity,
    private readonly drone: Drone,
  ) {}

  update(): void {
    const { x, y } = this.position.unsafe;
    const { x: velocityX, y: velocityY } = this.velocity.unsafe;
    const { nestX, nestY, orbit } = this.drone.unsafe;
    const drones = this.drones.entities;
    const beacons = this.beacons.entities;
    for (let i = 0; i < drones.length; i++) {
      const drone = drones[i];
      let towardsX = nestX[drone] - x[drone];
      let towardsY = nestY[drone] - y[drone];
      let nearestSquared = LURE_RANGE * LURE_RANGE;
      for (let j = 0; j < beacons.length; j++) {
        const dx = x[beacons[j]] - x[drone];
        const dy = y[beacons[j]] - y[drone];
        if (dx * dx + dy * dy >= nearestSquared) continue;
        nearestSquared = dx * dx + dy * dy;
        towardsX = dx;
        towardsY = dy;
      }
      const distance = MathOps.sqrt(towardsX * towardsX + towardsY * towardsY + 1);
      const inwards = Math.min((distance - Math.abs(orbit[drone])) * PULL, MAX_APPROACH_SPEED) / distance;
      const around = (orbit[drone] < 0 ? -CRUISE_SPEED : CRUISE_SPEED) / distance;
      velocityX[drone] += (towardsX * inwards - towardsY * around - velocityX[drone]) * AGILITY;
      velocityY[drone] += (towardsY * inwards + towardsX * around - velocityY[drone]) * AGILITY;
    }
  }
}
