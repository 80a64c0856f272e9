import assert from 'node:assert/strict';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import {
  AbstractInputProvider,
  type Class,
  ECSRunner,
  type GameModule,
  type InputClass,
  Replay,
  StaticData,
  verifyReplay,
} from 'retick';
import { RelayConnection, type RelayConnectionOptions, RelayInputProvider } from 'retick/client';
import { createRelay, type Relay, type RelayOptions, type RoomContext } from 'retick/server';
import { createServer } from 'vite';
import { FolderStore } from '../../relay-server/saves/folder-store.js';
import { RedisStore } from '../../relay-server/saves/redis-store.js';
import { saveKeyOf, type SaveStore } from '../../relay-server/saves/save-store.js';
import {
  encodePreamble,
  encodeRecord,
  type FileRecord,
  readRecords,
} from '../../ts/network/replay/record-file.js';
import { REPLAY_FORMAT, ReplayRecord } from '../../ts/network/replay/replay-format.js';
import { retick } from '../../ts/tools/vite/index.js';
import { startRedis, startRelay } from '../relay/support/processes.js';
import { freePort, until, WsPuppet } from '../relay/support/sockets.js';
import { importGenerated } from '../support/generated.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const CODE = '../../a room/\u0000?';
const yamlOf = (fields: string): string =>
  `{ playerResources: { Army: { ${fields} } }, inputs: { Recruit: { count: uint8 } } }`;

interface Generated extends Pick<GameModule, 'schema'> {
  Army: Class<{ size: Uint32Array }>;
  Recruit: InputClass<{ count: number }>;
}

async function gameOf(fields: string): Promise<Generated & { game: GameModule }> {
  const generated = await importGenerated<Generated>(yamlOf(fields));
  const { schema, Army, Recruit } = generated;
  class RecruitSystem {
    static readonly inject = [AbstractInputProvider, Army];
    constructor(
      private readonly inputs: AbstractInputProvider,
      private readonly army: { size: Uint32Array },
    ) {}

    update(tick: number): void {
      for (const { meta, data } of this.inputs.collectTickRPCs(tick, Recruit))
        this.army.size[meta.playerSlot] += data.count;
    }
  }
  return { ...generated, game: { schema, systems: [RecruitSystem], config: { maxEntities: 16 } } };
}

const [first, grown, shrunk] = await Promise.all(
  ['size: uint32, morale: uint8', 'gold: uint16, size: uint32, morale: uint8', 'size: uint32'].map(gameOf),
);

interface Player {
  readonly connection: RelayConnection;
  readonly runner: ECSRunner;
  /** Resolves with its army's size, once that has grown by `count` on a verified tick. */
  recruit(count: number): Promise<number>;
  leave(): void;
}

async function play(
  t: TestContext,
  serverUrl: string,
  { game, Army, Recruit }: typeof first,
  options: Partial<RelayConnectionOptions> = {},
): Promise<Player> {
  const connection = new RelayConnection({ serverUrl, room: CODE, connectTimeoutMs: 60_000, ...options });
  const runner = await ECSRunner.create({ ...game, inputProvider: new RelayInputProvider(connection) });
  let lastMs = performance.now();
  const frames = setInterval(() => runner.update(-lastMs + (lastMs = performance.now())), 20);
  const leave = (): void => (clearInterval(frames), runner.dispose());
  t.after(leave);
  runner.start();
  const { Simulation } = runner;
  const recruit = async (count: number): Promise<number> => {
    const slot = connection.playerSlot;
    let size: number | undefined;
    let landed = false;
    await until('it is in the match', () => connection.state === 'connected');
    const { joinTick = 0 } = connection.session.welcome ?? {};
    const watching = Simulation.onVerified.subscribe((tick) => {
      landed ||=
        tick >= joinTick &&
        Simulation.inputsAt(tick).some((entry) => entry.slot === slot && entry.type === 0);
      if (landed) size = runner.get(Army).size[slot];
    });
    runner.addRPC(Recruit, { count });
    await until('its input is verified', () => size !== undefined);
    watching.unsubscribe();
    return size as number;
  };
  return { connection, runner, recruit, leave };
}

