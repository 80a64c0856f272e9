import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { syncTest } from 'retick/testing';
import { build, createServer, type InlineConfig } from 'vite';
import { sourceAliases } from '../../scripts/lib/entries.js';
import { rootDir } from '../../scripts/lib/project.js';
import { loadGame, loadModule } from '../../ts/project/load-game.js';
import { readMap } from '../../ts/project/maps/read-map.js';
import { rulesIdOf } from '../../ts/simulation/runner/rules-id.js';
import { bundleScript } from '../../ts/tools/cli/engines/bundle-script.js';
import retick from '../../ts/tools/vite/index.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { outputOf, runTypeScript } from '../support/process.js';
import { serveFolder } from '../support/site.js';
import { tempDirInProject, writeFiles } from '../support/temp-dir.js';
import { hashOf, type Files } from './files.js';
import { runTiled } from './tiled.js';

const YARD = join(import.meta.dirname, 'yard');
const expected = hashOf((await readMap(join(YARD, 'yard.tmx'))).map);

function copyYard(files: Files = {}): string {
  const root = tempDirInProject({ 'package.json': '{ "type": "module" }' });
  cpSync(YARD, root, { recursive: true });
  writeFiles(root, files);
  return root;
}

function edit(root: string, name: string, before: string, now: string): void {
  const text = readFileSync(join(root, name), 'utf8');
  assert.ok(text.includes(before));
  writeFiles(root, { [name]: text.replace(before, now) });
}

function configFor(root: string, relay?: string): InlineConfig {
  return {
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [retick({ relay })],
    resolve: { alias: [...sourceAliases] },
    // Unbundled, the engine's source is hundreds of requests for each reload.
    optimizeDeps: { include: ['retick', 'retick/client'] },
    server: { host: '127.0.0.1', port: 0, fs: { strict: false } },
    build: { minify: false },
  };
}

const browser = await launchChromium();
after(() => browser.close());

test('a game in JavaScript imports a map, with no other loader', async () => {
  const root = copyYard({ 'plain.js': `export { default as level } from './yard.tmx';` });
  assert.equal(hashOf((await loadModule(join(root, 'plain.js'))).level), expected);
});

test('a game with a map passes the sync test', async () => {
  const game = await loadGame(join(YARD, 'game.ts'));
  assert.equal(hashOf(game.data.level), expected);
  await syncTest({ game });
});

test("the command line's bundles hold the same map, and neither its art nor a parser", async () => {
  const root = copyYard({ 'entry.ts': `export { default } from './yard.tmx';` });
  const script = await bundleScript({ entry: join(root, 'entry.ts') }, 'keep(entry.default)');
  assert.ok(script.length < 6000 && !script.includes('tiles.svg'), script);
  const map = await new Promise((keep) => runInNewContext(script, { keep, report() {} }));
  assert.equal(hashOf(map), expected);
});

test('the id of rules that import a map follows its tilesets, and not its format or its images', async () => {
  const idAfter = async (change: (root: string) => unknown, name = 'yard.tmx'): Promise<unknown> => {
    const root = copyYard({
      'rules.ts': `import level from './${name}'; export const systems = [class { update() { return level.tiles; } }];`,
    });
    await change(root);
    return rulesIdOf((await loadModule(join(root, 'rules.ts'))) as never);
  };
  const id = await idAfter(() => {});
  assert.match(String(id), /^[0-9a-f]{16}$/);
  const asJson = (root: string): unknown =>
    runTiled('tiled', ['--export-map', 'json', join(root, 'yard.tmx'), join(root, 'yard.tmj')]);
  assert.equal(await idAfter(asJson, 'yard.tmj'), id);
  assert.equal(await idAfter((root) => edit(root, 'tiles.svg', '#ff0000', '#ffff00')), id);
  assert.notEqual(await idAfter((root) => edit(root, 'tiles.tsj', '"value": 5', '"value": 6')), id);
});

test('retick codegen writes a module for each map, and --check sees an edit to a tileset', async () => {
  const cwd = copyYard();
  const codegen = (...args: string[]): ReturnType<typeof runTypeScript> =>
    runTypeScript([join(rootDir, 'ts/tools/cli/bin.ts'), 'codegen', 'yard.tmx', ...args], { cwd });
  assert.match(await outputOf(codegen()), /^Wrote .*gen.maps.yard.ts \(schema/);
  assert.equal(hashOf((await loadModule(join(cwd, 'gen/maps/yard.ts'))).default), expected);
  edit(cwd, 'tiles.tsj', 'crate', 'barrel');
  assert.match((await codegen('--check')).stderr, /Out of date: gen.maps.yard.ts/);
});

test('a production build draws the tiles that the state has, as they change and roll back', async (t) => {
  const root = copyYard({ 'index.html': '<script type="module" src="/page.ts"></script>' });
  await build(configFor(root));
  assert.ok(readdirSync(join(root, 'dist/assets')).some((name) => /^tiles-.*\.svg$/.test(name)));
  const site = await serveFolder(join(root, 'dist'));
  t.after(() => site.close());
  const page = await browser.newPage();
  const errors = collectErrors(page);
  await page.goto(site.url);
  await page.waitForFunction('globalThis.topRow');
  assert.equal(await page.evaluate('globalThis.saved = runner.Simulation.exportState(); topRow()'), '-r-b');
  assert.equal(await page.evaluate('runner.step(1); topRow()'), '---b');
  assert.equal(await page.evaluate('runner.Simulation.loadState(saved); topRow()'), '-r-b');
  assert.deepEqual(errors, []);
});

test('in development, an edit to a map, a tileset or an image reaches the page and the referee', async (t) => {
  const root = copyYard({
    'relay.ts': `import { schema } from './game.js'; export default { schema, referee: new URL('./game.ts', import.meta.url) };`,
    'index.html': '<output></output><script type="module" src="/main.ts"></script>',
    'main.ts': `
      import { ECSRunner } from 'retick';
      import { RelayConnection, RelayInputProvider } from 'retick/client';
      import * as game from './game.js';
      import level, { art } from './yard.tmx';
      // A referee with another map would refuse this page.
      const connection = new RelayConnection({ serverUrl: '/relay', room: 'r' });
      await ECSRunner.create({ ...game, inputProvider: new RelayInputProvider(connection) });
      const image = await (await fetch(art.images[0])).text();
      document.querySelector('output').textContent = [level.layers[1].name, level.tiles[2].class, /#ff..00/.exec(image)];`,
  });
  edit(root, 'tiles.tsj', '"tiles.svg"', '"lost.svg"');
  const server = await (await createServer(configFor(root, 'relay.ts'))).listen();
  const page = await browser.newPage();
  t.after(() => page.close().then(() => server.close()));
  const shows = (hasText: string, place = 'output'): Promise<void> =>
    page.locator(place, { hasText }).first().waitFor({ timeout: 120_000 });

  await page.goto(server.resolvedUrls?.local[0] ?? '', { timeout: 0 });
  await shows('lost.svg', 'vite-error-overlay .message-body');
  edit(root, 'tiles.tsj', '"lost.svg"', '"tiles.svg"');
  await shows('Actors,crate,#ff0000');
  edit(root, 'tiles.tsj', 'crate', 'barrel');
  await shows('Actors,barrel,#ff0000');
  edit(root, 'yard.tmx', 'Actors', 'Cast');
  await shows('Cast,barrel,#ff0000');
  edit(root, 'tiles.svg', '#ff0000', '#ff8800');
  await shows('Cast,barrel,#ff8800');
});
