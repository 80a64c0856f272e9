import type { CoreExports, HostExports, Pointer } from '../../wasm/abi.generated.js';

/** `RT_SYSTEM` exports a function for each system, by this and its name. */
export const SYSTEM_EXPORT_PREFIX = 'rt_game_system_';

/** What a module with a game's systems exports besides the core. */
export interface GameExports extends HostExports {
  readonly [system: `${typeof SYSTEM_EXPORT_PREFIX}${string}`]: () => Pointer<'rt_system'>;
}

/** The core's stamp vouches for these functions too, in a module that has them. */
export function hasSystems(exports: CoreExports): exports is CoreExports & GameExports {
  return ('rt_host_update' satisfies keyof HostExports) in exports;
}
