import { AbstractInputProvider, DerivedCache, type KeyPart, StaticData } from 'retick';
import type { data } from './game.js';
import { Score, Step, Walls } from './gen/core.js';

/** The cost of walking from each cell to a goal. */
export class Costs extends DerivedCache<Uint32Array, [goal: number]> {
  static readonly inject = [StaticData, Walls];

  constructor(
    private readonly items: StaticData<typeof data>,
    protected readonly walls: Walls,
  ) {
    super();
  }

  protected key(): KeyPart[] {
    return [this.walls.version];
  }

  protected compute(goal: number): Uint32Array {
    const { tiles } = this.items.get('level');
    const costs = new Uint32Array(tiles.length);
    for (let cell = goal - 1; cell >= 0; cell--)
      costs[cell] = costs[cell + 1] + tiles[cell] * (1 + this.walls.cells[cell]);
    return costs;
  }
}

export function systemsWith(Cache: typeof Costs) {
  class BuildSystem {
    static readonly inject = [Cache, Walls, Score, AbstractInputProvider];

    constructor(
      private readonly costs: Costs,
      private readonly walls: Walls,
      private readonly score: Score,
      private readonly inputs: AbstractInputProvider,
    ) {}

    update(tick: number): void {
      for (const rpc of this.inputs.collectTickRPCs(tick, Step)) {
        this.walls.cells[rpc.data.cell % 6]++;
        this.walls.version++;
      }
      this.score.total += this.costs.get(6)[0];
    }
  }
  return [BuildSystem];
}
