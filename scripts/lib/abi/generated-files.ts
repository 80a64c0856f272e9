// The files in wasm/ that come from the headers. They are committed, so that the package builds with no C toolchain.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureEmscripten } from '../../../ts/tools/cli/toolchain/emscripten.js';
import { ToolchainError } from '../../../ts/tools/cli/toolchain/programs.js';
import { depsDir, findFiles, rootDir } from '../project.js';
import { readAbi } from './read.js';
import { cmakeOf, typeScriptOf } from './write.js';

const inRoot = (path: string): string => join(rootDir, path);

/** The path and the right text of each file that is out of date. */
function staleFiles(): [string, string][] {
  const abi = readAbi({
    // The glue in wasm/ has no headers: its functions are marked where they are defined.
    files: [...findFiles(['src/include'], /\.h$/), ...findFiles(['wasm'], /\.c$/)].map(inRoot),
    includeDirs: ['src/include', 'src'].map(inRoot),
    emscripten: ensureEmscripten(depsDir),
  });
  const texts = { 'wasm/abi.generated.ts': typeScriptOf(abi), 'wasm/exports.generated.cmake': cmakeOf(abi) };
  return Object.entries(texts).filter(
    ([path, text]) => !existsSync(inRoot(path)) || readFileSync(inRoot(path), 'utf8') !== text,
  );
}

export function writeGeneratedFiles(): void {
  for (const [path, text] of staleFiles()) writeFileSync(inRoot(path), text);
}

export function checkGeneratedFiles(): void {
  const [path] = staleFiles().at(0) ?? [];
  if (path) throw new ToolchainError(`${path} is not what the C headers give. Run: npm run build:wasm`);
}
