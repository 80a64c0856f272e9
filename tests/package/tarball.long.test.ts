import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { entries, peerDependencies } from '../../scripts/lib/entries.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveFolder } from '../support/site.js';
import { writeFiles } from '../support/temp-dir.js';
import { play } from './game/game.js';
import { installGame, PRINT_HASH, printedBy } from './install-game.js';

const folder = await installGame();
const expectedHash = await play();

describe('in Node', () => {
  test('the tarball runs a game, with no C toolchain', async () => {
    assert.equal(await printedBy(folder, PRINT_HASH), expectedHash);
  });

  test('retick/register runs TypeScript with constructor injection', async () => {
    writeFiles(folder, {
      'injected.ts': `import { ECSSystem, PRNG } from 'retick';
        import { createRunner } from './gen/core';
        @ECSSystem() class Dice { constructor(prng: PRNG) { console.log(prng instanceof PRNG); } update() {} }
        await createRunner({ systems: [Dice] });`,
    });
    const code = "await import('retick/register'); await import('./injected.ts');";
    assert.equal(await printedBy(folder, code), 'true');
  });

  test('no optional peer is installed, and only the view helpers need one to load', async () => {
    assert.deepEqual(
      peerDependencies.filter((name) => existsSync(join(folder, 'node_modules', name))),
      [],
    );
    const specifiers = entries
      .filter(({ name }) => !['react', 'three'].includes(name))
      .map(({ specifier }) => specifier);
    const code = `for (const name of ${JSON.stringify(specifiers)}) await import(name); console.log('loaded');`;
    assert.equal(await printedBy(folder, code), 'loaded');
  });
});

describe('the WebAssembly loads with no configuration', async () => {
  const page = (script: string): string =>
    `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;
  const browserModules = './node_modules/retick/dist/browser';
  const imports = { retick: `${browserModules}/retick.js`, 'retick/math': `${browserModules}/math.js` };
  writeFiles(folder, {
    'main.js': "import { play } from './game.js'; play().then((hash) => (document.title = hash));",
    'worker.js': "import { play } from './game.js'; play().then(postMessage);",
    'start-worker.js':
      "new Worker('esbuild/worker.js', { type: 'module' }).onmessage = ({ data }) => (document.title = data);",
    'index.html': page('./main.js'),
    'esbuild.html': page('esbuild/main.js'),
    'webpack.html': page('webpack/main.js'),
    'worker.html': page('start-worker.js'),
    'plain.html': `<script type="importmap">${JSON.stringify({ imports })}</script>${page('main.js')}`,
  });
  const site = await serveFolder(folder);
  const browser = await launchChromium();
  after(() => Promise.all([browser.close(), site.close()]));

  async function assertPlays(url: string): Promise<void> {
    const tab = await browser.newPage();
    const errors = collectErrors(tab);
    await tab.goto(url);
    await tab
      .waitForFunction('document.title')
      .catch((error: Error) => assert.fail([error.message, ...errors].join('\n')));
    assert.equal(await tab.title(), expectedHash);
    await tab.close();
  }

  const bundleWithEsbuild = (entry: string): Promise<unknown> =>
    esbuild.build({ absWorkingDir: folder, entryPoints: [entry], bundle: true, outdir: 'esbuild' });

  test('in a plain module script', () => assertPlays(`${site.url}plain.html`));

  test('through esbuild', async () => {
    await bundleWithEsbuild('main.js');
    await assertPlays(`${site.url}esbuild.html`);
  });

  test('in a Web Worker', async () => {
    await bundleWithEsbuild('worker.js');
    await assertPlays(`${site.url}worker.html`);
  });

  test('through webpack', async () => {
    const config = {
      mode: 'production',
      context: folder,
      entry: './main.js',
      output: { path: join(folder, 'webpack') },
    } as const;
    const stats = await promisify<webpack.Configuration, webpack.Stats | undefined>(webpack)(config);
    assert.equal(stats?.hasErrors(), false, stats?.toString());
    await assertPlays(`${site.url}webpack.html`);
  });

  test("through Vite's build", async () => {
    await vite.build({ root: folder, base: './', logLevel: 'error' });
    await assertPlays(`${site.url}dist/`);
  });

  test("through Vite's development server", async (context) => {
    const server = await vite.createServer({
      root: folder,
      logLevel: 'silent',
      server: { host: '127.0.0.1', port: 0 },
    });
    context.after(() => server.close());
    await server.listen();
    await assertPlays(`http://127.0.0.1:${(server.httpServer?.address() as AddressInfo).port}/`);
  });
});

describe('a browser bundle', () => {
  const browserEntries = entries.filter(({ inBrowser }) => inBrowser).map(({ specifier }) => specifier);

  async function bundleOf(contents: string): Promise<{ code: string; files: string[] }> {
    const { outputFiles, metafile } = await esbuild.build({
      absWorkingDir: folder,
      stdin: { contents, resolveDir: folder },
      external: [...peerDependencies],
      format: 'esm',
      bundle: true,
      minify: true,
      metafile: true,
      write: false,
      logLevel: 'silent',
    });
    const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
    return {
      code: outputFiles[0].text,
      files: inputs.filter(([, input]) => input.bytesInOutput > 0).map(([path]) => path),
    };
  }

  test('of every browser entry holds no server or command-line code', async () => {
    const { files } = await bundleOf(
      browserEntries.map((name, i) => `export * as entry${i} from '${name}';`).join(''),
    );
    assert.ok(files.some((path) => path.includes('ts/network/client/')));
    // In a browser, `ws` resolves to a stub of a few lines.
    const serverCode =
      /relay-server|ts\/(project|tools)\/|node_modules\/(ws\/(?!browser\.js)|(jose|prom-client|yaml)\/)/;
    assert.deepEqual(
      files.filter((path) => serverCode.test(path)),
      [],
    );
  });

  test('gains nothing from entries that are imported and not used', async () => {
    const used = "export { ECSRunner } from 'retick';";
    const unused = browserEntries.map((name, i) => `import * as entry${i} from '${name}';`).join('');
    assert.deepEqual((await bundleOf(used + unused)).files, (await bundleOf(used)).files);
  });

  test('of a game holds no entry that the game does not import', async () => {
    const { files } = await bundleOf("export * from './game.js';");
    assert.deepEqual(
      files.filter((path) =>
        /ts\/(network\/(client|replication)|simulation\/scene|view)\/|physics2d/.test(path),
      ),
      [],
    );
  });

  test('of retick/math holds its own module alone, in at most 15 KB gzipped', async () => {
    const { code, files } = await bundleOf("export * from 'retick/math';");
    assert.deepEqual(files.filter((path) => /wasm\/|ts\/(?!simulation\/math)/.test(path)).sort(), [
      'node_modules/retick/dist/wasm/abi.generated.js',
      'node_modules/retick/dist/wasm/math.embedded.js',
    ]);
    const { length } = gzipSync(code, { level: 9 });
    assert.ok(length <= 15_000, `it is ${length} bytes`);
  });
});
