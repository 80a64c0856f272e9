import type { ECSRunner, RunnerOptions } from 'retick';
import { system } from '../core/harness.js';
import { createRunner, Orders } from './gen/core.js';

export const config = { maxEntities: 200, maxPlayers: 2 };

export interface Scripted {
  readonly runner: ECSRunner;
  readonly orders: Orders;
  /** Runs one tick whose only system is `action`. */
  readonly tick: (action?: () => unknown) => void;
}

export async function scripted(options: Partial<RunnerOptions> = {}): Promise<Scripted> {
  let pending: (() => unknown) | undefined;
  const runner = await createRunner({ config, systems: [system(() => pending?.())], ...options });
  return {
    runner,
    orders: runner.get(Orders),
    tick(action) {
      pending = action;
      runner.step();
    },
  };
}

export function idsOf(orders: Orders): number[] {
  return [...orders.unsafe.id.subarray(0, orders.length)];
}
