import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createRelay, type RelayOptions } from 'retick/server';
import { pageListener } from '../page-listener.js';
import { config, schema } from './game/index.js';
import { QUICK_PLAY_MODE } from './game/rules.js';

export interface ArenaServer {
  readonly port: number;
  close(): Promise<void>;
}

/** The page and the relay, on one port. */
export async function serveArena(
  host: string,
  port: number,
  relayOptions: Partial<RelayOptions> = {},
): Promise<ArenaServer> {
  const server = createServer(await pageListener(new URL('.', import.meta.url)));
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
