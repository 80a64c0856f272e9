import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { packedTarball } from '../../scripts/lib/pack.js';
import { main } from '../../ts/tools/cli/main.js';
import { until, WsPuppet } from '../relay/support/sockets.js';
import { nodeOnlyEnvironment } from '../support/package.js';
import { outputOf } from '../support/process.js';
import { tempDir, writeFiles } from '../support/temp-dir.js';
import { Project } from './project.js';

const project = new Project(join(tempDir(), 'game'));
assert.equal(await main(['create', project.folder, '--retick', `file:${packedTarball()}`]), 0);
await outputOf(project.npm('install', '--omit=dev', '--prefer-offline', '--no-audit', '--no-fund'));
writeFiles(project.folder, { 'dist/index.html': '<!doctype html>' });

/** Runs npm in a process group of its own, and seats a player in its relay. */
async function startMatch(t: TestContext, ...args: string[]) {
  const env = { ...process.env, ...nodeOnlyEnvironment(), PORT: '0', RETICK_DRAIN_SECONDS: '120' };
  const npm = spawn('npm', args, { cwd: project.folder, env, detached: true });
  let [output, allEnded] = ['', false];
  for (const stream of [npm.stdout, npm.stderr]) stream.on('data', (text) => (output += String(text)));
  // The pipes close when the last process that holds them has ended.
  const ended = once(npm, 'close').finally(() => (allEnded = true));
  t.after(() => allEnded || process.kill(-npm.pid!, 'SIGKILL'));
  await until('the relay listens', () => output.includes('"listening"') || allEnded);
  const line = /^.*"listening".*$/m.exec(output)?.[0] ?? assert.fail(output);
  const { url, schema } = JSON.parse(line) as { url: string; schema: string };
  const build = { schemaHash: schema, gameVersion: '1', maxEntities: 100, shards: [100] };
  const player = await WsPuppet.join(url, { build });

  const drains = async (): Promise<void> => {
    await until('the relay drains', () => output.includes('"draining"'));
    await player.playsOn(60);
    assert.equal((await WsPuppet.join(url, { build, room: 'new' })).closeReason, 'Unavailable');
  };
  const finish = async (): Promise<unknown> => {
    player.send({ type: 'Leave' });
    const [status] = (await ended) as unknown[];
    assert.match(output, /"stopped"/);
    return status;
  };
  return { npm, drains, finish };
}

for (const [target, sign] of [
  ['npm start', 1],
  ["npm start's whole process group", -1],
] as const) {
  test(`SIGTERM to ${target} drains the relay, and npm waits for it`, async (t) => {
    const { npm, drains, finish } = await startMatch(t, 'start');
    process.kill(sign * npm.pid!, 'SIGTERM');
    await drains();
    assert.deepEqual([npm.exitCode, npm.signalCode], [null, null]);
    assert.equal(await finish(), 0);
  });
}

test('a relay whose npm ends without passing the signal on drains, and leaves no orphan', async (t) => {
  await outputOf(project.npm('pkg', 'set', 'scripts.plain=retick relay --config src/server.ts'));
  for (const args of ['run plain', 'exec --no -- retick relay --config src/server.ts']) {
    const { npm, drains, finish } = await startMatch(t, ...args.split(' '));
    npm.kill('SIGTERM');
    await drains();
    await finish();
  }
});
