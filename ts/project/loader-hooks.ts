// Node module hooks that run a game's TypeScript as Vite would: with its tsconfig.json, and with injection.
import { build } from 'esbuild';
import type { BuildFailure } from 'esbuild';
import { readFile } from 'node:fs/promises';
import type { LoadHook, ResolveHook } from 'node:module';
import { dirname, resolve as resolvePath } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { retickPlugin } from './esbuild-plugin.js';
import { withResolver } from './esbuild-resolver.js';
import { markRules, withInlineMap } from './rules/mark-rules.js';

const TYPESCRIPT_URL = /^file:[^?#]*\.(ts|mts|tsx)([?#]|$)/;
const JAVASCRIPT_URL = /^file:[^?#]*\.m?js([?#]|$)/;
const JSON_URL = /^file:[^?#]*\.json([?#]|$)/;

const JAVASCRIPT = /\.m?js$/;
/** A class of `gen/core.ts`, which is JavaScript only once it has been compiled. */
const GENERATED_CODE = /\bschemaName"?\s*[=,]\s*['"]/;

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  try {
    return await nextResolve(specifier, context);
  } catch (error) {
    const { parentURL = '' } = context;
    const path = TYPESCRIPT_URL.test(parentURL)
      ? await withResolver((find) => find(specifier, fileURLToPath(parentURL)))
      : undefined;
    if (path === undefined) throw error;
    return { url: pathToFileURL(path).href, shortCircuit: true };
  }
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const isBareJson =
    JSON_URL.test(url) && (context.importAttributes as { type?: string } | undefined)?.type !== 'json';
  if (TYPESCRIPT_URL.test(url) || isBareJson)
    return { format: 'module', source: await compile(fileURLToPath(url)), shortCircuit: true };
  const loaded = await nextLoad(url, context);
  const { format, source } = loaded;
  if (format !== 'module' || !JAVASCRIPT_URL.test(url)) return loaded;
  const code = typeof source === 'string' ? source : new TextDecoder().decode(source);
  return { ...loaded, source: (await withMarksUnlessCompiled(code, fileURLToPath(url))) ?? source };
};

/** What a compiler wrote has other digests than the source that a page was built from, so it gets none. */
async function withMarksUnlessCompiled(code: string, path: string): Promise<string | undefined> {
  if (code.includes('//# sourceMappingURL=')) return undefined;
  const marked = await markRules(code, path);
  if (!marked) return undefined;
  for (const source of [path, ...marked.sources].filter((name) => JAVASCRIPT.test(name))) {
    if (GENERATED_CODE.test(await readFile(source, 'utf8'))) return undefined;
  }
  return withInlineMap(marked);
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
      plugins: [retickPlugin],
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
