import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'vite';
import { sourceAliases } from '../../scripts/lib/entries.js';
import { RAPIER_PACKAGE, RAPIER_VERSION } from '../../schema/physics/rapier.js';
import { loadModule } from '../../ts/project/load-game.js';
import retick from '../../ts/tools/vite/index.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { bundle, serveFolder } from '../support/site.js';
import { tempDir, tempDirInProject } from '../support/temp-dir.js';
import { writeYard } from './yard/write.js';

test('a page that Vite builds plays a glTF level as Node does, and goes on from its state', async (t) => {
  const root = tempDirInProject({
    'package.json': '{ "type": "module" }',
    'index.html': '<script type="module" src="/page.ts"></script>',
    'page.ts': `import { play } from './game.js'; import url from './yard.glb?url&no-inline'; Object.assign(globalThis, { play, url });`,
  });
  cpSync(join(import.meta.dirname, 'gen'), join(root, 'gen'), { recursive: true });
  cpSync(join(import.meta.dirname, 'yard/game.ts'), join(root, 'game.ts'));
  await writeYard(root, 'glb');
  const inNode = await (await loadModule(join(root, 'game.ts'))).play();
  assert.equal(inNode.height, '0.5');

  await build({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [retick()],
    resolve: { alias: [...sourceAliases] },
    build: { minify: false },
  });
  assert.ok(
    readdirSync(join(root, 'dist/assets')).some((name) => name.endsWith('.glb')),
    'the view gets the file',
  );
  const [site, browser] = [await serveFolder(join(root, 'dist')), await launchChromium()];
  t.after(() => Promise.all([site.close(), browser.close()]));
  const page = await browser.newPage();
  const errors = collectErrors(page);
  await page.goto(site.url);
  assert.deepEqual(await page.evaluate('play()'), inNode);
  assert.deepEqual(await page.evaluate(`play([${inNode.halfway}])`), inNode);
  assert.deepEqual(errors, []);
});

test('a missing Rapier, or another version, says what to install', async () => {
  const folder = tempDir({
    'missing.js': `throw new Error('Cannot find package');`,
    'other.js': `export const init = async () => {}, version = () => '0.19.3';`,
  });
  for (const [name, problem] of [
    ['missing', 'could not load Rapier'],
    ['other', '0.19.3 is installed'],
  ]) {
    const alias = { [RAPIER_PACKAGE]: join(folder, `${name}.js`) };
    const code = await bundle(join(import.meta.dirname, 'gen/core.ts'), { alias });
    const { createRunner } = await import(join(tempDir({ 'game.mjs': code }), 'game.mjs'));
    await assert.rejects(createRunner({ systems: [] }), {
      code: 'BadDependency',
      message: new RegExp(`${problem}. Run: npm install --save-exact ${RAPIER_PACKAGE}@${RAPIER_VERSION}$`),
    });
  }
});
