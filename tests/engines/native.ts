import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { nativeBuild } from '../../scripts/lib/native.js';
import { rootDir } from '../../scripts/lib/project.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';
import type { Replay } from '../../ts/network/replay/replay.js';

export interface Processor {
  name: string;
  variables: Record<string, string>;
  /** What runs its programs on this machine. */
  launcher: readonly string[];
}

export const PROCESSORS: readonly Processor[] = [
  // Built for this very processor, so that the compiler has its fused multiply-add and its widest vectors.
  {
    name: process.arch === 'x64' ? 'x86-64' : `native-${process.arch}`,
    variables: { CMAKE_C_FLAGS: '-march=native' },
    launcher: [],
  },
  {
    name: 'aarch64',
    variables: {
      CMAKE_SYSTEM_NAME: 'Linux',
      CMAKE_SYSTEM_PROCESSOR: 'aarch64',
      CMAKE_C_COMPILER: 'aarch64-linux-gnu-gcc',
      CMAKE_EXE_LINKER_FLAGS: '-static',
    },
    launcher: ['qemu-aarch64'],
  },
];

/** Builds a test program for the processor, runs it, and gives the lines that it prints. */
export function runNatively(processor: Processor, target: string, input?: Uint8Array): string[] {
  const build = nativeBuild(processor.name, {
    RETICK_TESTS: 'ON',
    RETICK_ASSERTS: 'OFF',
    CMAKE_BUILD_TYPE: 'Release',
    ...processor.variables,
  });
  buildTargets(build, [target]);
  const [program, ...args] = [...processor.launcher, join(build.buildDir, target)];
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: rootDir,
    input,
    encoding: 'utf8',
  });
  if (status !== 0) throw new ToolchainError(`${target} failed: ${error?.message ?? stdout + stderr}`);
  return stdout.trimEnd().split('\n');
}

export const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);

/** A replay's settings and inputs, in the order in which sparks.c reads them. */
export function tapeOf(replay: Replay): Uint8Array {
  const { maxEntities, maxPlayers, seed } = replay.config;
  const parts = [
    words(maxEntities, maxPlayers),
    Buffer.from(replay.schema.hash, 'hex').reverse(),
    seed,
    words(replay.lastTick),
  ];
  for (let tick = 1; tick <= replay.lastTick; tick++) {
    const entries = replay.inputsAt(tick) ?? [];
    parts.push(words(entries.length));
    for (const { slot, type, seq, payload } of entries)
      parts.push(words(slot, type, seq, payload.length), payload);
  }
  return Buffer.concat(parts);
}
