// npm run generate: writes what git ignores, that is, the embedded modules and a gen/ beside each ecs.yaml.
import { dirname, join } from 'node:path';
import { generate, readSchemaFile } from '../ts/project/generate.js';
import { UserError } from '../ts/project/user-error.js';
import { findFiles, rootDir } from './lib/project.js';
import { readCommittedModule, useModules } from './lib/wasm.js';

for (const path of findFiles(['examples', 'templates', 'tests', 'bench'], /^ecs\.yaml$/)) {
  await generate(await readSchemaFile(join(rootDir, path)), join(rootDir, dirname(path), 'gen'));
}
await useModules(readCommittedModule).catch((error: unknown) => {
  // After a change to the swarm's schema, everything else still runs.
  if (!(error instanceof UserError)) throw error;
  console.warn(`examples/swarm: ${error.message} The command is: npm run build:wasm`);
});
