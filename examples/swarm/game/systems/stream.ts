import { ECSSystem, type IECSSystem } from 'retick';
import { Domain, type RegionSleep, SceneState } from 'retick/scene';
import { Asleep, Beacons, Drones, Position } from '../gen/core.js';
import { Terrain } from '../terrain.js';

/** Wakes the regions around the beacons, and puts the rest to sleep. */
@ECSSystem()
export class StreamSystem implements IECSSystem {
  static writes = [];

  private readonly sleep: RegionSleep;

  constructor(scene: SceneState, { grid }: Terrain, position: Position, drones: Drones, beacons: Beacons) {
    const { x, y } = position.unsafe;
    this.sleep = scene.createSleep({
      grid,
      observers: beacons,
      sleepers: drones,
      x,
      y,
      tag: Asleep,
      awakeFrom: Domain.Margin,
    });
  }

  update(): void {
    this.sleep.update();
  }
}
