import { AbstractInputProvider, ECSSystem, EntitiesManager, type IECSSystem, Prefab } from 'retick';
import { MathOps } from 'retick/math';
import { Beacon, Body, Pilot, PlayerJoined, PlayerLeft, Position, Steer, Velocity } from '../gen/core.js';
import { Terrain } from '../terrain.js';

const SPEED = 9;
const GRIP = 0.2;

/** Gives each player a beacon, and steers it. */
@ECSSystem()
export class PilotSystem implements IECSSystem {
  static writes = [Velocity];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly pilots: Pilot,
    private readonly velocity: Velocity,
    private readonly terrain: Terrain,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerLeft)) {
      this.entities.removeEntity(this.pilots.beacon.get(data.slot));
    }
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerJoined)) {
      this.pilots.beacon.set(data.slot, this.createBeacon(data.slot));
    }
    const { x, y } = this.velocity.unsafe;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Steer)) {
      const beacon = this.pilots.beacon.get(meta.playerSlot);
      if (beacon < 0) continue;
      const speed = SPEED / Math.max(1, MathOps.sqrt(data.x * data.x + data.y * data.y));
      x[beacon] += (data.x * speed - x[beacon]) * GRIP;
      y[beacon] += (data.y * speed - y[beacon]) * GRIP;
    }
  }

  private createBeacon(slot: number): number {
    const x = this.terrain.width / 2 + 60 * slot;
    const y = this.terrain.width / 2;
    return this.entities.createEntity(
      Prefab.create()
        .with(Position, { x, y, previousX: x, previousY: y })
        .with(Velocity)
        .with(Body, { radius: 20, hue: 0.13 + 0.382 * slot, inverseMass: 0 })
        .with(Beacon, { slot }),
    );
  }
}
