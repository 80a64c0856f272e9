import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Emscripten } from './emscripten.js';
import { fetchLibraries } from './libraries.js';
import { findProgram, reportProgress, run, ToolchainError } from './programs.js';

export interface CMakeBuild {
  sourceDir: string;
  buildDir: string;
  /** Where the third-party sources are kept. */
  depsDir: string;
  /** Builds WebAssembly with this toolchain; without it the build is native. */
  emscripten?: Emscripten;
  variables?: Readonly<Record<string, string>>;
}

export function configure(build: CMakeBuild): void {
  const cmake = requireCMake();
  fetchLibraries(build.depsDir);
  const variables = Object.entries({ RETICK_DEPS_DIR: build.depsDir, ...build.variables });
  const args = [
    '-S',
    build.sourceDir,
    '-B',
    build.buildDir,
    ...variables.map(([name, value]) => `-D${name}=${value}`),
  ];
  if (!existsSync(join(build.buildDir, 'CMakeCache.txt'))) {
    if (build.emscripten) reportProgress("Configuring; Emscripten's first build also compiles its C library");
    if (findProgram('ninja')) args.push('-G', 'Ninja');
  }
  if (build.emscripten)
    run(build.emscripten.emcmake, [cmake, ...args], { env: build.emscripten.env, quiet: true });
  else run(cmake, args, { quiet: true });
}

/** Configures, then brings `targets` up to date. */
export function buildTargets(build: CMakeBuild, targets: readonly string[]): void {
  configure(build);
  const args = [
    '--build',
    build.buildDir,
    '--parallel',
    String(availableParallelism()),
    '--target',
    ...targets,
  ];
  run(requireCMake(), args, { env: build.emscripten?.env, quiet: true });
}

function requireCMake(): string {
  const cmake = findProgram('cmake');
  if (!cmake) throw new ToolchainError('CMake 3.20 or later is missing: see https://cmake.org/download');
  return cmake;
}
