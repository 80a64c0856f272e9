// Players order units of two sizes about, and build and clear walls. All that navigation answers goes into the state.
import { AbstractInputProvider, type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { type Crowd, type FlowField, type NavGrid, Navigation, UnitStatus } from 'retick/navigation';
import { Build, Order, Scout, Terrain, Unit, Units } from './gen/core.js';

export { schema } from './gen/core.js';

const UNITS = 40;
const TEAMS = 4;

class HerdSystem {
  static readonly inject = [AbstractInputProvider, Terrain, Unit, Scout, Units, Navigation];
  private readonly grids: NavGrid[];
  private readonly crowd: Crowd;
  private readonly exits: FlowField;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly terrain: Terrain,
    private readonly unit: Unit,
    private readonly scout: Scout,
    filter: Units,
    navigation: Navigation,
  ) {
    this.grids = [0.7, 1.6].map((radius) =>
      navigation.createGrid({ costs: terrain.cost, cellSize: 2, radius }),
    );
    this.crowd = navigation.createCrowd({ ...unit.unsafe, filter, grid: this.grids });
    this.exits = this.grids[0].flowField(
      [
        { x: 1, y: 1 },
        { x: 95, y: 63 },
      ],
      { budget: 900 },
    );
  }

  update(tick: number): void {
    const { x, y, goalX, goalY, status } = this.unit.unsafe;
    for (const { data } of this.inputs.collectTickRPCs(tick, Build))
      this.terrain.cost.fill(data.cost, { x: data.x, y: data.y, width: 4, height: 4 });
    for (const { data, meta } of this.inputs.collectTickRPCs(tick, Order)) {
      for (let unit = meta.playerSlot % TEAMS; unit < UNITS; unit += TEAMS)
        [goalX[unit], goalY[unit], status[unit]] = [data.x, data.y, UnitStatus.Moving];
    }
    this.crowd.step();

    const { scout } = this;
    const unit = tick % UNITS;
    const from = { x: x[unit], y: y[unit] };
    const path = this.grids[tick % 2].findPath(from, { x: goalX[unit], y: goalY[unit] }, { budget: 40 });
    scout.work += path.work;
    scout.cost += path.cost;
    scout.partial += Number(path.status === 'partial');
    for (const point of path.points) [scout.x, scout.y] = [scout.x + point.x, scout.y + point.y];
    scout.flow += this.exits.directionAt(from).x + Math.min(this.exits.costAt(from), 1000);
  }
}

export const systems = [HerdSystem];
export const config = { maxEntities: UNITS };

export function setup(runner: ECSRunner): void {
  const { cost } = runner.get(Terrain);
  cost.fill(0, { x: 24, y: 0, width: 1, height: 32 });
  cost.fill(1, { x: 4, y: 14, width: 40, height: 3 });
  for (let i = 0; i < UNITS; i++) {
    const values = { x: 10 + (i % 5), y: 10 + i, goalX: 80, goalY: 50, status: UnitStatus.Moving };
    const prefab = Prefab.create().with(Unit, { ...values, speed: 9 + (i % 7), kind: Number(i % 9 === 0) });
    runner.get(EntitiesManager).createEntity(prefab);
  }
}
