import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { createRelay, type Relay, type RoomContext } from 'retick/server';
import type { Hello } from '../../ts/network/protocol/index.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { startRedis, startRelay } from './support/processes.js';
import { startProxy } from './support/proxy.js';
import { schema } from './support/schema.js';
import { freePort, until, WsPuppet } from './support/sockets.js';

const command = (port: number, ...words: string[]): Promise<string> =>
  outputOf(runProcess('redis-cli', ['-h', '127.0.0.1', '-p', `${port}`, ...words]));

/** Relays on one Redis, and what their hooks have heard. */
class Fleet {
  readonly rooms: RoomContext[] = [];
  readonly endedIds: string[] = [];

  constructor(
    private readonly t: TestContext,
    private readonly port: number,
  ) {}

  async start(): Promise<Relay> {
    const relay = await createRelay({
      schema,
      redis: `redis://127.0.0.1:${this.port}`,
      log: () => undefined,
      limits: { joinsPerAddressPerMinute: 1e6, roomsPerAddressPerMinute: 1e6 },
      hooks: {
        onRoomCreated: (ctx) => this.rooms.push(ctx),
        onMatchEnd: (ctx) => this.endedIds.push(ctx.matchId),
      },
    });
    this.t.after(() => relay.close());
    return relay;
  }

  async finishMatch(): Promise<void> {
    this.rooms[0].endMatch();
    await until('the match ends', () => this.endedIds.length > 0);
    this.rooms[0].close();
    await until(
      'Redis has let the room go',
      async () => !(await command(this.port, 'KEYS', '*room:*')).trim(),
    );
  }
}

/** Tries again while the relay is unavailable, as a client does. */
async function enter(url: string, hello: Partial<Hello> = {}): Promise<WsPuppet> {
  let puppet!: WsPuppet;
  await until('the relay is available', async () => {
    puppet = await WsPuppet.open(url);
    puppet.tick = hello.position?.sealedTick ?? 0;
    puppet.hello(hello);
    await until('the relay answers', () => puppet.last('Sync') ?? puppet.closeCode);
    return puppet.closeReason !== 'Unavailable';
  });
  return puppet;
}

async function enterStoredRoom(url: string): Promise<WsPuppet> {
  const player = await enter(url);
  await until('the room is stored', () => player.last('Bundle')?.proof?.storedTick);
  return player;
}

async function startPair(t: TestContext) {
  const [primaryPort, replicaPort] = [await freePort(), await freePort()];
  const primary = await startRedis(t, primaryPort, '--repl-diskless-sync-delay', '0');
  const replica = await startRedis(t, replicaPort, '--replicaof', '127.0.0.1', `${primaryPort}`);
  await replica.line('Finished with success');
  const proxy = await startProxy(t, primaryPort);
  const promote = async (): Promise<void> => {
    await until('the replica has caught up', async () => {
      const info = await command(primaryPort, 'INFO', 'replication');
      return /state=online,offset=[1-9]/.test(info);
    });
    await command(replicaPort, 'REPLICAOF', 'NO', 'ONE');
  };
  return { primary, primaryPort, replicaPort, proxy, promote };
}

async function assertStaysOver(fleet: Fleet, relay: Relay, player: WsPuppet): Promise<void> {
  const { matchId } = player.welcome;
  assert.equal((await enter(relay.url, player.resumption)).closeReason, 'RoomNotFound');
  assert.notEqual((await enter(relay.url)).welcome.matchId, matchId);
  await relay.close();
  assert.deepEqual(fleet.endedIds, [matchId]);
}

for (const owner of ['lives on', 'has gone too']) {
  test(`a finished match stays over when Redis restarts from a snapshot of it, and its relay ${owner}`, async (t) => {
    const [port, folder] = [await freePort(), tempDir()];
    const redis = await startRedis(t, port, '--dir', folder);
    const fleet = new Fleet(t, port);
    const relay = await fleet.start();
    const player = await enterStoredRoom(relay.url);
    await command(port, 'SAVE');
    await fleet.finishMatch();
    if (owner === 'has gone too') await relay.close();
    await redis.stop('SIGKILL');
    await startRedis(t, port, '--dir', folder);
    await assertStaysOver(fleet, owner === 'lives on' ? relay : await fleet.start(), player);
  });
}

