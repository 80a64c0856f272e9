// Players' inputs add, change and remove the rows of a table, which own crates.
import { AbstractInputProvider, EntitiesManager, Prefab } from 'retick';
import { Crate, Order, Orders } from './gen/core.js';

class OrderSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, Orders];
  static readonly writes = [[Orders, 'cost']];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly orders: Orders,
  ) {}

  update(tick: number): void {
    const { orders } = this;
    for (let row = 0; row < orders.length; row++) orders.unsafe.cost[row] += 0.25;
    for (const { data, meta } of this.inputs.collectTickRPCs(tick, Order)) {
      if (orders.length < 8 || (data.kind % 4 < 2 && orders.length < 60)) {
        const cargo = this.entities.createEntity(Prefab.create().with(Crate, { mass: data.at }));
        orders.insert(data.at % (orders.length + 1), {
          id: tick,
          route: [meta.playerSlot],
          cargo,
          bribe: tick,
        });
      } else if (data.kind % 2 === 0) orders.remove(data.at % orders.length);
      else orders.swapRemove(data.at % orders.length);
    }
  }
}

export { schema } from './gen/core.js';
export const systems = [OrderSystem];
export const config = { maxEntities: 200 };