async function open(
  t: TestContext,
  { schema }: Generated,
  options: Partial<RelayOptions>,
): Promise<Relay & { events: string[]; rooms: RoomContext[] }> {
  const [events, rooms] = [[] as string[], [] as RoomContext[]];
  const relay = await createRelay({
    schema,
    datagrams: false,
    log: (_level, event) => events.push(event),
    authenticate: ({ ticket }) => (ticket ? { subject: ticket } : true),
    hooks: { onRoomCreated: (ctx) => rooms.push(ctx) },
    ...options,
    room: { persistent: true, checkpointIntervalTicks: 10, hashIntervalTicks: 5, ...options.room },
    limits: { emptyRoomMs: 0, ...options.limits },
  });
  t.after(() => relay.close());
  return Object.assign(relay, { events, rooms });
}

const fileIn = (directory: string): string => join(directory, `${saveKeyOf(CODE)}.save`);

test('a room comes back after it emptied, and after a restart with a grown schema, with each army', async (t) => {
  const [saveDirectory, replayDirectory] = [tempDir(), tempDir()];
  const relay = await open(t, first, { saveDirectory });
  const ada = await play(t, relay.url, first, { ticket: 'ada' });
  const ben = await play(t, relay.url, first, { ticket: 'ben' });
  await Promise.all([ada.recruit(10), ben.recruit(20)]);
  for (const player of [ada, ben]) player.leave();
  await until('the room closes', () => relay.events.includes('room closed'));

  const benAgain = await play(t, relay.url, first, { ticket: 'ben', create: false });
  assert.equal(await benAgain.recruit(1), 21);
  await relay.close();
  assert.deepEqual(readdirSync(saveDirectory), [`${saveKeyOf(CODE)}.save`]);

  const next = await open(t, grown, { saveDirectory, replayDirectory });
  const sizes = [];
  for (const ticket of ['cy', 'ben', 'ada'])
    sizes.push(await (await play(t, next.url, grown, { ticket })).recruit(1));
  assert.deepEqual(sizes, [1, 22, 11]);
  await next.close();
  const verdict = await verifyReplay(
    readFileSync(join(replayDirectory, readdirSync(replayDirectory)[0])),
    grown.game,
  );
  assert.deepEqual([verdict.ok, verdict.hashes > 0], [true, true]);
});

test('a save that cannot be loaded is kept and shuts the room, and an ended match starts afresh', async (t) => {
  const saveDirectory = tempDir();
  const relay = await open(t, first, { saveDirectory });
  const player = await play(t, relay.url, first);
  await player.recruit(5);
  await until('there is a checkpoint', () => Replay.parse(relay.rooms[0].save()).checkpoints.length > 0);
  await relay.close();
  const save = readFileSync(fileIn(saveDirectory));

  const cases: [Uint8Array, Partial<RelayOptions>, RegExp][] = [
    [save, {}, /Army.morale: the schema has no place/],
    [save, { limits: { saveBytes: 100 } }, /limits.saveBytes is 100/],
    [save.subarray(0, -13), {}, /cut short/],
    [save.map((byte, at) => (at === 99 ? ~byte : byte)), {}, /checksum is wrong/],
    [new Uint8Array(0), {}, /not a Retick replay/],
  ];
  for (const [bytes, options, message] of cases) {
    writeFileSync(fileIn(saveDirectory), bytes);
    const refusing = await open(t, shrunk, { saveDirectory, ...options });
    await assert.rejects(play(t, refusing.url, shrunk), { reason: 'Refused', message });
    await refusing.close();
    assert.deepEqual([...readFileSync(fileIn(saveDirectory))], [...bytes]);
  }

  writeFileSync(fileIn(saveDirectory), save);
  const willing = await open(t, shrunk, { saveDirectory, room: { dropped: ['Army.morale'] } });
  // This one runs no frame, as a game that cannot load the state does not.
  const connection = new RelayConnection({ serverUrl: willing.url, room: CODE });
  const idle = await ECSRunner.create({ ...shrunk.game, inputProvider: new RelayInputProvider(connection) });
  await until('the room runs', () => willing.rooms[0].tick > Replay.parse(save).lastTick + 5);
  idle.dispose();
  await until('the lease is released', () => readdirSync(saveDirectory).length === 1);
  assert.deepEqual(readFileSync(fileIn(saveDirectory)), save);

  assert.equal(await (await play(t, willing.url, shrunk)).recruit(1), 6);
  willing.rooms[1].endMatch();
  willing.rooms[1].close();
  assert.equal(await (await play(t, willing.url, shrunk)).recruit(1), 1);
});

