import { createRelay, type Relay } from 'retick/server';
import { pageListener } from '../page-listener.js';
import { game } from './game/index.js';

/** The page and the relay, on one port. */
export async function serveSwarm(host: string, port: number): Promise<Relay> {
  return createRelay({
    host,
    port,
    schema: game.schema,
    room: { maxPlayers: game.config.maxPlayers, fps: game.config.fps },
    requestListener: await pageListener(new URL('.', import.meta.url)),
  });
}
