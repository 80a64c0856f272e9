import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import ts from 'typescript';

const POLICY = { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" };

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
      return { contents: ts.transpileModule(source, { compilerOptions }).outputText };
    });
  },
};

/** Serves an example's `index.html`, its `main.ts` as one bundle, and its `style.css` if it has one. */
export async function pageListener(folder: URL): Promise<RequestListener> {
  const pathOf = (name: string): string => fileURLToPath(new URL(name, folder));
  const { outputFiles } = await build({
    entryPoints: [pathOf('main.ts')],
    format: 'esm',
    target: 'es2022',
    bundle: true,
    write: false,
    plugins: [decoratorMetadata],
  });
  const files = new Map([
    ['/', { type: 'text/html', body: readFileSync(pathOf('index.html'), 'utf8') }],
    ['/main.js', { type: 'text/javascript', body: outputFiles[0].text }],
  ]);
  if (existsSync(pathOf('style.css')))
    files.set('/style.css', { type: 'text/css', body: readFileSync(pathOf('style.css'), 'utf8') });

  return (request, response) => {
    const file = files.get(request.url?.split('?')[0] ?? '');
    if (file)
      response.writeHead(200, { 'content-type': `${file.type}; charset=utf-8`, ...POLICY }).end(file.body);
    else response.writeHead(404).end();
  };
}
