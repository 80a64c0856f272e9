import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packedTarball } from '../../scripts/lib/pack.js';
import { findProgram } from '../../ts/tools/cli/toolchain/programs.js';
import { outputOf, runProcess } from './process.js';
import { tempDir } from './temp-dir.js';

/** The environment of a machine that has Node and git, and no C toolchain. */
export function nodeOnlyEnvironment(): NodeJS.ProcessEnv {
  const bin = tempDir();
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of ['npm', 'npx', 'git', 'sh', 'env', 'basename', 'sed', 'uname'])
    symlinkSync(findProgram(name) ?? name, join(bin, name));
  // npm hands its own settings to the scripts that it runs, this project's folder among them.
  const inherited = Object.keys(process.env).filter((name) =>
    /^npm_(?!config_)|^npm_config_local_prefix$/.test(name),
  );
  return { ...Object.fromEntries(inherited.map((name) => [name, undefined])), PATH: bin };
}

/** Installs the package into a new, empty project outside this one, with no C toolchain, and gives its folder. */
export async function installPackage(source: string = packedTarball()): Promise<string> {
  const folder = tempDir({ 'package.json': JSON.stringify({ name: 'game', private: true, type: 'module' }) });
  const args = ['install', source, '--prefer-offline', '--no-audit', '--no-fund'];
  await outputOf(runProcess('npm', args, { cwd: folder, env: nodeOnlyEnvironment() }));
  return folder;
}
