import { EntitiesManager, Prefab } from 'retick';
import { Burning, createRunner, Lit, Spark, Sparks } from './gen/core.js';

const TICKS = 2000;
const LIFE_TICKS = 50;
const SPARK = Prefab.create().with(Spark, { x: 1 });

class SparkSystem {
  static readonly inject = [EntitiesManager, Spark, Sparks, Burning];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly spark: Spark,
    private readonly sparks: Sparks,
    private readonly burning: Burning,
  ) {}

  update(tick: number): void {
    const { entities } = this;
    const { x, age } = this.spark.unsafe;
    const born = entities.createEntity(SPARK);
    if (tick % 3 === 0) entities.addComponent(born, Lit);
    for (const entity of this.sparks) {
      for (const other of this.burning) {
        if (other >= entity) break;
        x[entity] += x[other] / 64;
      }
      if (age[entity] === LIFE_TICKS / 2) entities.removeComponent(entity, Lit);
      if (++age[entity] > LIFE_TICKS) entities.removeEntity(entity);
    }
  }
}

/**
 * Plays another game to its end. The optimiser does better with an engine that has only ever met one world and no
 * nested, broken or disturbed loop, and no real process is like that for long.
 */
export async function playEarlierMatch(): Promise<void> {
  const runner = await createRunner({ systems: [SparkSystem], config: { maxEntities: 100 } });
  runner.step(TICKS);
  if (runner.get(Sparks).length !== LIFE_TICKS) throw new Error('The earlier match went wrong');
  runner.dispose();
}
