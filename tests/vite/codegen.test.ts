import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { build, createServer } from 'vite';
import type { InlineConfig } from 'vite';
import { retick } from '../../ts/tools/vite/index.js';
import type { RetickPluginOptions } from '../../ts/tools/vite/index.js';
import { launchChromium } from '../support/chromium.js';
import { tempDir } from '../support/temp-dir.js';

const schemaWith = (field: string): string => `components:\n  Place: { ${field} }\n`;

const PAGE = {
  'index.html': '<!doctype html><output></output><script type="module" src="/main.ts"></script>',
  'main.ts': `
    import { schema } from './gen/core.js';
    document.querySelector('output').textContent = schema.components[0].fields[0].name;`,
};

function configFor(root: string, options?: RetickPluginOptions): InlineConfig {
  return {
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [retick(options)],
    resolve: { alias: { retick: join(tempDir({ 'base.js': 'export class Component {}' }), 'base.js') } },
    server: { host: '127.0.0.1', port: 0, fs: { strict: false } },
  };
}

const browser = await launchChromium();
after(() => browser.close());

test('a page follows edits to the schema, and shows its mistakes in the overlay until they are fixed', async (t) => {
  const root = tempDir({ ...PAGE, 'ecs.yaml': schemaWith('x: flaot32') });
  const server = await (await createServer(configFor(root))).listen();
  t.after(() => server.close());
  const page = await browser.newPage();
  const save = (field: string): void => writeFileSync(join(root, 'ecs.yaml'), schemaWith(field));
  const overlay = page.locator('vite-error-overlay .message-body');
  const overlayShows = (hasText: string): Promise<void> => overlay.filter({ hasText }).waitFor();
  const pageShows = (hasText: string): Promise<void> => page.locator('output', { hasText }).waitFor();

  await page.goto(server.resolvedUrls?.local[0] ?? '');
  await overlayShows('ecs.yaml:2:15: Unknown type "flaot32". Did you mean "float32"?');
  assert.equal(existsSync(join(root, 'gen/core.ts')), false);

  save('first: float32');
  await pageShows('first');
  save('second: float32');
  await pageShows('second');
  const generated = readFileSync(join(root, 'gen/core.ts'), 'utf8');

  save('"<b>": int8');
  await overlayShows('"<b>" is not a valid name');
  await page.reload();
  await overlayShows('"<b>" is not a valid name');
  assert.equal(readFileSync(join(root, 'gen/core.ts'), 'utf8'), generated);

  save('second: float32');
  await overlay.waitFor({ state: 'detached' });
  await pageShows('second');
});

test('a production build generates first, from the paths in the options', async () => {
  const root = tempDir({ ...PAGE, 'data/world.yaml': schemaWith('chosen: int8') });
  await build(configFor(root, { schema: 'data/world.yaml', out: 'gen' }));
  assert.match(readFileSync(join(root, 'gen/core.ts'), 'utf8'), /chosen: Int8Array/);
});

test('a production build fails on a mistake, or if the named schema is missing', async () => {
  const root = tempDir({ ...PAGE, 'ecs.yaml': schemaWith('x: flaot32') });
  await assert.rejects(build(configFor(root)), /ecs\.yaml:2:15: Unknown type/);
  await assert.rejects(
    build(configFor(root, { schema: 'absent.yaml' })),
    /Cannot read the schema .*absent\.yaml/,
  );
});

test('"schema: false" generates nothing', async () => {
  const root = tempDir({ 'index.html': '<!doctype html>', 'ecs.yaml': schemaWith('x: int8') });
  await build(configFor(root, { schema: false }));
  assert.equal(existsSync(join(root, 'gen')), false);
});
