import { spawnSync } from 'node:child_process';
import { chromium, firefox } from '../../ts/tools/cli/engines/browsers.js';
import type { Engine } from '../../ts/tools/cli/engines/engine.js';
import { locate } from '../../ts/tools/cli/engines/run-on-engine.js';
import { javaScriptCore } from '../../ts/tools/cli/engines/shells.js';
import { findProgram, reportProgress, run, ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';

interface SystemTool {
  isPresent(): boolean;
  debianPackages: readonly string[];
  /** How to get it where there is no apt. */
  advice: string;
}

function program(name: string, debianPackages: string[], advice: string): SystemTool {
  return { isPresent: () => findProgram(name) !== undefined, debianPackages, advice };
}

function engine(wanted: Engine, debianPackage: string, product: string): SystemTool {
  return {
    isPresent: () => locate(wanted) !== undefined,
    debianPackages: [debianPackage],
    advice: `install ${product}, and set ${wanted.setting} to its path`,
  };
}

/** Present if `compiler` can link a program that has `source` and `flags`. */
function links(compiler: string, source: string, flags: string[]): () => boolean {
  const args = ['-x', 'c', '-', '-o', '/dev/null', ...flags];
  return () => spawnSync(compiler, args, { input: source }).status === 0;
}

const MAIN = 'int main(void) { return 0; }';

const TOOLS = {
  cmake: program('cmake', ['cmake'], 'https://cmake.org/download, or brew install cmake'),
  make: program('make', ['make'], "your system's build tools"),
  cc: {
    isPresent: links('cc', MAIN, ['-fsanitize=address,undefined']),
    debianPackages: ['gcc', 'libc6-dev'],
    advice: 'GCC or Clang with its sanitizer libraries, as cc on the PATH',
  },
  mpfr: {
    isPresent: links('cc', `#include <mpfr.h>\n${MAIN}`, ['-lmpfr']),
    debianPackages: ['libmpfr-dev'],
    advice: 'https://www.mpfr.org, or brew install mpfr; set CPATH and LIBRARY_PATH to find it',
  },
  git: program('git', ['git'], 'https://git-scm.com/downloads'),
  chromium: engine(chromium, 'chromium-headless-shell', 'Chromium or Chrome'),
  firefox: engine(firefox, 'firefox-esr', 'Firefox'),
  jsc: engine(javaScriptCore, 'libjavascriptcoregtk-4.0-bin', "WebKit's jsc shell"),
  'aarch64-gcc': {
    isPresent: links('aarch64-linux-gnu-gcc', MAIN, ['-static']),
    debianPackages: ['gcc-aarch64-linux-gnu', 'libc6-dev-arm64-cross'],
    advice: 'a cross compiler named aarch64-linux-gnu-gcc, with a static C library',
  },
  qemu: program(
    'qemu-aarch64',
    ['qemu-user'],
    "QEMU's user-mode emulator, from https://www.qemu.org/download",
  ),
  redis: program('redis-server', ['redis-server'], 'https://redis.io/downloads, or brew install redis'),
  nginx: {
    // Debian puts it in a folder that only root has on the PATH.
    isPresent: () => findProgram('nginx', '/usr/sbin/nginx') !== undefined,
    debianPackages: ['nginx-light'],
    advice: 'https://nginx.org/en/download.html, or brew install nginx',
  },
  openssl: program('openssl', ['openssl'], 'https://www.openssl.org, or brew install openssl'),
  tiled: program('tmxrasterizer', ['tiled'], 'https://www.mapeditor.org, with its programs on the PATH'),
  'clang-format': program('clang-format', ['clang-format'], 'LLVM 14, from https://releases.llvm.org'),
  'clang-tidy': program('clang-tidy', ['clang-tidy'], 'LLVM 14, from https://releases.llvm.org'),
  libfuzzer: {
    isPresent: links('clang', 'int LLVMFuzzerTestOneInput(void) { return 0; }', ['-fsanitize=fuzzer']),
    debianPackages: ['clang', 'libclang-rt-dev'],
    advice: 'Clang with compiler-rt, from https://releases.llvm.org',
  },
} satisfies Record<string, SystemTool>;

export type ToolName = keyof typeof TOOLS;

/** Installs the missing tools with apt. Where that cannot be done, says how to get each. */
export function ensureTools(...names: ToolName[]): void {
  const isMissing = (name: ToolName): boolean => !TOOLS[name].isPresent();
  let missing = names.filter(isMissing);
  if (missing.length > 0 && findProgram('apt-get')) {
    installWithApt(missing.flatMap((name) => TOOLS[name].debianPackages));
    missing = missing.filter(isMissing);
  }
  if (missing.length === 0) return;
  const lines = missing.map((name) => {
    const { debianPackages, advice } = TOOLS[name];
    return `  ${name}: on Debian, apt-get install ${debianPackages.join(' ')}; elsewhere, ${advice}`;
  });
  throw new ToolchainError(`These tools are missing and could not be installed:\n${lines.join('\n')}`);
}

function installWithApt(packages: readonly string[]): void {
  reportProgress(`Installing ${packages.join(', ')} with apt`);
  const apt = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=300'];
  // sudo takes variable assignments as env does, and asks for its password on the terminal.
  const launcher = process.getuid?.() === 0 ? 'env' : 'sudo';
  try {
    run(launcher, [...apt, 'update'], { quiet: true });
    run(launcher, [...apt, 'install', '--yes', '--no-install-recommends', ...packages], { quiet: true });
  } catch (error) {
    if (!(error instanceof ToolchainError)) throw error;
    console.error(error.message);
  }
}
