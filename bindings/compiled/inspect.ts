import { rt_phase, rt_system } from '../../wasm/abi.generated.js';
import { textAt, wordsOf } from '../memory.js';
import { instantiate } from '../module.js';
import { hasSystems, SYSTEM_EXPORT_PREFIX } from './host.js';

/** An `rt_system`. */
export interface SystemDeclaration {
  readonly name: string;
  readonly schemaHash: string;
  readonly phase: 'simulateA' | 'simulateB';
  readonly writes: string | undefined;
}

/** The systems in a game's module, by name. */
export async function declaredSystems(module: WebAssembly.Module): Promise<SystemDeclaration[]> {
  const names = WebAssembly.Module.exports(module)
    .filter(({ name }) => name.startsWith(SYSTEM_EXPORT_PREFIX))
    .map(({ name }) => name.slice(SYSTEM_EXPORT_PREFIX.length))
    .sort();
  if (names.length === 0) return [];
  const { exports, buffer } = await instantiate(module, 0);
  if (!hasSystems(exports)) return [];
  return names.map((name) => {
    const system = exports[`${SYSTEM_EXPORT_PREFIX}${name}`]();
    const word = wordsOf(buffer, system);
    const writes = word(rt_system.writes_ptr);
    return {
      name,
      schemaHash: BigInt.asUintN(64, exports.rt_host_schema_hash(system)).toString(16).padStart(16, '0'),
      // The schedule refuses a system of any other phase.
      phase: Object.keys(rt_phase)[word(rt_system.phase_u32)] as SystemDeclaration['phase'],
      writes: writes === 0 ? undefined : textAt(buffer, writes),
    };
  });
}
