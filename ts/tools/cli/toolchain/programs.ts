import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import spawn from 'cross-spawn';
import { UserError } from '../../../project/user-error.js';

/** A tool that is missing or that failed. Its message says what to do, so it is shown without a stack. */
export class ToolchainError extends UserError {}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Keeps the output back unless the program fails. */
  quiet?: boolean;
}

/** The full path of the first of `names` that is a program, on the PATH unless the name is a full path. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  const suffixes = process.platform === 'win32' ? ['.exe', '.bat', '.cmd'] : [''];
  return names
    .flatMap((name) =>
      isAbsolute(name)
        ? [name]
        : folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))),
    )
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Runs a program to its end, a Windows batch file included. Gives its standard output if `quiet`. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): string {
  const result = spawn.sync(program, args, {
    cwd: options.cwd,
    env: options.env,
    stdio: options.quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit',
    encoding: 'utf8',
    maxBuffer: 256 * 1024 * 1024,
  });
  if (result.error) throw new ToolchainError(`Cannot run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    const output = options.quiet ? result.stdout + result.stderr : '';
    throw new ToolchainError(`${output}${program} failed (${result.signal ?? `exit code ${result.status}`})`);
  }
  return options.quiet ? result.stdout : '';
}

/** Progress goes to standard error, so that standard output can be parsed. */
export function reportProgress(message: string): void {
  console.error(`> ${message}`);
}
