import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { createRelay } from '../../relay-server/index.js';
import { schema } from './support/schema.js';
import { freePort } from './support/sockets.js';

/** Whether a health check is answered or turned away, as opposed to left waiting. */
async function isSettled(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1').resume();
  socket.write('GET /healthz HTTP/1.1\r\nHost: relay\r\nConnection: close\r\n\r\n');
  const signal = AbortSignal.timeout(30_000);
  await once(socket, 'close', { signal }).catch(() => socket.destroy());
  return !signal.aborted;
}

test('no request is left waiting that comes while a relay starts', async (t) => {
  const port = await freePort();
  const starting = createRelay({ schema, port });
  t.after(async () => (await starting).close());
  const checks: Promise<boolean>[] = [];
  while (!(await Promise.race([starting, setImmediate()]))) {
    const check = isSettled(port);
    checks.push(check);
    await Promise.race([starting, check]);
  }
  assert.ok(checks.length > 0);
  assert.ok((await Promise.all(checks)).every(Boolean));
});
