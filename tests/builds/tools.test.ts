import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { join } from 'node:path';
import { after, test, type TestContext } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createRelay } from 'retick/server';
import { build, createServer, type InlineConfig } from 'vite';
import { schema as arenaSchema } from '../../examples/arena/game/index.js';
import { sourceAliases } from '../../scripts/lib/entries.js';
import { rootDir } from '../../scripts/lib/project.js';
import { loadModule } from '../../ts/project/load-game.js';
import retick from '../../ts/tools/vite/index.js';
import { launchChromium } from '../support/chromium.js';
import { outputOf, runTypeScript } from '../support/process.js';
import { serveFolder } from '../support/site.js';
import { writeFiles } from '../support/temp-dir.js';
import { edited, GAME, idInNode, writeProject, type Files } from './project.js';

const SHOW_ID = `
  import { rulesIdOf } from '../../../ts/simulation/runner/rules-id.js';
  import * as game from './game/index.js';
  const id = String(rulesIdOf({ ...game }));`;

const PAGE: Files = {
  ...GAME,
  'index.html': '<output></output><script type="module" src="/main.ts"></script>',
  'main.ts': `${SHOW_ID}
    new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }).onmessage = ({ data }) =>
      (document.querySelector('output').textContent = id + ' ' + data);`,
  'worker.ts': `${SHOW_ID} postMessage(id);`,
  'print.ts': `${SHOW_ID} console.log(id);`,
};

