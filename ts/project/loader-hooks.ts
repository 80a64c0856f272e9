// Node module hooks that run a game's TypeScript as Vite would: with its tsconfig.json, and with injection.
import { build } from 'esbuild';
import type { BuildFailure, Plugin } from 'esbuild';
import type { LoadHook, ResolveHook } from 'node:module';
import { dirname, resolve as resolvePath } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { injectionPlugin } from './esbuild-injection.js';

const TYPESCRIPT_URL = /^file:[^?#]*\.(ts|mts|tsx)([?#]|$)/;
const JSON_URL = /^file:[^?#]*\.json([?#]|$)/;

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  try {
    return await nextResolve(specifier, context);
  } catch (error) {
    const { parentURL = '' } = context;
    const path = TYPESCRIPT_URL.test(parentURL)
      ? await findSource(specifier, fileURLToPath(parentURL))
      : undefined;
    if (path === undefined) throw error;
    return { url: pathToFileURL(path).href, shortCircuit: true };
  }
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const isBareJson =
    JSON_URL.test(url) && (context.importAttributes as { type?: string } | undefined)?.type !== 'json';
  if (!TYPESCRIPT_URL.test(url) && !isBareJson) return nextLoad(url, context);
  return { format: 'module', source: await compile(fileURLToPath(url)), shortCircuit: true };
};

/** Finds what Node does not: `./a.js` for `a.ts`, no extension, a folder's index, tsconfig `paths`. */
async function findSource(specifier: string, importer: string): Promise<string | undefined> {
  let found: string | undefined;
  const finder: Plugin = {
    name: 'find-source',
    setup(builder) {
      builder.onStart(async () => {
        const result = await builder.resolve(specifier, {
          kind: 'import-statement',
          resolveDir: dirname(importer),
        });
        if (result.errors.length === 0) found = result.path;
      });
    },
  };
  await build({
    stdin: { contents: '' },
    platform: 'node',
    write: false,
    logLevel: 'silent',
    plugins: [finder],
  });
  return found;
}

async function compile(path: string): Promise<string> {
  try {
    const { outputFiles } = await build({
      entryPoints: [path],
      outdir: dirname(path),
      format: 'esm',
      target: `node${process.versions.node}`,
      sourcemap: 'inline',
      write: false,
      logLevel: 'silent',
      plugins: [injectionPlugin],
    });
    return outputFiles[0].text;
  } catch (cause) {
    const lines = (cause as Partial<BuildFailure>).errors?.map(({ text, location }) => {
      const file = location?.file ? resolvePath(location.file) : path;
      return location ? `${file}:${location.line}:${location.column + 1}: ${text}` : text;
    });
    throw lines ? new SyntaxError(lines.join('\n')) : cause;
  }
}
