// The swarm example's C systems. Their module is committed like the core's, so the example needs Node alone.
import { join } from 'node:path';
import { generate, readSchemaFile } from '../../ts/project/generate.js';
import { rootDir } from './project.js';

/** The module's name in wasm/. */
export const SWARM_MODULE = 'examples/swarm';

const schemaPath = join(rootDir, 'examples/swarm/game/ecs.yaml');
const generatedDir = join(rootDir, 'examples/swarm/game/gen');

export async function generateSwarmHeader(): Promise<void> {
  await generate(await readSchemaFile(schemaPath), generatedDir);
}

/** Writes gen/systems.ts, as `retick build` does when it is given a module. */
export async function wrapSwarmModule(module: Uint8Array, coreDigest: string): Promise<void> {
  // It imports the embedded core, which a fresh clone has only just written.
  const { generateCompiled } = await import('../../ts/project/compiled-systems.js');
  await generateCompiled(await readSchemaFile(schemaPath), module, generatedDir, coreDigest);
}
