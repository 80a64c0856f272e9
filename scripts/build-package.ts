// Builds dist/, with no C toolchain. npm runs this before it packs, and when it installs from git.
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { run } from '../ts/tools/cli/toolchain/programs.js';
import { entries, peerDependencies } from './lib/entries.js';
import { rootDir, runScript } from './lib/project.js';
import { embedCommittedModules } from './lib/wasm.js';

/** For a page with no bundler, which cannot find our dependencies by name. The entries share their code. */
async function buildBrowserModules(): Promise<void> {
  const built = entries.filter(({ inBrowser, module }) => inBrowser && existsSync(join(rootDir, module)));
  await build({
    absWorkingDir: rootDir,
    entryPoints: built.map(({ name, module }) => ({ in: module, out: name })),
    outdir: 'dist/browser',
    chunkNames: 'shared/[hash]',
    // A chunk's name then does not depend on where node_modules really lies.
    preserveSymlinks: true,
    external: [...peerDependencies],
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    // Names are kept, since errors and desync reports show them.
    minifyWhitespace: true,
    minifySyntax: true,
  });
}

await runScript(async () => {
  embedCommittedModules();
  rmSync(join(rootDir, 'dist'), { recursive: true, force: true });
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.build.json'], {
    cwd: rootDir,
  });
  chmodSync(join(rootDir, 'dist/ts/tools/cli/bin.js'), 0o755);
  await buildBrowserModules();
});
