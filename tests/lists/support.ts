import { EntitiesManager, type RunnerOptions } from 'retick';
import { system } from '../core/harness.js';
import { createRunner, Unit } from './gen/core.js';

export const config = { shards: [40, 30], maxPlayers: 2 };

/** `tick` runs one tick whose only system is `action`. */
export async function scripted(options: Partial<RunnerOptions> = {}) {
  let pending: (() => unknown) | undefined;
  const runner = await createRunner({ config, systems: [system(() => pending?.())], ...options });
  const tick = (action?: () => unknown): void => {
    pending = action;
    runner.step();
  };
  return { runner, tick, entities: runner.get(EntitiesManager), units: runner.get(Unit) };
}
