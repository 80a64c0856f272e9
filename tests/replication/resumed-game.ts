import { type AnyComponent, type Class, ECSRunner, EntitiesManager, type GameModule } from 'retick';
import { Snapshot } from 'retick/replication';
import { importGenerated } from '../support/generated.js';

export type Generated = Pick<GameModule, 'schema'> & { Seed: Class<AnyComponent> };

export const SAVED_TICK = 7;

/** The game of `resumed-v1.replay`. Its `setup` restores a snapshot, and its state depends on the tick and a cursor. */
export async function createResumedGame(): Promise<GameModule> {
  const { schema, Seed } = await importGenerated<Generated>(
    'components: { Seed: { $tracked: true, sownTick: uint32, siblings: uint32 } }',
  );
  class SowSystem {
    static readonly inject = [EntitiesManager, Seed];
    private readonly changes;

    constructor(
      private readonly entities: EntitiesManager,
      private readonly seed: AnyComponent,
    ) {
      this.changes = seed.tracks();
    }

    update(tick: number): void {
      const siblings = this.changes.read().added.length;
      this.seed.set(this.entities.createEntity(), { sownTick: tick, siblings });
    }
  }
  const rules = { schema, systems: [SowSystem], config: { maxEntities: 32 } };
  const first = await ECSRunner.create(rules);
  first.step(SAVED_TICK);
  const snapshot = Snapshot.capture(first);
  return { ...rules, setup: (runner) => snapshot.restore(runner) };
}
