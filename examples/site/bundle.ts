import { readFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import ts from 'typescript';

/** esbuild drops the constructor types that injection reads, so TypeScript compiles the files that need them. */
const decoratorMetadata: Plugin = {
  name: 'decorator-metadata',
  setup(builder) {
    const compilerOptions = {
      target: ts.ScriptTarget.ES2022,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    };
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!/^@ECSSystem\(/m.test(source)) return undefined;
      const { outputText } = ts.transpileModule(source, { compilerOptions });
      // In `let Guns = class Guns`, esbuild would rename the class to `Guns2`.
      return { contents: outputText.replace(/^(let (\w+) = class) \2\b/gm, '$1') };
    });
  },
};

/** A script or a style sheet, with all that it imports. Names are kept, since the F3 panel shows them. */
export async function bundle(path: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [path],
    format: 'esm',
    target: 'es2022',
    bundle: true,
    minifyWhitespace: true,
    write: false,
    plugins: [decoratorMetadata],
  });
  return outputFiles[0].contents;
}
