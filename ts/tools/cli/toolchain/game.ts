import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildTargets } from './cmake.js';
import type { Emscripten } from './emscripten.js';
import { ToolchainError } from './programs.js';
import { noteProvenWrites, READ_ONLY_TARGET } from './read-only-check.js';

export interface GameBuild {
  readonly sources: readonly string[];
  /** The folder with the generated core.h. */
  readonly generatedDir: string;
  /** Keeps the compiled core from one build to the next. */
  readonly workDir: string;
  readonly depsDir: string;
  readonly emscripten: Emscripten;
}

const PROJECT = `cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)
add_subdirectory("\${RETICK_DIR}" retick)
retick_add_game(game GENERATED "\${GAME_GENERATED}" SOURCES \${GAME_SOURCES})
${READ_ONLY_TARGET}`;

/** This file is one folder deeper in the published package than in the repository. */
function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'cmake/Game.cmake'))) {
    if (dirname(folder) === folder)
      throw new ToolchainError("Retick's C sources are missing. Install it again.");
    folder = dirname(folder);
  }
  return folder;
}

function cmakePath(path: string): string {
  if (/[;[\]$]/.test(resolve(path)))
    throw new ToolchainError(`CMake cannot take a path with ; [ ] or $ in it: ${resolve(path)}`);
  return process.platform === 'win32' ? resolve(path).replaceAll('\\', '/') : resolve(path);
}

/** Links a game's systems and the core into one module. */
export function linkGame({ sources, generatedDir, workDir, depsDir, emscripten }: GameBuild): Buffer {
  const variables = {
    RETICK_DIR: cmakePath(packageRoot()),
    GAME_GENERATED: cmakePath(generatedDir),
    GAME_SOURCES: sources.map(cmakePath).join(';'),
  };
  const sourceDir = resolve(workDir);
  const project = join(sourceDir, 'CMakeLists.txt');
  mkdirSync(sourceDir, { recursive: true });
  if (!existsSync(project) || readFileSync(project, 'utf8') !== PROJECT) writeFileSync(project, PROJECT);
  const buildDir = join(sourceDir, 'build');
  const build = { sourceDir, buildDir, depsDir: resolve(depsDir), emscripten, variables };
  buildTargets(build, ['game']);
  return noteProvenWrites(readFileSync(join(buildDir, 'game.wasm')), build, sources, generatedDir);
}
