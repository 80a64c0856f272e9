/** What a game's module exports besides the core: `wasm/core/game/host.c`, and a function for each system. */
export interface HostExports {
  rt_host_schema_hash(system: number): bigint;
  rt_host_reserve(world: number, system: number, fps: number): number;
  rt_host_bind(game: number, system: number): void;
  rt_host_create(game: number, system: number): number;
  rt_host_update(game: number, system: number, self: number): void;
  /** Gives the `rt_system *`. */
  readonly [system: `${typeof SYSTEM_EXPORT_PREFIX}${string}`]: () => number;
}

export const SYSTEM_EXPORT_PREFIX = 'rt_game_system_';

/** A C string, which may be a game's and so any UTF-8. */
export function readText(buffer: ArrayBuffer, address: number): string {
  const rest = new Uint8Array(buffer, address);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}