test('a killed `retick relay` has saved at its interval', async (t) => {
  const folder = tempDir({
    'ecs.yaml': yamlOf('size: uint32, morale: uint8'),
    'relay.mjs': 'export default { room: { saveIntervalMs: 1000 } };',
  });
  const saveDirectory = join(folder, 'rooms');
  const files = ['--schema', join(folder, 'ecs.yaml'), '--config', join(folder, 'relay.mjs')];
  const { service, url } = await startRelay(t, [
    ...files,
    '--persistent',
    '--saves',
    saveDirectory,
    '--datagrams',
    'off',
  ]);
  const player = await play(t, url, first);
  await player.recruit(7);
  await until('the input is saved', () => {
    if (!readdirSync(saveDirectory).some((name) => name.endsWith('.save'))) return false;
    const replay = Replay.parse(readFileSync(fileIn(saveDirectory)));
    return replay.checkpoints.length > 0 || replay.inputsAfter(0).some(({ type }) => type === 0);
  });
  await service.stop('SIGKILL');
  player.leave();
  const next = await open(t, grown, { saveDirectory });
  assert.equal(await (await play(t, next.url, grown)).recruit(1), 8);
});

test('with Redis, a room moves with its save, and a relay of another schema waits for it', async (t) => {
  const port = await freePort();
  await startRedis(t, port);
  const redis = `redis://127.0.0.1:${port}`;
  const [a, other] = await Promise.all([open(t, first, { redis }), open(t, grown, { redis })]);
  const player = await play(t, a.url, first);
  await player.recruit(3);
  await assert.rejects(play(t, other.url, grown, { connectTimeoutMs: 1500 }), /open on another relay/);

  const b = await open(t, first, { redis });
  await a.drain();
  await until(
    'the room has moved',
    () => b.events.includes('resumed') && player.connection.state === 'connected',
  );
  assert.equal(await player.recruit(4), 7);
  player.leave();
  await until('the room closes', () => b.events.includes('room closed'));
  assert.equal(await (await play(t, other.url, grown)).recruit(1), 8);
  await Promise.all([b.close(), other.close()]);
});

async function checkLeases(store: SaveStore, expire: () => unknown): Promise<void> {
  const old = await store.lease('k');
  assert.deepEqual([await old?.read(9), await store.lease('k')], [undefined, undefined]);
  assert.ok(await old?.write(Uint8Array.of(1, 2)));
  await expire();
  const heir = await store.lease('k');
  assert.deepEqual([await old?.write(Uint8Array.of(9)), await old?.renew()], [false, false]);
  await old?.release();
  assert.equal(await store.lease('k'), undefined);
  assert.deepEqual([await heir?.read(2), await heir?.read(1)], [Buffer.of(1, 2), 2]);
  assert.deepEqual(await store.sizes(), [2]);
  await heir?.release();
  assert.deepEqual(
    [await store.has('k'), await store.has('j'), !!(await store.lease('k'))],
    [true, false, true],
  );
}

