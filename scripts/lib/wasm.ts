import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import { depsDir, extensionModules, rootDir, wasmModules } from './project.js';
import { generateSwarmHeader, SWARM_MODULE, wrapSwarmModule } from './swarm.js';

/** The committed modules, by their paths in wasm/ with no extension. */
export const moduleNames: readonly string[] = [...wasmModules, SWARM_MODULE];

type ModuleReader = (name: string) => Buffer;

export interface BuiltModules {
  /** Whether the pinned toolchain built them. */
  pinned: boolean;
  read: ModuleReader;
}

/** Builds the modules under build/wasm, leaving the committed ones as they are. */
export async function buildModules(): Promise<BuiltModules> {
  const emscripten = ensureEmscripten(depsDir);
  const buildDir = join(rootDir, 'build/wasm');
  const targets = moduleNames.map((name) => basename(name));
  const variables = { RETICK_EXAMPLES: 'ON', RETICK_WERROR: emscripten.pinned ? 'ON' : 'OFF' };
  await generateSwarmHeader();
  buildTargets({ sourceDir: rootDir, buildDir, depsDir, emscripten, variables }, targets);
  const read = (name: string): Buffer => readFileSync(join(buildDir, `${basename(name)}.wasm`));
  return { pinned: emscripten.pinned, read };
}

export function committedModulePath(name: string): string {
  return join(rootDir, 'wasm', `${name}.wasm`);
}

export const readCommittedModule: ModuleReader = (name) => readFileSync(committedModulePath(name));

/** Names the engine's C as a whole, since an extension decides results as much as the core does. */
function digestOf(read: ModuleReader): string {
  const hash = createHash('sha256');
  for (const name of ['core', ...extensionModules]) hash.update(read(name));
  return hash.digest('hex').slice(0, 16);
}

/** Writes a module as TypeScript, which every bundler and runtime can load with no configuration. */
function embedModule(name: string, read: ModuleReader): void {
  const path = join(rootDir, 'wasm', `${name}.embedded.ts`);
  // Hex is longer than base64, but gzips a sixth smaller, and the math entry has a tight budget.
  const encoding = name === 'math' ? 'hex' : 'base64';
  const text =
    `// Generated from ${name}.wasm.\nexport const ${encoding}: string = '${read(name).toString(encoding)}';\n` +
    (name === 'core' ? `export const digest: string = '${digestOf(read)}';\n` : '');
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

export function embedCommittedModules(): void {
  for (const name of wasmModules) embedModule(name, readCommittedModule);
}

/** Embeds every module, the example's included. */
export async function useModules(read: ModuleReader): Promise<void> {
  for (const name of wasmModules) embedModule(name, read);
  await wrapSwarmModule(read(SWARM_MODULE), digestOf(read));
}
