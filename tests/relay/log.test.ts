import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { test, type TestContext } from 'node:test';
import { createRelay } from '../../relay-server/index.js';
import { jsonLogger } from '../../relay-server/support/logger.js';
import { TYPESCRIPT_FLAGS } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { CLI } from './support/processes.js';
import { schema, SCHEMA_YAML } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

const MIB = 2 ** 20;
const cwd = tempDir({
  'ecs.yaml': SCHEMA_YAML,
  // In TypeScript, so that the compiler's process shares the relay's standard error.
  'noisy.mts': "export default { hooks: { onTick(): void { throw new Error('x'.repeat(50_000)); } } };",
  'main.mts': `import { createRelay } from 'retick/server';
    import noisy from './noisy.mjs';
    await createRelay({ ...noisy, schema: ${JSON.stringify(schema)}, port: Number(process.argv.at(-1)) });`,
});
const COMMAND = [CLI, 'relay', '--config', 'noisy.mts', '--drain-seconds', '0', '--port'];

/** Starts a relay that logs 50 KB a tick, through a shell that runs `script`. */
async function startNoisy(t: TestContext, script: string, program: readonly string[]) {
  const port = await freePort();
  const node = [process.execPath, ...TYPESCRIPT_FLAGS, ...program, `${port}`];
  const child: ChildProcessWithoutNullStreams = spawn('sh', ['-c', script, 'sh', ...node], { cwd });
  const exited = once(child, 'exit');
  t.after(() => child.kill('SIGKILL'));
  await until('the relay answers', () => fetch(`http://127.0.0.1:${port}/healthz`).catch(() => false));
  const playsOn = async (): Promise<void> => {
    const player = await WsPuppet.join(`ws://127.0.0.1:${port}`);
    await until('60 ticks are sealed', () => player.tick >= 60 || player.closeCode);
    assert.equal(player.closeCode, undefined);
  };
  return { child, exited, playsOn };
}

for (const [name, program] of [
  ['retick relay', COMMAND],
  ['createRelay', ['main.mts']],
] as const) {
  test(`${name} plays on when the reader of its log has gone`, async (t) => {
    const { child, playsOn } = await startNoisy(t, 'exec "$@"', program);
    child.stdout.destroy();
    child.stderr.destroy();
    await playsOn();
  });

  test(`${name} plays on when its log file can grow no more`, async (t) => {
    const { playsOn } = await startNoisy(t, 'ulimit -f 200; exec "$@" > log 2>&1', program);
    await playsOn();
    assert.equal(statSync(join(cwd, 'log')).size, 200 * 512);
  });
}

test('retick relay plays on, and stops, while nothing reads its log', async (t) => {
  const { child, exited, playsOn } = await startNoisy(t, 'exec "$@" 2>&1', COMMAND);
  await playsOn();
  child.kill('SIGTERM');
  assert.deepEqual(await exited, [0, null]);
});

test('a slow reader costs at most 1 MiB, and is told how many lines it missed', () => {
  const lines: string[] = [];
  const waiting: (() => void)[] = [];
  const stream = new Writable({
    write(line: Buffer, _encoding, done) {
      lines.push(String(line));
      waiting.push(done);
    },
  });
  const log = jsonLogger('info', stream);
  for (let i = 0; i < 5000; i++) log('info', 'event', { text: 'x'.repeat(1000) });
  assert.ok(stream.writableLength > MIB / 2 && stream.writableLength < MIB + 2000);
  const read = (): void => {
    while (waiting.length > 0) waiting.shift()?.();
  };
  read();
  const kept = lines.length;
  log('info', 'last', {});
  read();
  const [notice, last] = lines.slice(kept).map((line) => JSON.parse(line) as Record<string, unknown>);
  assert.deepEqual([notice.event, notice.lines, last.event], ['log lines lost', 5000 - kept, 'last']);
});

test("a game's own log that throws or rejects stops nothing", async (t) => {
  const full = new Error('ENOSPC');
  const logs: (() => unknown)[] = [() => assert.fail(full), () => Promise.reject(full)];
  for (const log of logs) {
    const relay = await createRelay({ schema, log, hooks: { onTick: () => assert.fail('Oops') } });
    t.after(() => relay.close());
    const player = await WsPuppet.join(relay.url);
    assert.equal(player.closeCode, undefined);
    await player.playsOn();
  }
});
