import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { retickPlugin } from '../../../project/esbuild-plugin.js';
import { UserError } from '../../../project/user-error.js';

/**
 * One script, for any engine, that reports the value of `call`: an expression that gives JSON or a promise of
 * it. `modules` has the path of each module that the expression names; a relative one starts from this folder.
 */
export async function bundleScript(modules: Readonly<Record<string, string>>, call: string): Promise<string> {
  const imports = Object.entries(modules).map(
    ([name, path]) => `const ${name} = await import(${JSON.stringify(path)});`,
  );
  const contents = `(async () => { ${imports.join(' ')} return ${call}; })().then(
    (value) => report(JSON.stringify({ value })),
    (error) => report(JSON.stringify({ error: String(error) })),
  );`;
  try {
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: dirname(fileURLToPath(import.meta.url)) },
      plugins: [retickPlugin],
      bundle: true,
      format: 'esm',
      target: 'es2022',
      keepNames: true,
      write: false,
      logLevel: 'silent',
    });
    return outputFiles[0].text;
  } catch (cause) {
    throw new UserError(`Cannot bundle the game for other engines. ${(cause as Error).message}`, { cause });
  }
}
