import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installFromCondaForge } from './conda.js';
import { findProgram, ToolchainError } from './programs.js';

const VERSION = '3.1.58';
/** conda-forge's Emscripten accepts a range of compilers, and each writes different bytes. */
const PINNED_PACKAGES = [`emscripten=${VERSION}`, 'clang=19.1.7', 'lld=19.1.7', 'binaryen=117'];

export interface Emscripten {
  emcmake: string;
  /** The environment to configure and build in. */
  env: NodeJS.ProcessEnv;
  /** Whether this is the build that the committed modules come from, byte for byte. */
  pinned: boolean;
}

/** The pinned Emscripten if `depsDir` has it, or else the one on the PATH. */
export function findEmscripten(depsDir: string): Emscripten | undefined {
  const bin = join(depsDir, 'emscripten', 'bin');
  if (existsSync(join(bin, 'emcmake'))) {
    // Emscripten empties its cache when the path that it is called by changes.
    const realBin = realpathSync(bin);
    const env = { ...process.env, PATH: `${realBin}${delimiter}${process.env.PATH}` };
    return { emcmake: join(realBin, 'emcmake'), env, pinned: true };
  }
  const emcmake = findProgram('emcmake');
  return emcmake ? { emcmake, env: process.env, pinned: false } : undefined;
}

/** Installs the pinned Emscripten where conda-forge is at hand, and settles for the one on the PATH if not. */
export function ensureEmscripten(depsDir: string): Emscripten {
  if (!findEmscripten(depsDir)?.pinned) installFromCondaForge(join(depsDir, 'emscripten'), PINNED_PACKAGES);
  const emscripten = findEmscripten(depsDir);
  if (emscripten) return emscripten;
  throw new ToolchainError(
    `Emscripten ${VERSION} is missing. Either install micromamba (https://mamba.readthedocs.io) and run this
again, or install it with emsdk:
  git clone https://github.com/emscripten-core/emsdk
  emsdk/emsdk install ${VERSION} && emsdk/emsdk activate ${VERSION}
  source emsdk/emsdk_env.sh`,
  );
}
