import { join } from 'node:path';
import { ensureEmscripten } from '../../ts/cli/toolchain/emscripten.js';
import { linkGame } from '../../ts/cli/toolchain/game.js';
import { generateCompiled } from '../../ts/project/compiled-systems.js';
import { readSchemaFile } from '../../ts/project/generate.js';
import { depsDir, findFiles, rootDir } from './project.js';

/** What `retick build` does, for a folder of the project with an ecs.yaml and C systems. Gives the module. */
export async function buildGame(folder: string): Promise<Buffer> {
  const generatedDir = join(rootDir, folder, 'gen');
  const module = linkGame({
    sources: findFiles([folder], /\.c$/).map((path) => join(rootDir, path)),
    generatedDir,
    workDir: join(rootDir, 'build/game'),
    depsDir,
    emscripten: ensureEmscripten(depsDir),
  });
  await generateCompiled(await readSchemaFile(join(rootDir, folder, 'ecs.yaml')), module, generatedDir);
  return module;
}
