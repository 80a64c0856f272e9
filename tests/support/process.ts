import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { rootDir } from '../../scripts/lib/project.js';

export interface Outcome {
  /** Null if a signal ended the process. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface ProcessOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
}

const TIME_LIMIT_MS = 600_000;

export async function runProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions = {},
): Promise<Outcome> {
  // With NODE_TEST_CONTEXT, a nested `node --test` runs nothing and passes.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, ...options.env };
  const child = spawn(program, args, {
    cwd: options.cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  });
  const outcome: Outcome = { status: null, stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (outcome.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (outcome.stderr += text));
  [outcome.status] = (await once(child, 'close')) as [number | null];
  return outcome;
}

/** With these Node loads TypeScript and finds `retick` in this checkout, from any folder. A referee's thread uses tsx. */
export const TYPESCRIPT_FLAGS = ['--import', import.meta.resolve('./loader/register.js')];
export const TYPESCRIPT_ENV = { TSX_TSCONFIG_PATH: join(rootDir, 'tsconfig.json') };

export function runTypeScript(args: readonly string[], options: ProcessOptions = {}): Promise<Outcome> {
  const env = { ...TYPESCRIPT_ENV, ...options.env };
  return runProcess(process.execPath, [...TYPESCRIPT_FLAGS, ...args], { ...options, env });
}

/** The standard output of a process that must succeed. */
export async function outputOf(running: Promise<Outcome>): Promise<string> {
  const { status, stdout, stderr } = await running;
  assert.equal(status, 0, `exit code ${status}\n${stdout}${stderr}`);
  return stdout;
}
