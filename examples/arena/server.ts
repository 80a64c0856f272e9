import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { createRelay, type RelayOptions } from 'retick/server';
import { config, schema } from './game/index.js';
import { QUICK_PLAY_MODE } from './game/rules.js';

export interface ArenaServer {
  readonly port: number;
  close(): Promise<void>;
}

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

async function buildPage(): Promise<Map<string, { type: string; body: Uint8Array }>> {
  const { outputFiles } = await build({
    entryPoints: [pathOf('main.ts')],
    format: 'esm',
    target: 'es2022',
    bundle: true,
    write: false,
  });
  return new Map([
    ['/', { type: 'text/html', body: readFileSync(pathOf('index.html')) }],
    ['/style.css', { type: 'text/css', body: readFileSync(pathOf('style.css')) }],
    ['/main.js', { type: 'text/javascript', body: outputFiles[0].contents }],
  ]);
}

/** The page and the relay, on one port. */
export async function serveArena(
  host: string,
  port: number,
  relayOptions: Partial<RelayOptions> = {},
): Promise<ArenaServer> {
  const files = await buildPage();
  const server = createServer((request, response) => {
    const file = files.get(request.url?.split('?')[0] ?? '');
    if (file) response.writeHead(200, { 'content-type': `${file.type}; charset=utf-8` }).end(file.body);
    else response.writeHead(404).end();
  });
  await once(server.listen(port, host), 'listening');

  const relay = await createRelay({
    server,
    schema,
    room: { maxPlayers: config.maxPlayers, fps: config.fps },
    // One player is enough, since bots make up the numbers.
    queues: { [QUICK_PLAY_MODE]: { minPlayers: 1, waitMs: 8000, lateJoin: true } },
    ...relayOptions,
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      await relay.close();
      server.close().closeAllConnections();
    },
  };
}
