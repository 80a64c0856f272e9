// What `npm start` runs: the relay, and the built page on the same port.
import { existsSync } from 'node:fs';
import type { RelayOptions } from 'retick/server';
import sirv from 'sirv';
import relay from './relay.js';

if (!existsSync('dist/index.html')) throw new Error('There is no page to serve. Run "npm run build" first.');

export default {
  ...relay,
  port: Number(process.env.PORT ?? 7700),
  requestListener: sirv('dist', { etag: true, maxAge: 0 }),
  // 'local' serves /metrics to this machine, and true to anyone.
  metrics: false,
} satisfies RelayOptions;
