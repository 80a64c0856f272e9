// Follows docs/c-systems.md in a project that has only the packed package.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { depsDir } from '../../scripts/lib/project.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import { codeBlocks } from '../docs/blocks.js';
import { readProjectFile } from '../docs/pages.js';
import { installPackage, nodeOnlyEnvironment } from '../support/package.js';
import { outputOf, runProcess } from '../support/process.js';
import { writeFiles } from '../support/temp-dir.js';
import { printedBy } from './install-game.js';

const PAGE = 'docs/c-systems.md';
const markdown = readProjectFile(PAGE);
const expectedHash = /=> '(\w{16})'/.exec(markdown)?.[1];
const emscripten = ensureEmscripten(depsDir);

const folder = await installPackage();
writeFiles(folder, {
  ...Object.fromEntries(codeBlocks(PAGE, markdown).map(({ file = '', code }) => [file, code])),
  'CMakeLists.txt': /```cmake\n([^`]+)/.exec(markdown)?.[1] ?? '',
  'print.ts': `${codeBlocks(PAGE, markdown).find(({ file }) => file === 'run.ts')?.code}
    console.log(runner.Simulation.hashAt(10));`,
});

const retick = (args: string[], env?: NodeJS.ProcessEnv): Promise<string> =>
  outputOf(runProcess(join(folder, 'node_modules/.bin/retick'), args, { cwd: folder, env }));
const build = (...args: string[]): Promise<string> => retick(['build', ...args, '--deps', depsDir]);
const playedHash = (): Promise<string> =>
  printedBy(folder, "await import('retick/register'); await import('./print.ts');");

test('retick build links the systems, and the game then runs with no C toolchain', async () => {
  assert.match(await build(), /Wrote gen.systems\.ts/);
  assert.equal(await playedHash(), expectedHash);
  assert.match(await build(), /up to date/);
});

test('retick build names what is wrong', async () => {
  const FAULTS: [body: string, message: RegExp][] = [
    ['RT_SYSTEM(Bad) { game->Position.z[0] = 1; }', /bad\.c:3.*no member named 'z'/],
    ['RT_SYSTEM(Bad) { puts("here"); }', /need "fd_write" from outside/],
    ['RT_SYSTEM(Bad, .writes = "Positon") {}', /"Positon", which the schema lacks.*Position/],
  ];
  for (const [body, message] of FAULTS) {
    writeFiles(folder, { 'bad.c': `#include "core.h"\n#include <stdio.h>\n${body}\n` });
    await assert.rejects(build('bad.c'), message);
  }
  await assert.rejects(build('absent'), /no file or folder absent/);
  await assert.rejects(retick(['build'], nodeOnlyEnvironment()), /Emscripten is missing.*--install/);
});

test('the CMake function links a module that retick build wraps', async () => {
  buildTargets({ sourceDir: folder, buildDir: join(folder, 'build'), depsDir, emscripten }, ['balls']);
  rmSync(join(folder, 'gen/systems.ts'), { force: true });
  await retick(['build', 'build/balls.wasm'], nodeOnlyEnvironment());
  assert.equal(await playedHash(), expectedHash);
});

test('the CMake function builds the whole game natively, with the same hash', async () => {
  buildTargets({ sourceDir: folder, buildDir: join(folder, 'native'), depsDir }, ['play']);
  assert.ok(markdown.includes(`UINT64_C(0x${expectedHash})`), 'main.c checks the hash of run.ts');
  await outputOf(runProcess(join(folder, 'native/play'), []));
});
