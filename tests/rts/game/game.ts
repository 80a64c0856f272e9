import { AbstractInputProvider, BotInputs, ECSSystem, EntitiesManager, Prefab, StaticData } from 'retick';
import { Battle, Commander, Order, Profile, Settings, Terrain, Unit, Units } from './gen/core.js';

export { schema } from './gen/core.js';

export const config = { maxPlayers: 3, maxEntities: 3000, fps: 20 };

export const data = {
  maps: [{ mud: [] }, { mud: [{ x: 8, y: 0, width: 48, height: 64 }] }],
  stats: { armySize: 1000, stride: 8, strideInMud: 1 / 1024, ticksPerStride: 10 },
  camp: { x: 2, y: 60 },
};

/** A saved match gets its properties again, so the map and each army are made only once. */
@ECSSystem()
class MusterSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly items: StaticData<typeof data>,
    private readonly entities: EntitiesManager,
    private readonly battle: Battle,
    private readonly terrain: Terrain,
    private readonly commander: Commander,
  ) {}

  update(tick: number): void {
    const { inputs, items, battle, commander } = this;
    for (const { data } of inputs.collectTickRPCs(tick, Settings)) {
      if (battle.begun) continue;
      battle.begun = true;
      battle.map = data.map;
      for (const area of items.get('maps')[data.map].mud) this.terrain.mud.fill(true, area);
    }
    for (const { data } of inputs.collectTickRPCs(tick, Profile)) {
      commander.name.set(data.slot, data.name);
      const army = commander.army.of(data.slot);
      if (army.size > 0) continue;
      const unit = Prefab.create().with(Unit, { owner: data.slot, at: { x: 0, y: 10 * data.slot } });
      army.push(...this.entities.spawn(unit, items.get('stats').armySize));
    }
  }
}

@ECSSystem()
class OrderSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly unit: Unit,
    private readonly commander: Commander,
  ) {}

  update(tick: number): void {
    const { ordersGiven, largestOrder } = this.commander;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Order)) {
      let obeyed = 0;
      for (const entity of data.units) {
        if (entity < 0 || this.unit.unsafe.owner[entity] !== meta.playerSlot) continue;
        this.unit.getCursor(entity).orders.push(data.to);
        obeyed++;
      }
      ordersGiven[meta.playerSlot]++;
      largestOrder[meta.playerSlot] = Math.max(largestOrder[meta.playerSlot], obeyed);
    }
  }
}

@ECSSystem()
class MarchSystem {
  constructor(
    private readonly items: StaticData<typeof data>,
    private readonly units: Units,
    private readonly unit: Unit,
    private readonly terrain: Terrain,
  ) {}

  update(tick: number): void {
    const { stride, strideInMud, ticksPerStride } = this.items.get('stats');
    for (const entity of this.units) {
      if ((entity + tick) % ticksPerStride !== 0) continue;
      const { at, orders } = this.unit.getCursor(entity);
      if (orders.size === 0) continue;
      const to = orders.get(0);
      const step = this.terrain.mud.get(Math.floor(at.x), Math.floor(at.y)) ? strideInMud : stride;
      at.x += Math.max(-step, Math.min(step, to.x - at.x));
      at.y += Math.max(-step, Math.min(step, to.y - at.y));
      if (at.x === to.x && at.y === to.y) orders.shift();
    }
  }
}

/** Takes the idle army of a missing player back to camp. */
@ECSSystem()
class RetreatSystem {
  constructor(
    private readonly items: StaticData<typeof data>,
    private readonly bots: BotInputs,
    private readonly unit: Unit,
    private readonly commander: Commander,
  ) {}

  update(): void {
    const camp = this.items.get('camp');
    for (let slot = 0; slot < config.maxPlayers; slot++) {
      const army = this.commander.army.of(slot);
      if (this.bots.seatOf(slot) !== 'empty' || army.size === 0) continue;
      const { at, orders } = this.unit.getCursor(army.get(0));
      if (orders.size === 0 && at.y !== camp.y) this.bots.addRPC(slot, Order, { units: army, to: camp });
    }
  }
}

export const systems = [MusterSystem, OrderSystem, MarchSystem, RetreatSystem];
