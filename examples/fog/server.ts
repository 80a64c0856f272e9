import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { createRelay, type Relay } from 'retick/server';
import { schema } from './game/gen/core.js';

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** The page and the relay on one port, and telemetry on another. */
export async function serveFog(
  host: string,
  port: number,
  referee = pathOf('game/index.ts'),
): Promise<Relay> {
  const script = await build({
    entryPoints: [pathOf('main.ts')],
    format: 'esm',
    target: 'es2022',
    bundle: true,
    write: false,
  });
  const files = new Map([
    ['/', { type: 'text/html', body: readFileSync(pathOf('index.html'), 'utf8') }],
    ['/style.css', { type: 'text/css', body: readFileSync(pathOf('style.css'), 'utf8') }],
    ['/main.js', { type: 'text/javascript', body: script.outputFiles[0].text }],
  ]);
  return createRelay({
    host,
    port,
    schema,
    referee,
    room: { replicasOnly: true },
    telemetry: true,
    hooks: {
      onVerifiedSignal(ctx, { name, data }) {
        if (name === 'Won') ctx.endMatch({ winner: data.slot });
      },
    },
    requestListener(request, response) {
      const file = files.get(request.url?.split('?')[0] ?? '');
      if (file) response.writeHead(200, { 'content-type': `${file.type}; charset=utf-8` }).end(file.body);
      else response.writeHead(404).end();
    },
  });
}
