import { readFile } from 'node:fs/promises';
import { resolve as resolvePath } from 'node:path';
import { build, type BuildFailure, type Plugin } from 'esbuild';
import type { Resolver } from './esbuild-resolver.js';
import { addInjection, InjectionError } from './injection.js';

/** Lines and columns count from 1. */
export interface SourceMistake {
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const ENGINE = /^retick(\/|$)/;
const OWN_SCRIPT = /^(?!\0|.*[/\\]node_modules[/\\])[^?]*\.[cm]?[jt]sx?$/;

export const isOwnScript = (path: string): boolean => OWN_SCRIPT.test(path);

/**
 * Finds bad syntax, and imports of files and names that do not exist, in `files` and the game's scripts that they
 * import. A development server compiles one file at a time, and so takes a missing name for `undefined`.
 */
export async function checkImports(
  root: string,
  files: readonly string[],
  resolve: Resolver,
): Promise<SourceMistake[]> {
  try {
    await build({
      entryPoints: files.map((file, index) => ({ in: file, out: String(index) })),
      absWorkingDir: root,
      outdir: 'unwritten',
      write: false,
      bundle: true,
      format: 'esm',
      logLevel: 'silent',
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
      plugins: [ownScripts(resolve)],
    });
    return [];
  } catch (error) {
    return ((error as Partial<BuildFailure>).errors ?? []).flatMap(({ text, location, notes }) => {
      if (!location || !isOwnScript(resolvePath(root, location.file))) return [];
      const hint = notes.find((note) => note.text.startsWith('Did you mean'))?.text;
      const { file, line, column } = location;
      return {
        message: hint ? `${text}. ${hint}` : text,
        file: resolvePath(root, file),
        line,
        column: column + 1,
      };
    });
  }
}

function ownScripts(resolve: Resolver): Plugin {
  return {
    name: 'own-scripts',
    setup(builder) {
      builder.onResolve({ filter: /./ }, async ({ path, importer, kind }) => {
        if (kind === 'entry-point') return { path };
        // Whatever else goes wrong here is for the server to report, as it loads the file.
        const found = ENGINE.test(path) ? '' : await resolve(path, importer).catch(() => '');
        if (found === undefined && path.startsWith('.'))
          return { errors: [{ text: `There is no file "${path}"` }] };
        return found && isOwnScript(found) ? { path: resolvePath(found) } : { external: true };
      });
      builder.onLoad({ filter: /\.[cm]?tsx?$/ }, async ({ path }) => {
        const code = await readFile(path, 'utf8');
        try {
          // It makes imports of the types that a constructor names.
          return { contents: addInjection(code, path) ?? code, loader: 'default' };
        } catch (error) {
          if (!(error instanceof InjectionError)) throw error;
          return { contents: code, loader: 'default' };
        }
      });
    },
  };
}
