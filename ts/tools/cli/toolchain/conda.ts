import { rmSync } from 'node:fs';
import { findProgram, reportProgress, run } from './programs.js';

/** Installs conda-forge packages into the folder `prefix`. Gives false on a machine with no conda client. */
export function installFromCondaForge(prefix: string, packages: readonly string[]): boolean {
  const client = findProgram('micromamba', 'mamba', 'conda');
  if (!client) return false;
  reportProgress(`Installing ${packages.join(', ')} from conda-forge into ${prefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  try {
    run(client, ['create', '--yes', '--prefix', prefix, ...channel, ...packages], { quiet: true });
  } catch (error) {
    // Half an installation would pass for a whole one next time.
    rmSync(prefix, { recursive: true, force: true });
    throw error;
  }
  return true;
}