test('a relay that has lost its lease cannot write, in a folder or in Redis', async (t) => {
  const folder = tempDir();
  const leases = join(folder, 'k.lease');
  await checkLeases(new FolderStore(folder), () => utimesSync(join(leases, readdirSync(leases)[0]), 0, 0));

  const port = await freePort();
  await startRedis(t, port);
  const store = await RedisStore.connect(`redis://127.0.0.1:${port}`);
  t.after(() => store.close());
  const expire = ['-h', '127.0.0.1', '-p', `${port}`, 'HSET', 'retick:save:k:lease', 'untilMs', '0'];
  await checkLeases(store, () => outputOf(runProcess('redis-cli', expire)));
});

test("on Redis, a killed relay's persistent room is taken over with its data, and saved by its heir", async (t) => {
  const port = await freePort();
  await startRedis(t, port);
  const redis = `redis://127.0.0.1:${port}`;
  const folder = tempDir({
    'ecs.yaml': yamlOf('size: uint32, morale: uint8'),
    'relay.mjs':
      "export default { room: { persistent: true, playerData: ['level'], saveIntervalMs: 1000 } };",
  });
  const files = ['--schema', join(folder, 'ecs.yaml'), '--config', join(folder, 'relay.mjs')];
  const heir = await open(t, first, { redis });
  const { service, url } = await startRelay(t, [...files, '--redis', redis, '--datagrams', 'off']);
  const level = Uint16Array.from({ length: 50_000 }, (_, cell) => cell * cell);
  const player = await play(t, url, first, { serverUrl: [url, heir.url], roomData: { level } });
  await player.recruit(3);
  const store = await RedisStore.connect(redis);
  t.after(() => store.close());
  await until('the room is saved', () => store.has(saveKeyOf(CODE)));
  await service.stop('SIGKILL');

  await until(
    'the room has moved',
    () => heir.events.includes('resumed') && player.connection.state === 'connected',
  );
  assert.equal(await player.recruit(4), 7);
  const watcher = await play(t, heir.url, first, { spectator: true });
  assert.deepEqual(watcher.runner.get(StaticData).get('level'), level);
  for (const client of [watcher, player]) client.leave();
  await until('the room closes', () => heir.events.includes('room closed'));

  const back = await play(t, heir.url, first);
  assert.deepEqual([await back.recruit(1), back.runner.get(StaticData).get('level')], [8, level]);
  assert.ok(!heir.events.includes('room not saved'));
  await heir.close();
});

test("Vite's relay saves a room when an edit restarts it, and opens it again with the edited data", async (t) => {
  const saveDirectory = tempDir();
  const options = `export default {
    schema, datagrams: false, log() {}, room: { persistent: true }, saveDirectory: ${JSON.stringify(saveDirectory)} };`;
  const relayModule = `const schema = ${JSON.stringify(first.schema)};\n${options}`;
  const root = tempDir({ 'ecs.yaml': yamlOf('size: uint32, morale: uint8'), 'relay.js': relayModule });
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [retick({ relay: 'relay.js' })],
    server: { host: '127.0.0.1', port: 0 },
  });
  await server.listen();
  t.after(() => server.close());
  const url = `${server.resolvedUrls?.local[0].replace('http', 'ws')}relay`;
  const withCost = (cost: number): typeof first => ({ ...first, game: { ...first.game, data: { cost } } });

  const player = await play(t, url, withCost(1));
  await player.recruit(5);
  writeFileSync(join(root, 'relay.js'), `${relayModule}\n`);
  await until('the old relay closes the room', () => player.connection.state === 'closed');
  assert.equal(await (await play(t, url, withCost(2))).recruit(1), 6);

  await server.close();
  assert.deepEqual(
    readdirSync(saveDirectory).sort(),
    ['-before.save', '.save'].map((end) => saveKeyOf(CODE) + end),
  );
  const next = await open(t, first, { saveDirectory });
  assert.equal(await (await play(t, next.url, withCost(2))).recruit(1), 7);
});

