import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from '../../ts/tools/cli/toolchain/programs.js';
import { outputOf, runTypeScript } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const ARGUMENTS = ['-DGAME=C:/Tom & Jerry/a.c;b.c', '%PATH%', 'say "hi"', '$HOME'];

/** Stands in for Node on Windows, which refuses to start a batch file, and prints what would be started. */
const ON_WINDOWS = `
  import childProcess from 'node:child_process';
  import { syncBuiltinESMExports } from 'node:module';
  Object.defineProperty(process, 'platform', { value: 'win32' });
  childProcess.spawnSync = (program, args, { windowsVerbatimArguments }) =>
    /\\.(bat|cmd)$/.test(program)
      ? { error: new Error('spawnSync EINVAL') }
      : { status: 0, stdout: JSON.stringify({ program, line: args.at(-1), windowsVerbatimArguments }) };
  syncBuiltinESMExports();
  const { run } = await import(${JSON.stringify(import.meta.resolve('../../ts/tools/cli/toolchain/programs.ts'))});
  console.log(run(process.argv[2], ${JSON.stringify(ARGUMENTS)}, { quiet: true }));`;

for (const name of ['emcmake.bat', 'npm.cmd']) {
  test(`on Windows ${name} goes to cmd.exe, with each argument quoted and no variable left to expand`, async () => {
    const root = tempDir({ 'windows.mjs': ON_WINDOWS, [name]: '@echo off' });
    const script = join(root, name);
    chmodSync(script, 0o755);
    const output = await outputOf(runTypeScript([join(root, 'windows.mjs'), script]));
    assert.deepEqual(JSON.parse(output), {
      program: 'cmd.exe',
      line: `""${script}" "-DGAME=C:/Tom & Jerry/a.c;b.c" "%%cd:~,%PATH%%cd:~,%" "say ""hi""" "$HOME""`,
      windowsVerbatimArguments: true,
    });
  });
}

test('arguments reach a program as they are', () => {
  const echo = ['--print', 'JSON.stringify(process.argv.slice(1))', '--'];
  assert.deepEqual(JSON.parse(run(process.execPath, [...echo, ...ARGUMENTS], { quiet: true })), ARGUMENTS);
});
