import { AbstractInputProvider, type ECSRunner, StaticData } from 'retick';
import { Score, Step } from './gen/core.js';

export { schema } from './gen/core.js';

export const config = { maxEntities: 8, maxPlayers: 4 };
export const data = {
  level: { name: 'Yard', tiles: Uint8Array.of(1, 2, 3, 4, 5, 6, 7) },
  stats: { bonus: 10 },
};

class ScoreSystem {
  static readonly inject = [StaticData, Score, AbstractInputProvider];

  constructor(
    private readonly items: StaticData<typeof data>,
    private readonly score: Score,
    private readonly inputs: AbstractInputProvider,
  ) {}

  update(tick: number): void {
    const { tiles } = this.items.get('level');
    this.score.total += tiles[tick % tiles.length];
    for (const rpc of this.inputs.collectTickRPCs(tick, Step))
      this.score.total += tiles[rpc.data.cell % tiles.length] * this.items.get('stats').bonus;
  }
}

export const systems = [ScoreSystem];

export function setup(runner: ECSRunner): void {
  runner.get(Score).total = runner.get(StaticData<typeof data>).get('level').tiles.length;
}
