import { availableParallelism } from 'node:os';
import { run, ToolchainError } from '../../ts/tools/cli/toolchain/programs.js';
import { rootDir } from './project.js';

const FILE_TIME_LIMIT_MS = 900_000;
const LOADER = './tests/support/loader/register.js';

/**
 * Runs test files with Node's own runner. Fails if there are none, or if one of them declares no test. It runs
 * `waiting` more at once than there are cores, since tests of sockets and browsers spend much of their time so.
 */
export function runNodeTests(files: readonly string[], waiting = 1): void {
  if (files.length === 0) throw new ToolchainError('No test file matches');
  const options = [
    `--test-concurrency=${availableParallelism() + waiting}`,
    `--test-timeout=${FILE_TIME_LIMIT_MS}`,
  ];
  const reporters = [
    ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
    ...[
      `--test-reporter=${new URL('empty-file-reporter.js', import.meta.url).href}`,
      '--test-reporter-destination=stderr',
    ],
  ];
  run(process.execPath, ['--import', LOADER, '--test', ...options, ...reporters, ...files], { cwd: rootDir });
}
