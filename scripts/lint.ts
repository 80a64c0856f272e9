// npm run lint -- [paths] [--fix]: Prettier, ESLint, clang-format and clang-tidy, over everything by default.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { fetchLibraries } from '../ts/cli/toolchain/libraries.js';
import { run } from '../ts/cli/toolchain/programs.js';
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

function lintC(files: readonly string[]): Record<string, () => void> {
  if (files.length === 0) return {};
  ensureTools('clang-format', 'clang-tidy', 'cc', 'mpfr');
  fetchLibraries(depsDir);
  const sources = files.filter((path) => path.endsWith('.c'));
  // A game's C includes the header that is generated beside its schema.
  const generated = findFiles(C_FOLDERS, /^ecs\.yaml$/).map((path) => `-I${dirname(path)}/gen`);
  return {
    'clang-format': () => {
      run('clang-format', [...(values.fix ? ['-i'] : ['--dry-run', '--Werror']), ...files], inRoot);
    },
    'clang-tidy': () => {
      const args = ['--quiet', ...sources, '--', ...cIncludeFlags, '-Isrc', '-Itests/c', ...generated];
      if (sources.length > 0) run('clang-tidy', args, { ...inRoot, quiet: true });
    },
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
