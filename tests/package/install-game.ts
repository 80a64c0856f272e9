import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmCommand } from '../../scripts/lib/project.js';
import { installPackage, nodeOnlyEnvironment } from '../support/package.js';
import { outputOf, runProcess } from '../support/process.js';

/** A new project with the package installed and the small game built in it, as game.js. Gives its folder. */
export async function installGame(source?: string): Promise<string> {
  const folder = await installPackage(source);
  for (const name of ['ecs.yaml', 'game.ts'])
    copyFileSync(join(import.meta.dirname, 'game', name), join(folder, name));
  const options = { cwd: folder, env: nodeOnlyEnvironment() };
  await outputOf(
    runProcess(join(folder, 'node_modules/.bin/retick'), ['codegen', 'ecs.yaml', '--out', 'gen'], options),
  );
  // With no skipLibCheck, so the shipped declarations must stand with nothing else installed.
  await outputOf(
    runProcess(
      npmCommand('tsc'),
      ['game.ts', '--strict', '--module', 'nodenext', '--target', 'es2022'],
      options,
    ),
  );
  return folder;
}

/** What a module prints when Node runs it in `folder`, with no C toolchain. */
export async function printedBy(folder: string, code: string): Promise<string> {
  const args = ['--input-type=module', '--eval', code];
  return (
    await outputOf(runProcess(process.execPath, args, { cwd: folder, env: nodeOnlyEnvironment() }))
  ).trim();
}

export const PRINT_HASH = "import { play } from './game.js'; console.log(await play());";
