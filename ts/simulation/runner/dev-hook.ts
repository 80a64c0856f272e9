import type { AbstractInputProvider } from './input-provider.js';
import type { Simulation } from '../rollback/simulation.js';

export const DEV_HOOK_KEY = 'retick.dev';

/** How a development server's script follows a page's games, with no help from their code. */
export interface DevHook {
  onOpening(provider: AbstractInputProvider): void;
  onBuilt(provider: AbstractInputProvider, simulation: Simulation): void;
}

/** Undefined unless the page came from the development server. */
export function devHook(): DevHook | undefined {
  return Reflect.get(globalThis, Symbol.for(DEV_HOOK_KEY)) as DevHook | undefined;
}
