import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { rootDir } from '../../scripts/lib/project.js';

export interface Site {
  /** Ends in a slash. */
  url: string;
  close(): Promise<void>;
}

type Content = string | Uint8Array;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** An isolated page gets a finer performance.now(). */
const ISOLATION = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

async function serve(contentAt: (path: string) => Content | undefined): Promise<Site> {
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const content = contentAt(path);
    const type = CONTENT_TYPES[extname(path)] ?? 'application/octet-stream';
    if (content !== undefined) response.writeHead(200, { 'content-type': type, ...ISOLATION }).end(content);
    else response.writeHead(path === '/favicon.ico' ? 204 : 404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Serves files from memory on loopback, by paths such as '/index.html'. */
export function serveFiles(files: Readonly<Record<string, Content>>): Promise<Site> {
  return serve((path) => files[path]);
}

export function serveFolder(folder: string): Promise<Site> {
  return serve((path) => {
    const file = join(folder, path);
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
  });
}

/** Bundles a module for the browser, with the package's names standing for this checkout's sources. */
export async function bundle(entryPath: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entryPath],
    tsconfig: join(rootDir, 'tsconfig.json'),
    format: 'esm',
    target: 'es2022',
    keepNames: true,
    logLevel: 'silent',
    ...options,
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** Serves a page that has `body` and runs the module at `entryPath`, which it can also import as /main.js. */
export async function servePage(entryPath: string, body = ''): Promise<Site> {
  return serveFiles({
    '/index.html': `<!doctype html><body style="margin:0">${body}<script type="module" src="main.js"></script>`,
    '/main.js': await bundle(entryPath),
  });
}
