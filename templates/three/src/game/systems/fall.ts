import { ECSSystem } from 'retick';
import { Movables, Transform3d } from '../gen/core.js';
import { Places } from '../places.js';
import { LOWEST_Y } from '../rules.js';

/** Brings back whatever has fallen off the island. */
@ECSSystem()
export class FallSystem {
  constructor(
    private readonly movables: Movables,
    private readonly transform: Transform3d,
    private readonly places: Places,
  ) {}

  update(): void {
    const { positionY } = this.transform.unsafe;
    for (const entity of this.movables) if (positionY[entity] < LOWEST_Y) this.places.sendHome(entity);
  }
}
