import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import { depsDir, rootDir, wasmModules } from './project.js';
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

const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex').slice(0, 16);

/** Writes a module as TypeScript, which every bundler and runtime can load with no configuration. */
function embedModule(name: string, bytes: Buffer): void {
  const path = join(rootDir, 'wasm', `${name}.embedded.ts`);
  // Hex is longer than base64, but gzips a sixth smaller, and the math entry has a tight budget.
  const encoding = name === 'math' ? 'hex' : 'base64';
  const text =
    `// Generated from ${name}.wasm.\nexport const digest: string = '${digestOf(bytes)}';\n` +
    `export const ${encoding}: string = '${bytes.toString(encoding)}';\n`;
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

export function embedCommittedModules(): void {
  for (const name of wasmModules) embedModule(name, readCommittedModule(name));
}

/** Embeds every module, the example's included. */
export async function useModules(read: ModuleReader): Promise<void> {
  for (const name of wasmModules) embedModule(name, read(name));
  await wrapSwarmModule(read(SWARM_MODULE), digestOf(read('core')));
}
