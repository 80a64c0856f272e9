import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { buildTargets, type CMakeBuild } from '../../ts/tools/cli/toolchain/cmake.js';
import { run, ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';
import { depsDir, namesIn, rootDir } from './project.js';

/** A native build of the project in build/<name>. */
export function nativeBuild(name: string, variables: Record<string, string>): CMakeBuild {
  return { sourceDir: rootDir, buildDir: join(rootDir, 'build', name), depsDir, variables };
}

const sanitizedBuild: CMakeBuild = nativeBuild('native', {
  RETICK_TESTS: 'ON',
  RETICK_SANITIZE: 'ON',
  RETICK_WERROR: 'ON',
  CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
});

/** The CMake targets of the C files in `folder` that end in `suffix` and match `pattern`. At least one. */
export function matchingTargets(folder: string, suffix: string, pattern = ''): string[] {
  const all = namesIn(folder, suffix).map((name) => basename(name, '.c'));
  const matching = all.filter((name) => new RegExp(pattern).test(name));
  if (matching.length === 0) throw new ToolchainError(`Nothing in ${folder}/*${suffix} matches /${pattern}/`);
  return matching;
}

export function runCTests(pattern?: string, verbose = false): void {
  const targets = matchingTargets('tests/c', '_test.c', pattern);
  buildTargets(sanitizedBuild, targets);
  run('ctest', [
    ...['--test-dir', sanitizedBuild.buildDir, '--tests-regex', `^(${targets.join('|')})$`],
    ...['--parallel', String(availableParallelism()), '--no-tests=error'],
    verbose ? '--verbose' : '--output-on-failure',
  ]);
}

/** What a tool other than CMake needs in order to read C that includes the core's headers. */
export const cIncludeFlags: readonly string[] = [
  ...['-std=c11', '-DFIXMATH_NO_CACHE', '-DXXH_INLINE_ALL=', `-I${join(rootDir, 'src/include')}`],
  ...['-isystem', join(depsDir, 'libfixmath/libfixmath'), '-isystem', join(depsDir, 'xxhash/include')],
];
