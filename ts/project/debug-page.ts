import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** A module made of `script` and what it imports, which may be the files of `ts/view/debug` by relative path. */
export async function buildDebugScript(script: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents: script, resolveDir: fileURLToPath(new URL('../view/debug', import.meta.url)) },
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

/** A whole page that runs such a script. */
export async function buildDebugPage(title: string, script: string): Promise<string> {
  // esbuild escapes "</script" in what it writes, so the bundle can stand inline.
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><title>${title}</title><body><script type="module">${await buildDebugScript(script)}</script>`;
}
