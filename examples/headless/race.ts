import {
  AbstractInputProvider,
  ECSSystem,
  EntitiesManager,
  Prefab,
  PRNG,
  type ECSRunner,
  type IECSSystem,
} from 'retick';
import { Cheer, Finished, Snail, Snails } from './gen/core.js';

const LANES = 4;
const TRACK_LENGTH = 100;
const CHEER_BOOST = 2;

@ECSSystem()
class CrawlSystem implements IECSSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly random: PRNG,
    private readonly snail: Snail,
    private readonly snails: Snails,
    private readonly finished: Finished,
  ) {}

  update(tick: number): void {
    const { lane, distance } = this.snail.unsafe;
    const cheers = this.inputs.collectTickRPCs(tick, Cheer);
    for (const snail of this.snails) {
      distance[snail] += this.random.getFloat();
      if (cheers.some((cheer) => cheer.data.lane === lane[snail])) distance[snail] += CHEER_BOOST;
      if (distance[snail] < TRACK_LENGTH) continue;
      this.finished.emit(tick, { lane: lane[snail] });
      this.entities.removeEntity(snail);
    }
  }
}

export const systems = [CrawlSystem];

export function setup(runner: ECSRunner): void {
  const entities = runner.get(EntitiesManager);
  for (let lane = 0; lane < LANES; lane++) entities.createEntity(Prefab.create().with(Snail, { lane }));
}