test('a finished match stays over after a failover to a replica that missed its end', async (t) => {
  const { primary, replicaPort, proxy, promote } = await startPair(t);
  const fleet = new Fleet(t, proxy.port);
  const [owner, other] = [await fleet.start(), await fleet.start()];
  const player = await enterStoredRoom(owner.url);
  await promote();
  await fleet.finishMatch();
  await owner.close();
  proxy.target = replicaPort;
  await primary.stop('SIGKILL');
  await assertStaysOver(fleet, other, player);
});

test('a lone relay that restarts takes its room up again from a Redis that has stayed up', async (t) => {
  const port = await freePort();
  await startRedis(t, port);
  const fleet = new Fleet(t, port);
  const first = await fleet.start();
  const player = await enterStoredRoom(first.url);
  await first.close();
  const { welcome } = await enter((await fleet.start()).url, player.resumption);
  assert.deepEqual([welcome.matchId, welcome.epoch, fleet.endedIds], [player.welcome.matchId, 2, []]);
});

for (const fate of ['demoted', 'frozen']) {
  test(`rooms open and move again after a failover that leaves the old primary ${fate}`, async (t) => {
    const { primary, primaryPort, replicaPort, proxy, promote } = await startPair(t);
    const fleet = new Fleet(t, proxy.port);
    const [owner, other] = [await fleet.start(), await fleet.start()];
    const player = await enterStoredRoom(owner.url);
    await promote();
    if (fate === 'frozen') primary.freeze();
    else await command(primaryPort, 'REPLICAOF', '127.0.0.1', `${replicaPort}`);
    // The address follows late, so the first attempts to reconnect meet the old primary.
    await player.playsOn(fate === 'frozen' ? 180 : 60);
    proxy.target = replicaPort;

    const movedAtMs = performance.now();
    for (const { url } of [owner, other]) assert.equal((await enter(url, { room: url })).slot, 0);
    t.diagnostic(`Rooms opened ${Math.round(performance.now() - movedAtMs)} ms after the address moved`);
    await owner.drain();
    const { welcome } = await enter(other.url, player.resumption);
    assert.deepEqual([welcome.matchId, welcome.epoch], [player.welcome.matchId, 2]);
  });
}

test('a Redis user without the dangerous commands can run a relay', async (t) => {
  const port = await freePort();
  const user = ['--user', 'relay', 'on', '>secret', '~retick:*', '+@all', '-@dangerous'];
  await startRedis(t, port, ...user, '--user', 'default', 'off');
  const relay = await startRelay(t, ['--redis', `redis://relay:secret@127.0.0.1:${port}`]);
  await enterStoredRoom(relay.url);
  assert.deepEqual(
    relay.service.lines.filter((line) => !line.includes('"level":"info"')),
    [],
  );
});

test('a relay waits for a Redis that is still loading its snapshot', async (t) => {
  const port = await freePort();
  const slowly = ['--key-load-delay', '20000', '--loading-process-events-interval-bytes', '1024'];
  await startRedis(t, port, '--enable-debug-command', 'local', '--rdbcompression', 'no', ...slowly);
  await command(port, 'DEBUG', 'POPULATE', '100', 'filler', '2000');
  const reloaded = command(port, 'DEBUG', 'RELOAD');
  await until('Redis is loading', async () => (await command(port, 'INFO')).includes('\nloading:1'));
  assert.equal((await enter((await new Fleet(t, port).start()).url)).slot, 0);
  await reloaded;
});

test('rediss:// names a host to the server, and an address to nobody', async (t) => {
  const [port, cwd] = [await freePort(), tempDir()];
  await startRedis(t, port);
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem ' +
    '-subj /CN=redis -addext subjectAltName=DNS:localhost,IP:127.0.0.1';
  await outputOf(runProcess('openssl', request.split(' '), { cwd }));
  const names: string[] = [];
  const proxy = await startProxy(t, port, {
    key: readFileSync(join(cwd, 'key.pem')),
    cert: readFileSync(join(cwd, 'cert.pem')),
    SNICallback(name, proceed) {
      names.push(name);
      proceed(null);
    },
  });
  for (const host of ['127.0.0.1', 'localhost']) {
    const flags = ['--redis', `rediss://${host}:${proxy.port}`];
    const { url } = await startRelay(t, flags, { NODE_EXTRA_CA_CERTS: join(cwd, 'cert.pem') });
    assert.equal((await enter(url, { room: host })).slot, 0);
  }
  assert.deepEqual([...new Set(names)], ['localhost']);
  const untrusting = createRelay({ schema, redis: `rediss://localhost:${proxy.port}` });
  await assert.rejects(untrusting, /self.signed certificate/);
});