test('oversized or damaged data, properties and saves are refused with their cause, and change nothing stored', async (t) => {
  const { schema } = await importGenerated<GameModule>(
    'inputs: { Profile: { $properties: player, name: { type: text, maxLength: 4 } } }',
  );
  const named = { ...first, schema, game: { schema, systems: [], config: { maxEntities: 16 } } };
  const saveDirectory = tempDir();
  const options = { saveDirectory, room: { playerData: ['level'] }, limits: { roomDataBytes: 1000 } };
  const relay = await open(t, named, options);
  const owner = { ticket: 'ada', properties: { name: 'Ada' }, roomData: { level: new Uint8Array(900) } };
  const ada = await play(t, relay.url, named, owner);
  await until('it has played', () => ada.runner.Simulation.verifiedTick > 15);
  ada.leave();
  const isIdle = (): boolean => readdirSync(saveDirectory).join() === `${saveKeyOf(CODE)}.save`;
  await until('the room is saved', isIdle);
  const save = readFileSync(fileIn(saveDirectory));

  const refuses = async (client: object, message: RegExp, url = relay.url): Promise<void> => {
    const stored = readFileSync(fileIn(saveDirectory));
    await assert.rejects(play(t, url, named, client), { message });
    await until('the lease is released', isIdle);
    assert.deepEqual(readFileSync(fileIn(saveDirectory)), stored);
  };
  await refuses({ room: 'new', roomData: { level: new Uint8Array(5e6) } }, /limits.roomDataBytes is 1000/);
  await refuses({ properties: { name: 'Adalbert' } }, /Profile.name/);
  const forger = await WsPuppet.join(relay.url, {
    room: CODE,
    build: { schemaHash: schema.hash, gameVersion: '', maxEntities: 16, shards: [16] },
    properties: { fields: [1], payload: new Uint8Array(900) },
  });
  assert.match(String(forger.last('Closing')?.message), /properties do not fit the schema/);
  await until('the lease is released', isIdle);
  assert.deepEqual(readFileSync(fileIn(saveDirectory)), save);
  const stricter = await open(t, named, { ...options, limits: { roomDataBytes: 500 } });
  await refuses({}, /saved data takes \d+ bytes, and limits.roomDataBytes is 500/, stricter.url);

  // Each of these has sound checksums.
  const edited = (edit: (record: FileRecord) => Uint8Array): Uint8Array => {
    const parts = [encodePreamble(REPLAY_FORMAT, schema.hash)];
    readRecords(REPLAY_FORMAT, save, (record) => parts.push(encodeRecord(record.kind, edit(record))));
    return Buffer.concat(parts);
  };
  const withText = (text: string, other: string): Uint8Array =>
    edited(({ body }) => Buffer.from(Buffer.from(body).toString('latin1').replace(text, other), 'latin1'));
  const cut = (cutKind: number): Uint8Array =>
    edited(({ kind, body }) => (kind === cutKind ? body.subarray(0, -3) : body));
  const cases: [Uint8Array, RegExp][] = [
    [withText('"properties":"0041', '"properties":"zz41'), /notes on its room are damaged/],
    [withText('"properties":"0041', '"properties":  "41'), /properties do not fit their schema/],
    [cut(ReplayRecord.Header), /room's data is damaged/],
    [cut(ReplayRecord.Resume), /stored state of tick \d+ is damaged/],
  ];
  for (const [bytes, message] of cases) {
    writeFileSync(fileIn(saveDirectory), bytes);
    await refuses({}, message);
  }

  writeFileSync(fileIn(saveDirectory), save);
  const { connection, runner } = await play(t, relay.url, named, { ticket: 'ada' });
  await until('its name is shown', () => connection.getProperties('Profile')?.name === 'Ada');
  assert.deepEqual(runner.get(StaticData).get('level'), owner.roomData.level);
  await relay.close();
});
