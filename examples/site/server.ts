import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createRelay, type Relay, type RelayOptions } from 'retick/server';
import { DEMOS } from './demos.js';
import { pageListener } from './pages.js';

export interface Site {
  readonly port: number;
  /** By the demo's folder. */
  readonly relays: ReadonlyMap<string, Relay>;
  close(): Promise<void>;
}

/** The front page, the demos' pages and their relays, all on one port. */
export async function serveDemos(host: string, port: number, demos = DEMOS): Promise<Site> {
  const server = createServer(pageListener(demos));
  await once(server.listen(port, host), 'listening');
  const relays = new Map<string, Relay>();
  const close = async (): Promise<void> => {
    await Promise.all([...relays.values()].map((relay) => relay.close()));
    server.close().closeAllConnections();
  };
  // Each relay leaves other paths alone, so a socket for none of them would stay open.
  server.on('upgrade', ({ url = '' }, socket) => {
    if (![...relays.keys()].some((folder) => url.split('?')[0] === `/${folder}/`)) socket.destroy();
  });
  // Relays can share a TCP port, but each needs a UDP port of its own.
  const datagrams = await import('node-datachannel').then(
    () => ({ port: 0 }),
    () => false,
  );

  try {
    for (const { folder, relayOptions: changes } of demos) {
      const { relayOptions } = (await import(`../${folder}/server.js`)) as { relayOptions: RelayOptions };
      relays.set(
        folder,
        await createRelay({ server, path: `/${folder}/`, datagrams, ...relayOptions, ...changes }),
      );
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { port: (server.address() as AddressInfo).port, relays, close };
}
