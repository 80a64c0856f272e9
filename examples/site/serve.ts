import { networkInterfaces } from 'node:os';
import { parseArgs } from 'node:util';
import { serveDemos, type Site } from './server.js';

const DEFAULT_PORT = 5180;
const USAGE = 'Usage: npm start -- [--port N] [--host ADDRESS]';

async function listen(host: string, port: string | undefined): Promise<Site> {
  if (port !== undefined) {
    if (!/^\d+$/.test(port) || Number(port) > 65535)
      throw new Error(`The port must be from 0 to 65535, not "${port}"`);
    return serveDemos(host, Number(port));
  }
  return serveDemos(host, DEFAULT_PORT).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    return serveDemos(host, 0);
  });
}

/** The names under which a browser can reach a listener on `host`. */
function addressesOf(host: string): string[] {
  if (host !== '0.0.0.0' && host !== '::') return [host.includes(':') ? `[${host}]` : host];
  const interfaces = Object.values(networkInterfaces()).flatMap((entries) => entries ?? []);
  return interfaces.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
}

try {
  const { values } = parseArgs({ options: { port: { type: 'string' }, host: { type: 'string' } } });
  const host = values.host || '127.0.0.1';
  const { port, relays } = await listen(host, values.port ?? (process.env.PORT || undefined));
  for (const address of addressesOf(host)) console.log(`Retick: http://${address}:${port}/`);
  for (const [folder, { telemetryUrl }] of relays)
    if (telemetryUrl) console.log(`What the referee of ${folder} sees: ${telemetryUrl}`);
  if (!values.host) console.log('To play from other devices on your network: npm start -- --host 0.0.0.0');
} catch (error) {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${USAGE}`);
  process.exitCode = 1;
}
