import { instantiate } from '../module.js';
import { readText, SYSTEM_EXPORT_PREFIX, type HostExports } from './exports.js';

/** An `rt_system`. */
export interface SystemDeclaration {
  readonly name: string;
  readonly schemaHash: string;
  readonly phase: 'simulateA' | 'simulateB';
  readonly writes: string | undefined;
}

const [WRITES_WORD, PHASE_WORD] = [4, 5];

/** The systems in a game's module, by name. */
export async function declaredSystems(module: WebAssembly.Module): Promise<SystemDeclaration[]> {
  const names = WebAssembly.Module.exports(module)
    .filter(({ name }) => name.startsWith(SYSTEM_EXPORT_PREFIX))
    .map(({ name }) => name.slice(SYSTEM_EXPORT_PREFIX.length))
    .sort();
  if (names.length === 0) return [];
  const { exports, buffer } = await instantiate(module, 0);
  const host = exports as unknown as HostExports;
  return names.map((name) => {
    const system = host[`${SYSTEM_EXPORT_PREFIX}${name}`]();
    const words = new Uint32Array(buffer, system);
    return {
      name,
      schemaHash: BigInt.asUintN(64, host.rt_host_schema_hash(system)).toString(16).padStart(16, '0'),
      phase: words[PHASE_WORD] === 0 ? 'simulateA' : 'simulateB',
      writes: words[WRITES_WORD] === 0 ? undefined : readText(buffer, words[WRITES_WORD]),
    };
  });
}
