import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { depsDir, rootDir } from '../../scripts/lib/project.js';
import { fetchLibraries } from '../../ts/tools/cli/toolchain/libraries.js';
import { run } from '../../ts/tools/cli/toolchain/programs.js';
import { type Outcome, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

fetchLibraries(depsDir);

/** An archive laid out as upstream's are, with everything in one top folder. */
function archiveOf(folder: string, changedFile?: string): string {
  const work = tempDir();
  cpSync(join(depsDir, folder), join(work, 'top'), { recursive: true });
  if (changedFile) appendFileSync(join(work, 'top', changedFile), '\n');
  run('tar', ['-czf', 'source.tar.gz', 'top'], { cwd: work });
  return pathToFileURL(join(work, 'source.tar.gz')).href;
}

function configureWith(xxhashUrl: string, emptyDepsDir = tempDir()): Promise<Outcome> {
  return runProcess('cmake', [
    ...['-S', rootDir, '-B', tempDir(), `-DRETICK_DEPS_DIR=${emptyDepsDir}`],
    ...[`-DRETICK_FIXMATH_URL=${archiveOf('libfixmath')}`, `-DRETICK_XXHASH_URL=${xxhashUrl}`],
  ]);
}

test('CMake unpacks the archives of libraries that are missing', async () => {
  const emptyDepsDir = tempDir();
  const { status, stderr } = await configureWith(archiveOf('xxhash/include'), emptyDepsDir);
  assert.equal(status, 0, stderr);
  assert.ok(existsSync(join(emptyDepsDir, 'libfixmath/libfixmath/fix16.c')));
});

test('CMake refuses a library that differs from the pinned one', async () => {
  const { stderr } = await configureWith(archiveOf('xxhash/include', 'xxhash.h'));
  assert.match(stderr, /is\s+not\s+the\s+pinned\s+version/);
});

test('an archive that cannot be fetched gives the way to do it by hand', async () => {
  const { stderr } = await configureWith(pathToFileURL(join(tempDir(), 'absent.tar.gz')).href);
  assert.match(stderr, /Cannot download xxhash[^]*Unpack/);
});
