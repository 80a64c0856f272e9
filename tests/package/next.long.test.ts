import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { createRelay } from '../../relay-server/index.js';
import { packedTarball } from '../../scripts/lib/pack.js';
import { rootDir } from '../../scripts/lib/project.js';
import { readManifest } from '../../ts/tools/cli/own-package.js';
import { schema } from '../relay/support/schema.js';
import { freePort, until, WsPuppet } from '../relay/support/sockets.js';
import { nodeOnlyEnvironment } from '../support/package.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const RUNTIMES = ['nodejs', 'edge'];
const TICKET_SECRET = 's'.repeat(32);

const routeIn = (runtime: string): string => `import { signTicket } from 'retick/tickets';
  export const runtime = '${runtime}';
  export async function POST() {
    return new Response(await signTicket(process.env.TICKET_SECRET, { subject: '${runtime}', room: 'room' }));
  }`;

const { next, react, 'react-dom': reactDom } = readManifest(rootDir).devDependencies ?? {};
const dependencies = { next, react, 'react-dom': reactDom, retick: `file:${packedTarball()}` };
const cwd = tempDir({
  'package.json': JSON.stringify({ private: true, type: 'module', dependencies }),
  ...Object.fromEntries(RUNTIMES.map((runtime) => [`app/${runtime}/route.js`, routeIn(runtime)])),
});
const env = { ...nodeOnlyEnvironment(), NEXT_TELEMETRY_DISABLED: '1', TICKET_SECRET };
await outputOf(runProcess('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env }));

test('retick/tickets needs no module of Node, and no package but jose', async () => {
  const { metafile } = await build({
    absWorkingDir: cwd,
    stdin: { contents: "export * from 'retick/tickets';", resolveDir: cwd },
    platform: 'neutral',
    bundle: true,
    metafile: true,
    write: false,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^node_modules\/([^/]+)/.exec(path)?.[1] ?? [],
  );
  assert.deepEqual(new Set(packages), new Set(['jose', 'retick']));
});

test('Next builds routes that sign tickets, for Node and for the edge, and a relay takes their tickets', async (t) => {
  const bin = join(cwd, 'node_modules/next/dist/bin/next');
  await outputOf(runProcess(process.execPath, [bin, 'build'], { cwd, env }));

  const port = await freePort();
  const args = [bin, 'start', '--hostname', '127.0.0.1', '--port', `${port}`];
  const server = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env }, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const relay = await createRelay({ schema, ticketSecret: TICKET_SECRET });
  t.after(async () => {
    server.kill('SIGKILL');
    await Promise.all([exited, relay.close()]);
  });
  await until('Next answers', () => fetch(`http://127.0.0.1:${port}`).catch(() => false));
  for (const [slot, runtime] of RUNTIMES.entries()) {
    const ticket = await (await fetch(`http://127.0.0.1:${port}/${runtime}`, { method: 'POST' })).text();
    assert.equal((await WsPuppet.join(relay.url, { ticket })).slot, slot);
  }
});
