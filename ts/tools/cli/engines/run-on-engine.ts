import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quote } from '../../../../schema/problems.js';
import { suggest } from '../../../../schema/suggest.js';
import { UserError } from '../../../project/user-error.js';
import { UsageError } from '../command.js';
import { findProgram } from '../toolchain/programs.js';
import { chromium, firefox } from './browsers.js';
import type { Engine } from './engine.js';
import { javaScriptCore, node } from './shells.js';

export const ENGINES: readonly Engine[] = [node, chromium, firefox, javaScriptCore];

/** The path of the engine's program, if this machine has it. */
export function locate(engine: Engine): string | undefined {
  return process.env[engine.setting] ?? findProgram(...engine.programs);
}

/** The engines in a list such as `node,firefox`. For `all`, those that are installed. */
export function chooseEngines(list: string): Engine[] {
  if (list === 'all') return ENGINES.filter(locate);
  return [...new Set(list.split(','))].map((name) => {
    const engine = ENGINES.find((known) => known.name === name);
    if (engine) return engine;
    const names = ENGINES.map((known) => known.name);
    throw new UsageError(`Unknown engine ${quote(name)}. ${suggest(name, names)}`);
  });
}

/** Runs a script from `bundleScript`, and gives its value. */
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
