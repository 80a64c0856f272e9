import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildTargets } from '../../ts/cli/toolchain/cmake.js';
import { ensureEmscripten } from '../../ts/cli/toolchain/emscripten.js';
import { depsDir, namesIn, rootDir, wasmModules } from './project.js';

export interface BuiltModules {
  /** Whether the pinned toolchain built them. */
  pinned: boolean;
  bytesByName: Map<string, Buffer>;
}

/** Builds the modules under build/wasm, leaving the committed ones as they are. */
export function buildModules(): BuiltModules {
  const emscripten = ensureEmscripten(depsDir);
  const buildDir = join(rootDir, 'build/wasm');
  const names = wasmModules.filter((name) => namesIn(`wasm/${name}`, '.exports').length > 0);
  const variables = { RETICK_WERROR: emscripten.pinned ? 'ON' : 'OFF' };
  if (names.length > 0) buildTargets({ sourceDir: rootDir, buildDir, depsDir, emscripten, variables }, names);
  const bytesByName = new Map(names.map((name) => [name, readFileSync(join(buildDir, `${name}.wasm`))]));
  return { pinned: emscripten.pinned, bytesByName };
}

export function committedModulePath(name: string): string {
  return join(rootDir, 'wasm', `${name}.wasm`);
}

/** Writes a module as TypeScript, which every bundler and runtime can load with no configuration. */
export function embedModule(name: string, bytes: Buffer): void {
  const path = join(rootDir, 'wasm', `${name}.embedded.ts`);
  // Hex is longer than base64, but gzips a sixth smaller, and the math entry has a tight budget.
  const encoding = name === 'math' ? 'hex' : 'base64';
  const digest = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  const text =
    `// Generated from ${name}.wasm.\nexport const digest: string = '${digest}';\n` +
    `export const ${encoding}: string = '${bytes.toString(encoding)}';\n`;
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

export function embedCommittedModules(): void {
  for (const name of wasmModules) {
    const path = committedModulePath(name);
    if (existsSync(path)) embedModule(name, readFileSync(path));
  }
}