function configFor(root: string, buildOptions: InlineConfig['build'] = {}): InlineConfig {
  const alias = [...sourceAliases, { find: /^[@~]\//, replacement: join(root, 'game/') }];
  return {
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [retick()],
    resolve: { alias },
    optimizeDeps: { include: ['commonjs', 'installed'] },
    server: { host: '127.0.0.1', port: 0, fs: { strict: false } },
    build: buildOptions,
  };
}

function assetOf(root: string, suffix: string): string {
  const [name] = readdirSync(join(root, 'dist/assets')).filter((entry) => entry.endsWith(suffix));
  return readFileSync(join(root, 'dist/assets', name), 'utf8');
}

const browser = await launchChromium();
after(() => browser.close());

const expected = await idInNode(writeProject(GAME));

/** Gives a check that waits until the page and its worker both have an id. */
async function open(t: TestContext, url = ''): Promise<(id: string | undefined) => Promise<void>> {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url, { timeout: 0 });
  return (id) => {
    assert.match(id ?? '', /^[0-9a-f]{16}$/);
    return page.locator('output', { hasText: `${id} ${id}` }).waitFor({ timeout: 120_000 });
  };
}

test("retick/register gives the referee's id", async () => {
  const register = join(rootDir, 'ts/tools/register/index.ts');
  const output = await outputOf(
    runTypeScript(['--import', register, 'print.ts'], { cwd: writeProject(PAGE) }),
  );
  assert.match(output, new RegExp(`^${expected ?? 'an id'}\n$`));
});

for (const minify of [true, false]) {
  test(`a production build, ${minify ? '' : 'not '}minified, has the referee's id in the page and in a worker`, async (t) => {
    const root = writeProject(PAGE);
    await build(configFor(root, { minify }));
    const site = await serveFolder(join(root, 'dist'));
    const shows = await open(t, site.url);
    t.after(() => site.close());
    await shows(expected);
  });
}

test("the development server gives the referee's id, and a fresh one after an edit to any import", async (t) => {
  let files = PAGE;
  const root = writeProject(files);
  const server = await (await createServer(configFor(root))).listen();
  const shows = await open(t, server.resolvedUrls?.local[0]);
  t.after(() => server.close());
  await shows(expected);
  for (const [path, before, now] of [
    ['game/odd.ts', 'n - 1', 'n - 3'],
    ['game/factory.ts', '* 2', '* 3'],
    ['game/level.json', '2', '3'],
  ]) {
    files = edited(files, path, before, now);
    const id = await idInNode(writeProject(files));
    writeFiles(root, { [path]: files[path] });
    await shows(id);
  }
});

test('an alias that only Vite knows is followed', async (t) => {
  const root = writeProject(edited(PAGE, 'game/systems/move.ts', '@/rules', '~/rules'));
  await build(configFor(root));
  const site = await serveFolder(join(root, 'dist'));
  const shows = await open(t, site.url);
  t.after(() => site.close());
  await shows(expected);
});

test("a referee admits a page built from the arena's rules, and none built from others", async (t) => {
  const arena = join(rootDir, 'examples/arena/game/index.ts');
  const relay = await createRelay({ schema: arenaSchema, referee: pathToFileURL(arena), port: 0 });
  t.after(() => relay.close());
  const root = writeProject({
    'index.html': '<output></output><script type="module" src="/main.ts"></script>',
    'main.ts': `
      import { ECSRunner } from 'retick';
      import { RelayConnection, RelayInputProvider } from 'retick/client';
      import * as game from ${JSON.stringify(arena)};
      class Trails { name = 'trails'; harvest() {} }
      class Wind { update() {} }
      async function join(rules) {
        const connection = new RelayConnection({ serverUrl: '${relay.url}', room: 'r' });
        await ECSRunner.create({ ...rules, inputProvider: new RelayInputProvider(connection) }).catch(() => {});
        return connection.error?.reason ?? connection.state;
      }
      document.querySelector('output').textContent = [
        await join({ ...game, systems: [...game.systems, Wind] }),
        await join({ ...game, subsystems: [Trails] }),
      ];`,
  });
  await build(configFor(root));
  const site = await serveFolder(join(root, 'dist'));
  const page = await browser.newPage();
  t.after(() => page.close().then(() => site.close()));
  await page.goto(site.url, { timeout: 0 });
  assert.equal(await page.innerText('output:not(:empty)', { timeout: 120_000 }), 'RulesMismatch,connected');
});

test('a page that uses no rule of a module has none in its bundle', async () => {
  const root = writeProject({
    'index.html': '<script type="module" src="/main.ts"></script>',
    'main.ts': `import { config } from './game.js'; import { title } from './other.js'; console.log(config, title);`,
    'game.ts': `
      import { Move } from './other.js';
      export { begin as subsystems } from './other.js';
      export const config = 'PUBLIC', systems = [Move, class { n = 'SECRET'; }];
      export const game = { systems, setup() { return 'SECRET'; } };
      export function setup() { return 'SECRET'; }`,
    'other.ts': `export class Move { n = 'SECRET'; } export const title = 'PUBLIC', begin = [Move];`,
  });
  await build(configFor(root, { minify: false }));
  assert.match(assetOf(root, '.js'), /PUBLIC/);
  assert.doesNotMatch(assetOf(root, '.js'), /SECRET|retick(Mark|Rule)/);
});

test('source maps lead to the line and column of marked code', async () => {
  const source = `class A {}\nexport const systems = [A], setup = () => { throw new Error('here'); };`;
  const column = source.split('\n')[1].indexOf('new Error');
  const root = writeProject({
    'index.html': '<script type="module" src="/main.ts"></script>',
    'main.ts': `import * as game from './game.js'; console.log(game);`,
    'game.ts': source,
  });
  const { setup } = (await loadModule(join(root, 'game.ts'))) as { setup: () => void };
  assert.throws(setup, ({ stack = '' }: Error) =>
    stack.includes(`${join(root, 'game.ts')}:2:${column + 1})`),
  );

  await build(configFor(root, { minify: false, sourcemap: true }));
  const lines = assetOf(root, '.js').split('\n');
  const line = lines.findIndex((text) => text.includes('new Error("here")'));
  const map = new SourceMap(JSON.parse(assetOf(root, '.map')) as SourceMapPayload);
  const entry = map.findEntry(line, lines[line].indexOf('new Error'));
  assert.deepEqual(entry, { ...entry, originalLine: 1, originalColumn: column });
  assert.ok(map.payload.sourcesContent.includes(source));
});

test('a misspelt option of the plugin is refused with the nearest name', () => {
  assert.throws(() => retick({ shema: 'ecs.yaml' } as object), /no "shema"\. Did you mean "schema"\?/);
});
