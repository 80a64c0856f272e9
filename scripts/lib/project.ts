import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reportProgress, ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';

export const rootDir: string = resolve(fileURLToPath(import.meta.url), '../../..');
export const depsDir: string = join(rootDir, '.deps');
/** The modules that work in a world's memory beside the core, each loaded only by the entry that needs it. */
export const extensionModules = ['scene', 'physics2d', 'navigation'] as const;
export const wasmModules = ['math', 'core', ...extensionModules] as const;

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

const UNSEARCHED_FOLDERS = new Set(['node_modules', 'gen', 'dist', 'build']);

/** The hand-written files under `folders` whose names match, sorted, as paths from the project's root. */
export function findFiles(folders: readonly string[], name: RegExp): string[] {
  const search = (folder: string): string[] =>
    readdirSync(join(rootDir, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return UNSEARCHED_FOLDERS.has(entry.name) ? [] : search(path);
      return name.test(entry.name) ? [path] : [];
    });
  return folders
    .filter((folder) => existsSync(join(rootDir, folder)))
    .flatMap(search)
    .sort();
}

/** The path of a command that one of the project's npm dependencies provides. */
export function npmCommand(name: string): string {
  return join(rootDir, 'node_modules/.bin', name);
}

/** Runs every step even if some fail, so that one run shows all that is wrong. */
export async function runSteps(steps: Record<string, () => void | Promise<void>>): Promise<void> {
  const failed: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    reportProgress(name);
    try {
      await step();
    } catch (error) {
      if (!(error instanceof ToolchainError)) throw error;
      console.error(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new ToolchainError(`Failed: ${failed.join(', ')}`);
}
