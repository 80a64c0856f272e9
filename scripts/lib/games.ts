import { join, relative, resolve } from 'node:path';
import { ensureEmscripten } from '../../ts/tools/cli/toolchain/emscripten.js';
import { linkGame } from '../../ts/tools/cli/toolchain/game.js';
import { generateCompiled } from '../../ts/project/compiled-systems.js';
import { readSchemaFile } from '../../ts/project/generate.js';
import { depsDir, findFiles, rootDir } from './project.js';

/**
 * What `retick build` does, for a folder in the project with an ecs.yaml and C systems. Gives the module.
 * Processes that run at once need a `cache` each.
 */
export async function buildGame(folder: string, cache = 'game'): Promise<Buffer> {
  const home = resolve(rootDir, folder);
  const generatedDir = join(home, 'gen');
  const module = linkGame({
    sources: findFiles([relative(rootDir, home)], /(?<!^main)\.c$/).map((path) => join(rootDir, path)),
    generatedDir,
    workDir: join(rootDir, 'build', cache),
    depsDir,
    emscripten: ensureEmscripten(depsDir),
  });
  await generateCompiled(await readSchemaFile(join(home, 'ecs.yaml')), module, generatedDir);
  return module;
}
