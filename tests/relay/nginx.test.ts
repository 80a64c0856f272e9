import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import type { ClientOptions } from 'ws';
import { createRelay, type RelayOptions } from '../../relay-server/index.js';
import { rootDir } from '../../scripts/lib/project.js';
import { findProgram } from '../../ts/tools/cli/toolchain/programs.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir, writeFiles } from '../support/temp-dir.js';
import { Service } from './support/processes.js';
import { schema } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

const FORWARD_ADDRESS = 'proxy_set_header X-Forwarded-For $remote_addr;';
const FORGED = { 'x-forwarded-for': '192.0.2.66' };
/** For many silent puppets, which cost little at this rate. */
const CROWD = { room: { maxPlayers: 255, fps: 2 }, limits: { idleMs: 600_000 } };

const certificates = tempDir();
const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
const subject = '-subj /CN=relay -addext subjectAltName=IP:127.0.0.1,DNS:relay.example';
await outputOf(runProcess('openssl', `${request} ${subject}`.split(' '), { cwd: certificates }));
const ca = readFileSync(join(certificates, 'cert.pem'));

function configFromDocs(folder: string, port: number, relayPort: number): string {
  const page = readFileSync(join(rootDir, 'docs/deployment.md'), 'utf8');
  const server = (/```nginx\n(.*?)```/s.exec(page)?.[1] ?? assert.fail('The page has no nginx block'))
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/relay', certificates)
    .replaceAll(':7700', `:${relayPort}`);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  return `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${scratch.join('')} ${server} }`;
}

/** A relay behind the docs' configuration, with `forwarding` in place of its line for the client's address. */
async function behindNginx(t: TestContext, options: Partial<RelayOptions>, forwarding = FORWARD_ADDRESS) {
  const addresses: string[] = [];
  const warnings: string[] = [];
  const relay = await createRelay({
    schema,
    hooks: { onJoinRequest: (_ctx, { address }) => addresses.push(address) > 0 },
    log: (level, event, { message }) => level === 'warn' && warnings.push(`${event}: ${message}`),
    ...options,
  });
  t.after(() => relay.close());
  const [cwd, port] = [tempDir(), await freePort()];
  const config = configFromDocs(cwd, port, relay.port);
  assert.ok(config.includes(FORWARD_ADDRESS));
  writeFiles(cwd, { 'nginx.conf': config.replace(FORWARD_ADDRESS, forwarding) });
  new Service(t, findProgram('nginx') ?? '/usr/sbin/nginx', ['-e', 'stderr', '-c', join(cwd, 'nginx.conf')]);

  const statusOf = (path: string): Promise<number | undefined> =>
    new Promise((resolve) => {
      const url = `https://127.0.0.1:${port}${path}`;
      get(url, { ca }, (response) => resolve(response.resume().statusCode)).on('error', () =>
        resolve(undefined),
      );
    });
  await until('nginx answers', () => statusOf('/healthz'));
  const enter = (client: ClientOptions, room = 'room'): Promise<WsPuppet> =>
    WsPuppet.join(`wss://127.0.0.1:${port}`, { room }, { ca, ...client });
  return { relay, addresses, warnings, statusOf, enter };
}

test("plays over TLS through the docs' nginx configuration, which hides the metrics and tells the true address", async (t) => {
  const options = { metrics: true, devRoutes: true, origins: ['https://game.example'] };
  const { addresses, statusOf, enter } = await behindNginx(t, options);
  const statuses = await Promise.all(['/healthz', '/metrics', '/dev/rooms'].map(statusOf));
  assert.deepEqual(statuses, [200, 404, 403]);

  await (await enter({ origin: 'https://game.example', headers: FORGED })).playsOn(30);
  assert.deepEqual(addresses, ['127.0.0.1']);
  await assert.rejects(enter({ origin: 'https://other.example' }), /403/);
});

test("through the docs' configuration, only a page of the relay's own host may use the player's cookie", async (t) => {
  const { enter } = await behindNginx(t, { authenticate: ({ headers }) => headers?.cookie === 'user=ada' });
  const headers = { host: 'relay.example', cookie: 'user=ada' };
  const reasons: unknown[] = [];
  for (const origin of ['https://relay.example', 'http://relay.example', 'https://other.example'])
    reasons.push((await enter({ origin, headers })).closeReason);
  assert.deepEqual(reasons, [undefined, 'Unauthorized', 'Unauthorized']);
});

for (const [manner, forwarding] of [
  ['sets', FORWARD_ADDRESS],
  ['adds to', 'proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;'],
]) {
  test(`with no setting, the limits count each client of a proxy that ${manner} X-Forwarded-For`, async (t) => {
    const { relay, addresses, enter } = await behindNginx(t, CROWD, forwarding);
    const clients = Array.from({ length: 70 }, (_, i) => `127.0.0.${i + 1}`);
    for (const localAddress of clients) await enter({ localAddress, headers: FORGED });
    assert.deepEqual(addresses, clients);

    const direct = { localAddress: '127.0.1.1', headers: FORGED };
    await WsPuppet.join(relay.url, {}, direct);
    assert.equal(addresses.at(-1), direct.localAddress);
    const reasons: unknown[] = [];
    for (let i = 0; i < 64; i++)
      reasons.push((await enter({ ...direct, headers: { 'x-forwarded-for': `192.0.2.${i}` } })).closeReason);
    assert.deepEqual(reasons, [...Array<undefined>(63).fill(undefined), 'Busy']);
  });
}

test('a proxy that names no client does not cap the game at one address, and the log says what it lacks', async (t) => {
  const { warnings, enter } = await behindNginx(t, CROWD, '');
  for (let i = 0; i < 70; i++)
    assert.equal((await enter({ localAddress: `127.0.0.${i + 1}` }, `room ${i}`)).slot, 0);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /X-Forwarded-For/);
});
