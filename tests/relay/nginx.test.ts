import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { test } from 'node:test';
import { createRelay } from '../../relay-server/index.js';
import { rootDir } from '../../scripts/lib/project.js';
import { findProgram } from '../../ts/cli/toolchain/programs.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir, writeFiles } from '../support/temp-dir.js';
import { Service } from './support/processes.js';
import { schema } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

function configFromDocs(folder: string, port: number, relayPort: number): string {
  const page = readFileSync(join(rootDir, 'docs/deployment.md'), 'utf8');
  const server = (/```nginx\n(.*?)```/s.exec(page)?.[1] ?? assert.fail('The page has no nginx block'))
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/relay', folder)
    .replaceAll(':7700', `:${relayPort}`);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  return `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${scratch.join('')} ${server} }`;
}

test("plays over TLS through the docs' nginx configuration, which hides the metrics and tells the true address", async (t) => {
  const addresses: string[] = [];
  const relay = await createRelay({
    schema,
    metrics: true,
    trustedProxies: ['127.0.0.1'],
    origins: ['https://game.example'],
    hooks: { onJoinRequest: (_ctx, { address }) => addresses.push(address) > 0 },
  });
  t.after(() => relay.close());
  const [cwd, port] = [tempDir(), await freePort()];
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  const subject = '-subj /CN=relay -addext subjectAltName=IP:127.0.0.1';
  await outputOf(runProcess('openssl', `${request} ${subject}`.split(' '), { cwd }));
  writeFiles(cwd, { 'nginx.conf': configFromDocs(cwd, port, relay.port) });
  new Service(t, findProgram('nginx') ?? '/usr/sbin/nginx', ['-e', 'stderr', '-c', join(cwd, 'nginx.conf')]);

  const ca = readFileSync(join(cwd, 'cert.pem'));
  const statusOf = (path: string): Promise<number | undefined> =>
    new Promise((resolve) => {
      const url = `https://127.0.0.1:${port}${path}`;
      get(url, { ca }, (response) => resolve(response.resume().statusCode)).on('error', () =>
        resolve(undefined),
      );
    });
  await until('nginx answers', () => statusOf('/healthz'));
  assert.deepEqual([await statusOf('/healthz'), await statusOf('/metrics')], [200, 404]);

  const url = `wss://127.0.0.1:${port}`;
  const options = { ca, origin: 'https://game.example', headers: { 'x-forwarded-for': '192.0.2.66' } };
  await (await WsPuppet.join(url, {}, options)).playsOn(30);
  assert.deepEqual(addresses, ['127.0.0.1']);
  await assert.rejects(WsPuppet.open(url, { ca, origin: 'https://other.example' }), /403/);
});
