import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { rootDir } from '../../scripts/lib/project.js';

type Files = Readonly<Record<string, string | Uint8Array>>;

const created: string[] = [];
process.on('exit', () => {
  for (const folder of created) rmSync(folder, { recursive: true, force: true });
});

function createIn(parent: string, files: Files): string {
  mkdirSync(parent, { recursive: true });
  const folder = realpathSync(mkdtempSync(join(parent, 'retick-')));
  created.push(folder);
  writeFiles(folder, files);
  return folder;
}

/** A folder outside the project, holding `files`. It is removed when the process ends. */
export function tempDir(files: Files = {}): string {
  return createIn(tmpdir(), files);
}

/** The same inside the project, where code can import `retick` and the project's dependencies. */
export function tempDirInProject(files: Files = {}): string {
  return createIn(join(rootDir, 'build/tmp'), files);
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
