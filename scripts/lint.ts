// npm run lint -- [paths] [--fix]: Prettier, ESLint, clang-format and clang-tidy, over everything by default.
import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { fetchLibraries } from '../ts/tools/cli/toolchain/libraries.js';
import { run, ToolchainError } from '../ts/tools/cli/toolchain/programs.js';
import { cIncludeFlags } from './lib/native.js';
import { depsDir, findFiles, npmCommand, rootDir, runScript, runSteps } from './lib/project.js';
import { ensureTools } from './lib/system-tools.js';

const C_FOLDERS = ['src', 'wasm', 'tests', 'examples', 'bench'];

const { positionals, values } = parseArgs({ allowPositionals: true, options: { fix: { type: 'boolean' } } });
const inRoot = { cwd: rootDir };

function filesIn(paths: readonly string[], name: RegExp): string[] {
  return paths
    .flatMap((path) => (statSync(path).isFile() ? [path] : findFiles([path], name)))
    .filter((path) => name.test(path));
}

/** A game's C includes the core.h of the nearest schema: in its own folder, a `game` beside it, or above. */
function generatedHeaderFlags(source: string): string[] {
  let folder = dirname(relative(rootDir, resolve(source)));
  for (; folder !== dirname(folder); folder = dirname(folder)) {
    const game = [folder, join(folder, 'game')].find((path) => existsSync(join(rootDir, path, 'ecs.yaml')));
    if (game) return [`-I${game}/gen`];
  }
  return [];
}

/** One process for each file: given several, clang-tidy 14 reports false faults with va_list. */
async function tidy(sources: readonly string[], flags: readonly string[]): Promise<void> {
  const waiting = [...sources];
  const faults: string[] = [];
  const work = async (): Promise<void> => {
    for (let source = waiting.shift(); source; source = waiting.shift()) {
      const options = ['--quiet', source, '--', ...flags, ...generatedHeaderFlags(source)];
      await promisify(execFile)('clang-tidy', options, inRoot).catch((error: Error & { stdout: string }) =>
        faults.push(error.stdout || error.message),
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (faults.length > 0) throw new ToolchainError(faults.join(''));
}

function lintC(files: readonly string[]): Record<string, () => void | Promise<void>> {
  if (files.length === 0) return {};
  ensureTools('clang-format', 'clang-tidy', 'cc', 'mpfr');
  fetchLibraries(depsDir);
  const sources = files.filter((path) => path.endsWith('.c'));
  return {
    'clang-format': () => {
      run('clang-format', [...(values.fix ? ['-i'] : ['--dry-run', '--Werror']), ...files], inRoot);
    },
    'clang-tidy': () => tidy(sources, [...cIncludeFlags, '-DRETICK_ASSERTS', '-Isrc', '-Itests/c']),
  };
}

await runScript(() => {
  const everything = positionals.length === 0;
  const paths = everything ? ['.'] : positionals;
  const scripts = everything ? paths : filesIn(paths, /\.(tsx?|m?js)$/);
  const cFiles = everything ? findFiles(C_FOLDERS, /\.(c|h|cpp)$/) : filesIn(paths, /\.(c|h|cpp)$/);
  return runSteps({
    Prettier: () => {
      const options = [values.fix ? '--write' : '--check', '--ignore-unknown', '--log-level=warn'];
      run(npmCommand('prettier'), [...options, '--no-error-on-unmatched-pattern', ...paths], inRoot);
    },
    ESLint: () => {
      const options = ['--max-warnings=0', ...(values.fix ? ['--fix'] : [])];
      if (scripts.length > 0) run(npmCommand('eslint'), [...options, ...scripts], inRoot);
    },
    ...lintC(cFiles),
  });
});
