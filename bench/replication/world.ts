import { type ECSRunner, EntitiesManager, PRNG, type SystemClass } from 'retick';
import { playEarlierMatch } from '../earlier-match/play.js';
import { createRunner, Position, Unit, Velocity } from './gen/core.js';

export const ENTITIES = 10_000;

function populate(runner: ECSRunner): void {
  const [entities, prng] = [runner.get(EntitiesManager), runner.get(PRNG)];
  for (let count = 0; count < ENTITIES; count++) {
    const entity = entities.createEntity();
    runner.get(Position).set(entity, { x: prng.getFloat() * 1000, y: prng.getFloat() * 1000 });
    runner.get(Velocity).set(entity, { x: prng.getFloat() + 1, y: prng.getFloat() + 1 });
    runner.get(Unit).set(entity, { health: 100, kind: count % 7, team: count % 2, target: count >> 1 });
  }
}

export async function fullWorld(systems: readonly SystemClass[] = []): Promise<ECSRunner> {
  await playEarlierMatch();
  return createRunner({ config: { maxEntities: ENTITIES }, systems, setup: populate });
}

export function emptyWorld(): Promise<ECSRunner> {
  return createRunner({ config: { maxEntities: ENTITIES }, systems: [] });
}

export function positionSum(runner: ECSRunner): number {
  const { x, y } = runner.get(Position).unsafe;
  return x.reduce((sum, value, row) => sum + (value + 2 * y[row]) * row, 0);
}
