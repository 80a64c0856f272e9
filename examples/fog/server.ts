import { fileURLToPath } from 'node:url';
import { createRelay, type Relay } from 'retick/server';
import { pageListener } from '../page-listener.js';
import { schema } from './game/gen/core.js';

/** The page and the relay on one port, and telemetry on another. */
export async function serveFog(
  host: string,
  port: number,
  referee = fileURLToPath(new URL('game/index.ts', import.meta.url)),
): Promise<Relay> {
  return createRelay({
    host,
    port,
    schema,
    referee,
    telemetry: true,
    hooks: {
      onVerifiedSignal(ctx, { name, data }) {
        if (name === 'Won') ctx.endMatch({ winner: data.slot });
      },
    },
    requestListener: await pageListener(new URL('.', import.meta.url)),
  });
}
