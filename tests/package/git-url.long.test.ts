import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test, type TestContext } from 'node:test';
import { cloneWorkingTree, unpackInto } from '../../scripts/lib/pack.js';
import { readManifest } from '../../ts/tools/cli/own-package.js';
import { projectFiles, type TemplateName, TEMPLATES } from '../../ts/tools/cli/scaffold/templates.js';
import { Service } from '../relay/support/processes.js';
import { freePort } from '../relay/support/sockets.js';
import { nodeOnlyEnvironment } from '../support/package.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { play } from './game/game.js';
import { installGame, PRINT_HASH, printedBy } from './install-game.js';

async function serveWorkingTree(t: TestContext): Promise<string> {
  const [repository, port] = [tempDir(), await freePort()];
  cloneWorkingTree(repository);
  const programs = (await outputOf(runProcess('git', ['--exec-path']))).trim();
  const args = ['--listen=127.0.0.1', `--port=${port}`, '--export-all', '--verbose', repository];
  await new Service(t, join(programs, 'git-daemon'), args).line('Ready to rumble');
  return `git://127.0.0.1:${port}${repository}`;
}

function digestsIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const digestOf = (path: string) => createHash('sha1').update(readFileSync(path)).digest('hex');
  return Object.fromEntries(paths.map((path) => [relative(folder, path), digestOf(path)]));
}

test('a git URL installs into an empty folder, with no C toolchain', async (t) => {
  const url = await serveWorkingTree(t);
  const folder = await installGame(url);

  await t.test('and runs a game', async () => {
    assert.equal(await printedBy(folder, PRINT_HASH), await play());
  });

  await t.test('as the very files of the tarball, from which each template is played', () => {
    const unpacked = tempDir();
    unpackInto(unpacked);
    assert.deepEqual(digestsIn(join(folder, 'node_modules/retick')), digestsIn(unpacked));
  });

  for (const template of Object.keys(TEMPLATES) as TemplateName[]) {
    await t.test(`and writes the ${template} template, which depends on that URL`, async () => {
      const options = { cwd: folder, env: nodeOnlyEnvironment() };
      const args = ['create', template, '--template', template];
      await outputOf(runProcess(join(folder, 'node_modules/.bin/retick'), args, options));
      assert.equal(readManifest(join(folder, template)).dependencies?.retick, url);
      for (const [path, content] of projectFiles(template, template, url))
        assert.ok(readFileSync(join(folder, template, path)).equals(Buffer.from(content)), path);
    });
  }
});
