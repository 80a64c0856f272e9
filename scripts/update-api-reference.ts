// npm run api:update: rewrites docs/api, after a change to the public API or its comments.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REFERENCE_FOLDER, writeReference } from './lib/api-reference.js';
import { unpackInto } from './lib/pack.js';
import { rootDir, runScript } from './lib/project.js';

function emptied(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

await runScript(() => {
  const packageDir = emptied(join(rootDir, 'build/api'));
  unpackInto(packageDir);
  const pages = writeReference(packageDir);
  const folder = emptied(join(rootDir, REFERENCE_FOLDER));
  for (const [name, text] of pages) writeFileSync(join(folder, name), text);
});
