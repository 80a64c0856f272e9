import { AbstractInputProvider, EntitiesManager, Prefab } from 'retick';
import { Fog, Match, Order, Unit, Units } from './gen/core.js';

export { schema } from './gen/core.js';
export const config = { maxEntities: 50, maxPlayers: 4 };

const recruit = Prefab.create().with(Unit, { secrets: [7] });

class OrderSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, Units, Unit, Match, Fog];
  static readonly writes = [Unit, [Match, 'log']];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly all: Units,
    private readonly units: Unit,
    private readonly match: Match,
    private readonly fog: Fog,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, Order)) {
      if (this.all.length < 5) this.entities.createEntity(recruit);
      const entity = this.all.entities[data.id % this.all.length];
      const { path, stock } = this.units.getCursor(entity);
      path.push({ at: { x: data.id }, target: entity });
      stock.set(data.id % 9, path.get(0));
      if (path.size > 4) this.entities.removeEntity(entity);
      if (this.match.log.push(data.id) > 10) this.match.log.shift();
      this.fog.seen.set(data.id % 40, tick % 40, data.id);
    }
    if (this.match.log.size > 0) this.match.log.set(0, tick);
  }
}

export const systems = [OrderSystem];
