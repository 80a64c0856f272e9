import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { cIncludeFlags, nativeBuild } from '../../scripts/lib/native.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';
import { collectErrors } from '../support/chromium.js';
import { outputOf, runProcess, runTypeScript } from '../support/process.js';
import { bundle, serveFiles } from '../support/site.js';
import { emittedPath, scriptsOf } from './compile.js';
import type { Project } from './project.js';

/** Imports the scripts in order in one process, so that a relay which one starts can serve the next. */
export async function runInNode(project: Project): Promise<void> {
  const paths = scriptsOf(project)
    .filter(({ browser }) => !browser)
    .map((file) => emittedPath(project, file));
  const tests = paths.filter((path) => path.endsWith('.test.js'));
  const imports = paths
    .filter((path) => !tests.includes(path))
    .map((path) => `await import(${JSON.stringify(pathToFileURL(path).href)});`);
  const options = { cwd: project.folder };
  if (imports.length > 0) {
    await outputOf(
      runTypeScript(['--input-type=module', '--eval', `${imports.join('')}process.exit();`], options),
    );
  }
  if (tests.length > 0) await outputOf(runTypeScript(['--test', ...tests], options));
}

/** Runs each browser script in a page of its own, up to the second frame after it has loaded. */
export async function runInBrowser(project: Project, getBrowser: () => Promise<Browser>): Promise<void> {
  for (const file of scriptsOf(project).filter(({ browser }) => browser)) {
    const site = await serveFiles({
      '/index.html': '<!doctype html><div id="app"></div><div id="root"></div><canvas></canvas>',
      '/main.js': await bundle(emittedPath(project, file)),
    });
    const page = await (await getBrowser()).newPage();
    try {
      const errors = collectErrors(page);
      await page.goto(site.url);
      await page.evaluate(
        `import('/main.js').then(() => new Promise(requestAnimationFrame)).then(() => new Promise(requestAnimationFrame))`,
      );
      assert.deepEqual(errors, [], file.name);
    } finally {
      await page.close();
      await site.close();
    }
  }
}

/** Compiles the C files. One that has a `main` is linked with the others and the core, and run. */
export async function runC({ folder, files }: Project): Promise<void> {
  const sources = files.map(({ name }) => name).filter((name) => name.endsWith('.c'));
  if (sources.length === 0) return;
  const flags = [...cIncludeFlags, '-I.', '-Igen', '-ffp-contract=off', '-fwrapv', '-Wall', '-Werror'];
  await outputOf(runProcess('cc', [...flags, '-fsyntax-only', ...sources], { cwd: folder }));
  const programs = sources.filter((name) => /\bint main\(/.test(readFileSync(join(folder, name), 'utf8')));
  if (programs.length === 0) return;
  const build = nativeBuild('docs', {});
  buildTargets(build, ['retick']);
  const libraries = [
    ...sources.filter((name) => !programs.includes(name)),
    join(build.buildDir, 'libretick.a'),
    '-lm',
  ];
  for (const program of programs) {
    await outputOf(runProcess('cc', [...flags, program, ...libraries, '-o', 'program'], { cwd: folder }));
    await outputOf(runProcess(join(folder, 'program'), [], { cwd: folder }));
  }
}
