import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ToolchainError } from '../../ts/cli/toolchain/programs.js';

export const rootDir: string = resolve(fileURLToPath(import.meta.url), '../../..');
export const depsDir: string = join(rootDir, '.deps');
export const wasmModules = ['math', 'core'] as const;

/** The names in one of the project's folders that end in `suffix`, sorted. */
export function namesIn(folder: string, suffix: string): string[] {
  const path = join(rootDir, folder);
  return (existsSync(path) ? readdirSync(path) : []).filter((name) => name.endsWith(suffix)).sort();
}

/** Runs a script's body. A tool that is missing or fails ends it with a message and no stack. */
export async function runScript(body: () => void | Promise<void>): Promise<void> {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ToolchainError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
