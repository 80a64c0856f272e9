import { dataArrayBytes } from '../../../bindings/compiled/data-arrays.js';
import { RetickError } from '../../../bindings/errors.js';
import { compileModule, CORE_DIGEST, loadCoreModule } from '../../../bindings/module.js';
import type { Schema } from '../../../schema/model.js';
import type { DataStore } from '../data/data-store.js';
import type { SystemClass } from '../phases/system.js';
import { CSystem, type CompiledModule } from './c-system.js';

const compiled = new WeakMap<CompiledModule, WebAssembly.Module>();

const isC = (Kind: SystemClass): Kind is SystemClass & typeof CSystem => Kind?.prototype instanceof CSystem;

function refuse(problem: string): never {
  throw new RetickError(
    'BadSystem',
    `${problem} Run \`retick build\` again, with all of the game's C files.`,
  );
}

/** The scratch that a game's data takes, beyond what its config asks for. */
export function scratchForData(systems: readonly SystemClass[], { arrays }: DataStore): number {
  return systems.some(isC) ? dataArrayBytes(arrays) : 0;
}

/** The module that a game runs in: the one its C systems were linked into, or else the core alone. */
export async function loadModuleFor(
  systems: readonly SystemClass[],
  schema: Schema,
): Promise<WebAssembly.Module> {
  const [First, ...others] = systems.filter(isC);
  if (!First) return loadCoreModule();
  const { module, systemName } = First;
  const Stranger = others.find((Kind) => Kind.module !== module);
  if (Stranger)
    refuse(`${systemName} and ${Stranger.systemName} are in different modules, and a runner has one.`);
  if (module.schemaHash !== schema.hash) refuse(`${systemName} was compiled for another schema.`);
  if (module.coreDigest !== CORE_DIGEST) refuse(`${systemName} was compiled with another version of Retick.`);
  const loaded = compiled.get(module) ?? (await compileModule(module.base64));
  compiled.set(module, loaded);
  return loaded;
}
