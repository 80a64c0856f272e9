import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../project/user-error.js';
import { findProgram } from '../toolchain/programs.js';
import { chromium, firefox } from './browsers.js';
import type { Engine } from './engine.js';
import { javaScriptCore, node } from './shells.js';

export const ENGINES: readonly Engine[] = [node, chromium, firefox, javaScriptCore];

/** The path of the engine's program, if this machine has it. */
export function locate(engine: Engine): string | undefined {
  return process.env[engine.setting] ?? findProgram(...engine.programs);
}

/** The source of a module that reports the outcome of `call`, an expression that gives JSON or a promise of it. */
export function reporting(call: string): string {
  return `(async () => ${call})().then(
    (value) => report(JSON.stringify({ value })),
    (error) => report(JSON.stringify({ error: String(error) })),
  );`;
}

/** Runs a bundled script that was made with `reporting`, and gives its value. */
export async function runOnEngine(engine: Engine, script: string): Promise<unknown> {
  const program = locate(engine);
  if (!program)
    throw new UserError(`${engine.name} is not installed. Put it on the PATH, or set ${engine.setting}.`);
  const workDir = await mkdtemp(join(tmpdir(), 'retick-engine-'));
  try {
    const outcome = JSON.parse(await engine.run(program, script, workDir)) as {
      value?: unknown;
      error?: string;
    };
    if (outcome.error !== undefined) throw new Error(outcome.error);
    return outcome.value;
  } catch (cause) {
    throw new UserError(`${engine.name} failed: ${(cause as Error).message}`, { cause });
  } finally {
    // A browser's helper processes may still be writing to the profile.
    await rm(workDir, { recursive: true, force: true, maxRetries: 10 });
  }
}
