import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { playEarlierMatch } from '../earlier-match/play.js';
import { Body, createRunner } from './gen/core.js';

export async function worldOf(bodies: number): Promise<ECSRunner> {
  await playEarlierMatch();
  return createRunner({
    systems: [],
    config: { maxEntities: bodies },
    setup(runner) {
      const prefab = Prefab.create().with(Body);
      for (let i = 0; i < bodies; i++) runner.get(EntitiesManager).createEntity(prefab);
    },
  });
}
