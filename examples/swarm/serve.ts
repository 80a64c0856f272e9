import { parseArgs } from 'node:util';
import { serveSwarm } from './server.js';

try {
  const { values } = parseArgs({
    options: { host: { type: 'string', default: '127.0.0.1' }, port: { type: 'string', default: '5181' } },
  });
  const relay = await serveSwarm(values.host, Number(values.port));
  console.log(`Retick Swarm: ${relay.url.replace(/^ws/, 'http')}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : String(error));
  console.error('Usage: npm run swarm -- [--port N] [--host ADDRESS]');
  process.exitCode = 1;
}
