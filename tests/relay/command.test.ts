import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { signTicket } from '../../relay-server/index.js';
import { Replay } from '../../ts/network/replay/replay.js';
import { runTypeScript } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { CLI, startRelay } from './support/processes.js';
import { SCHEMA_YAML, Type } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

test('takes flags over the environment over the config module, logs no secret, and drains on SIGTERM', async (t) => {
  const config = `export default {
    room: { fps: 10, maxPlayers: 5, hashIntervalTicks: 7 },
    hooks: { onPlayerJoin(ctx) { ctx.emitServerEvent('Round', { round: 4 }); setInterval(() => {}, 1000); } },
  };`;
  const secret = 'correct horse battery staple 1234';
  const { service, url, httpUrl } = await startRelay(t, ['--fps', '30', '--log-level', 'debug'], {
    RETICK_CONFIG: join(tempDir({ 'relay.mjs': config }), 'relay.mjs'),
    RETICK_FPS: '20',
    RETICK_MAX_PLAYERS: '3',
    RETICK_TICKET_SECRET: secret,
  });
  const room = 'secret-room';
  const ticket = await signTicket(secret, { subject: 'ada', room });
  assert.equal((await WsPuppet.join(url, { ticket })).closeReason, 'Unauthorized');
  const player = await WsPuppet.join(url, { room, ticket });
  const { fps, maxPlayers, hashIntervalTicks, resumeToken } = player.welcome;
  assert.deepEqual([fps, maxPlayers, hashIntervalTicks], [30, 3, 7]);
  await until('the hook has spoken', () => player.entriesOf(Type.Round).length === 1);
  player.send({ type: 'Failure', tick: 1, system: 'S', message: 'a\n{"event":"forged"}' });
  assert.match(await (await fetch(`${httpUrl}/metrics`)).text(), /^retick_rooms 1$/m);
  assert.equal((await fetch(`${httpUrl}/dev/rooms`)).status, 404);

  const exited = service.stop('SIGTERM');
  await service.line('"draining"');
  await player.playsOn();
  player.send({ type: 'Leave' });
  assert.equal(await exited, 0);
  const events = service.lines.map((line) => (JSON.parse(line) as { event: string }).event);
  assert.ok(events.includes('client failed') && !events.includes('forged') && events.at(-1) === 'stopped');
  for (const hidden of [secret, ticket, resumeToken, room]) assert.ok(!service.lines.join().includes(hidden));
});

test('a killed relay leaves a replay that plays up to its last whole record', async (t) => {
  const folder = tempDir();
  const { service, url } = await startRelay(t, ['--replays', folder]);
  const player = await WsPuppet.join(url);
  const read = (): Replay => Replay.parse(readFileSync(join(folder, `${player.welcome.matchId}.replay`)));
  await player.playsOn(70);
  await until('a second is on disk', () => read().lastTick >= 60);
  await service.stop('SIGKILL');
  assert.deepEqual([read().complete, read().inputsAt(1)?.length], [false, 2]);
});

test("explains a user's mistake with no stack trace and no password", async () => {
  const cwd = tempDir({ 'ecs.yaml': SCHEMA_YAML });
  const mistakes: [string[], RegExp][] = [
    [['--queues', 'duel'], /MODE:MIN-MAX/],
    [['--queues', 'duel:3-2'], /queues.duel.minPlayers/],
    [['--redis', `redis://:hunter2@127.0.0.1:${await freePort()}`], /Redis at 127.0.0.1:\d+ cannot be used/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stderr } = await runTypeScript([CLI, 'relay', '--port', '0', ...args], { cwd });
    assert.notEqual(status, 0);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at |hunter2/);
  }
});

test('a guard that was named and would be off stops the start', async () => {
  const cwd = tempDir({
    'ecs.yaml': SCHEMA_YAML,
    'secret.mjs': 'export default { ticketSecret: process.env.RETICK_TICKET_SECRET };',
    'origins.mjs': "export default { origins: process.env.NEVER_SET?.split(',') };",
  });
  const mistakes: [NodeJS.ProcessEnv, RegExp][] = [
    [{ RETICK_CONFIG: 'secret.mjs' }, /ticketSecret is undefined/],
    [{ RETICK_CONFIG: 'origins.mjs' }, /origins is undefined/],
    [{ RETICK_TICKET_SECRET: '' }, /RETICK_TICKET_SECRET is set, but empty/],
    [{ RETICK_ORIGINS: '' }, /RETICK_ORIGINS is set, but empty/],
    [{ RETICK_TICKET_SECRET_FILE: 'hunter2' }, /Did you mean RETICK_TICKET_SECRET\?/],
    [{ RETICK_SECRET: 'hunter2' }, /Did you mean RETICK_TICKET_SECRET\?/],
    [{ RETICK_ORIGIN: 'https://game.example' }, /Did you mean RETICK_ORIGINS\?/],
  ];
  // A relay that got as far as its rooms would fail too, with another message.
  const args = [CLI, 'relay', '--port', '0', '--queues', 'duel:3-2'];
  for (const [env, message] of mistakes) {
    const { status, stderr } = await runTypeScript(args, { cwd, env });
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at |hunter2/);
  }
});

test('serves its metrics to this machine, and to others only with --metrics', async (t) => {
  const headers = { 'x-forwarded-for': '192.0.2.9' };
  const relays = await Promise.all([startRelay(t, []), startRelay(t, ['--metrics'])]);
  const statuses = relays.map(async ({ httpUrl }) => (await fetch(`${httpUrl}/metrics`, { headers })).status);
  assert.deepEqual(await Promise.all(statuses), [403, 200]);
});
