import { parseArgs } from 'node:util';
import { serveFog } from './server.js';

try {
  const { values } = parseArgs({
    options: { host: { type: 'string', default: '127.0.0.1' }, port: { type: 'string', default: '5182' } },
  });
  const relay = await serveFog(values.host, Number(values.port));
  console.log(`Retick Fog: ${relay.url.replace(/^ws/, 'http')}`);
  console.log(`What the referee sees: ${relay.telemetryUrl}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : String(error));
  console.error('Usage: npm run fog -- [--port N] [--host ADDRESS]');
  process.exitCode = 1;
}
