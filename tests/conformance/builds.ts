// The ways in which a game's source becomes code that runs.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import ts from 'typescript';
import { build, createServer } from 'vite';
import type { InlineConfig } from 'vite';
import retick from 'retick/vite';
import { entries, sourceAliases } from '../../scripts/lib/entries.js';
import { rootDir } from '../../scripts/lib/project.js';
import { serveFolder } from '../support/site.js';
import { tempDirInProject } from '../support/temp-dir.js';
import type { run } from './orchard/main.js';

export interface Build {
  readonly run: typeof run;
  close(): Promise<void>;
}

const SOURCES = join(import.meta.dirname, 'orchard');

export async function buildWithTsc(): Promise<Build> {
  const outDir = tempDirInProject();
  const program = ts.createProgram([join(SOURCES, 'main.ts')], {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    strict: true,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    paths: Object.fromEntries(entries.map(({ specifier, source }) => [specifier, [source]])),
    types: [],
    rootDir,
    outDir,
  });
  for (const file of program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(SOURCES))) {
    assert.deepEqual(
      program.getSemanticDiagnostics(file).map(({ messageText }) => messageText),
      [],
    );
    program.emit(file);
  }
  const emitted = join(outDir, relative(rootDir, SOURCES));
  assert.match(readFileSync(join(emitted, 'systems.js'), 'utf8'), /design:paramtypes/);
  const main = (await import(pathToFileURL(join(emitted, 'main.js')).href)) as Pick<Build, 'run'>;
  return { run: main.run, close: () => Promise.resolve() };
}

export async function serveWithVite(browser: Browser): Promise<Build> {
  const server = await (await createServer(viteConfig())).listen();
  return openPage(browser, server.resolvedUrls?.local[0] ?? '', () => server.close());
}

export async function buildWithVite(browser: Browser): Promise<Build> {
  const config = viteConfig();
  await build(config);
  const site = await serveFolder(join(config.root, 'dist'));
  return openPage(browser, site.url, () => site.close());
}

/** A copy of the game without `gen/` or a decorator setting, so that the plugin must do all of its work. */
function viteConfig(): InlineConfig & { root: string } {
  const root = tempDirInProject({ 'tsconfig.json': '{}' });
  cpSync(SOURCES, root, { recursive: true, filter: (path) => basename(path) !== 'gen' });
  const alias = [...sourceAliases];
  return {
    root,
    configFile: false,
    cacheDir: join(root, '.vite'),
    logLevel: 'error',
    plugins: [retick()],
    resolve: { alias },
    server: { host: '127.0.0.1', port: 0, watch: null, fs: { strict: false } },
  };
}

async function openPage(browser: Browser, url: string, closeServer: () => Promise<void>): Promise<Build> {
  const page = await browser.newPage();
  await page.goto(url, { timeout: 0 });
  return {
    run: (...args) => page.evaluate((given) => (window as unknown as Build).run(...given), args),
    async close() {
      await page.close();
      await closeServer();
    },
  };
}
