import { AbstractInputProvider, type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { system } from '../core/harness.js';
import { Army, Keys, Order, Ordered, Plan, schema, Unit } from './gen/core.js';

export const ALL_UNITS = Array.from({ length: 1000 }, (_, unit) => unit);

const obey = system((tick, runner) => {
  const [inputs, army, units] = [runner.get(AbstractInputProvider), runner.get(Army), runner.get(Unit)];
  for (const { data } of inputs.collectTickRPCs(tick, Order)) {
    army.largestOrder = Math.max(army.largestOrder, data.units.length);
    for (const unit of data.units) {
      if (unit >= 0) units.set(unit, { x: data.x, y: data.y, orders: units.unsafe.orders[unit] + 1 });
    }
  }
  for (const { data } of inputs.collectTickRPCs(tick, Plan)) {
    army.route = data.stops;
    runner.get(Ordered).emit(tick, { ranks: data.ranks });
  }
  for (const { data } of inputs.collectTickRPCs(tick, Keys))
    for (const key of data.down) units.unsafe.x[key]++;
});

export const game = {
  schema,
  systems: [obey],
  signals: [Ordered],
  config: { maxEntities: 1000, maxPlayers: 4 },
  setup(runner: ECSRunner): void {
    const prefab = Prefab.create().with(Unit);
    ALL_UNITS.forEach(() => runner.get(EntitiesManager).createEntity(prefab));
  },
};
