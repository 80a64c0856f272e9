// npm run generate: writes what git ignores, that is, the embedded modules and a gen/ beside each ecs.yaml.
import { dirname, join } from 'node:path';
import { generate, readSchemaFile } from '../ts/project/generate.js';
import { findFiles, rootDir } from './lib/project.js';
import { embedCommittedModules } from './lib/wasm.js';

embedCommittedModules();
for (const path of findFiles(['examples', 'templates', 'tests', 'bench'], /^ecs\.yaml$/)) {
  await generate(await readSchemaFile(join(rootDir, path)), join(rootDir, dirname(path), 'gen'));
}
