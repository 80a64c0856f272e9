import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ECSRunner, ReplayRecorder, StaticData, verifyReplay } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { createRelay, type RoomHooks } from 'retick/server';
import { simulateMatch, type VirtualMatch } from 'retick/testing';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { explainDesync } from '../../ts/network/desync/explain.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { Lab, type LabClient } from '../client/lab.js';
import { system } from '../core/harness.js';
import { until } from '../relay/support/sockets.js';
import { tempDir } from '../support/temp-dir.js';
import * as game from './game.js';
import { Score } from './gen/core.js';

const URLS = ['ws://a.invalid/', 'ws://b.invalid/'];
const room = { playerData: ['level'] };
const levelOf = (cells: number) => ({
  name: 'Mine',
  tiles: new Uint8Array(new SeededRandom(7).bytes(cells)),
});
const level = levelOf(20_000);
const levelIn = ({ runner }: { runner?: ECSRunner }) => runner?.get(StaticData).get('level');

async function enter(lab: Lab, options: object = {}): Promise<LabClient> {
  const client = await lab.connect({ serverUrl: URLS[0], room: 'den', ...options });
  await lab.run(1000);
  return client;
}

test("the opener's data reaches a guest, a late joiner, a spectator, a replica and the referee", async () => {
  await simulateMatch({
    game,
    referee: true,
    room: { ...room, checkpointIntervalTicks: 60 },
    async script(match) {
      const opener = match.addClient({ roomData: { level }, roundTripMs: 100 });
      await match.runUntil(() => opener.page.connection.transfer?.direction === 'up');
      const clients = [opener, await match.join()];
      await match.run(2000);
      for (const options of [{ roomData: { level: 1 } }, { spectator: true }, { replica: true }])
        clients.push(await match.join(options));
      await match.run(500);
      for (const client of clients) assert.deepEqual(levelIn(client), level);
      assert.equal(opener.runner.get(StaticData<typeof game.data>).get('stats').bonus, 10);
    },
  });
});

test('a save keeps the data, whatever its next opener offers', async () => {
  let save: Uint8Array | undefined;
  const hooks: RoomHooks = { onRoomLoad: () => save, onPlayerLeave: (ctx) => (save = ctx.save()) };
  for (const offered of [level, levelOf(10)]) {
    const script = async (match: VirtualMatch): Promise<void> => {
      const opener = await match.join({ roomData: { level: offered } });
      await match.run(300);
      assert.deepEqual(levelIn(opener), level);
      opener.leave();
    };
    await simulateMatch({ game, room, hooks, script });
  }
});

test('a replica in a lobby waits for the data', async () => {
  await simulateMatch({
    game,
    referee: true,
    room: { readyBarrier: true },
    hooks: { onRoomData: () => Promise.resolve({ level }) },
    async script(match) {
      assert.deepEqual(levelIn(await match.join({ replica: true })), level);
      await match.run(2000);
    },
  });
});

test('a thin link may take longer than the handshake, and a broken download goes on', async () => {
  const large = levelOf(200_000);
  await simulateMatch({
    game,
    room,
    limits: { handshakeMs: 1000 },
    async script(match: VirtualMatch) {
      const opener = await match.join({ roomData: { level: large }, uplinkKbps: 500 });
      assert.ok(match.timeMs > 3000 && opener.page.connection.stats.bytesSent < 220_000);
      const guest = match.addClient({ downlinkKbps: 1000 });
      const { connection } = guest.page;
      await match.runUntil(() => (connection.transfer?.doneBytes ?? 0) > 100_000);
      connection.simulateDisconnect();
      await match.runUntil(() => guest.page.runner !== undefined);
      connection.simulateDisconnect();
      await match.run(3000);
      assert.deepEqual(levelIn(guest), large);
      assert.ok(connection.stats.bytesReceived < 260_000, 'the data came once');
    },
  });
});

test('data that is not allowed, too large, damaged or refused opens no room', async () => {
  const logged: string[] = [];
  const answers: Record<string, RoomHooks['onRoomData']> = {
    picky: () => 'That is no level.',
    bulky: () => ({ level }),
    broken: () => ({ level: new Map() }),
    stuck: () => new Promise(() => undefined),
  };
  const lab = new Lab();
  const { core } = lab.addRelay(URLS[0], {
    room,
    limits: { roomDataBytes: 10_000, handshakeMs: 500 },
    hooks: { onRoomData: (request) => answers[request.code]?.(request) },
    log: (severity, _message, fields) => severity === 'error' && logged.push(String(fields.error)),
  });
  const refused = async (options: object, reason: string, message: RegExp, spoil?: (own) => unknown) => {
    const connection = lab.connection({ serverUrl: URLS[0], room: 'den', ...options });
    spoil?.(Reflect.get(connection.session, 'ownData'));
    const { created } = await lab.connect(connection);
    await lab.run(300);
    assert.equal(connection.state, 'closed');
    await assert.rejects(created, { reason, message });
    assert.ok(connection.stats.bytesSent < 1000);
  };
  const roomData = { level: 'yard' };
  await refused({ roomData: { stats: 1 } }, 'Refused', /"stats": room.playerData/);
  await refused({ roomData: { stats: 1 } }, 'Refused', /"stats"/, ({ spans }) => (spans[0].name = 'level'));
  await refused({ roomData: { level } }, 'BadData', /takes 20\d+ bytes, and limits.roomDataBytes is 10000/);
  await refused({ roomData }, 'BadData', /data\.level is damaged: it is cut/, ({ bytes }) => bytes[19]++);
  await refused({ roomData, room: 'picky' }, 'Refused', /That is no level/);
  await refused({ room: 'bulky' }, 'Refused', /could not supply/);
  await refused({ room: 'broken' }, 'Refused', /could not supply/);
  (await enter(lab, { room: 'stuck' })).connection.close();
  assert.match(logged.join(), /roomDataBytes[^]*data\.level is an instance of Map[^]*handshakeMs/);
  assert.equal(core.rooms.size, 0);
  assert.deepEqual(levelIn(await enter(lab, { roomData })), 'yard');
  assert.throws(() => lab.connection({ serverUrl: URLS[0], roomData: { level: NaN } }), { code: 'BadData' });
});

test('an opener who is refused, or gives up, leaves its data to nobody', async () => {
  for (const fate of ['refused', 'gone']) {
    const lab = new Lab();
    let answer!: (verdict: string) => void;
    const verdict = new Promise<string>((resolve) => (answer = resolve));
    lab.addRelay(URLS[0], {
      room,
      authenticate: ({ ticket }) => ({ subject: String(ticket) }),
      hooks: { onJoinRequest: (_ctx, { identity }) => identity?.subject !== 'banned' || verdict },
    });
    const opener = await enter(lab, { ticket: 'banned', roomData: { level: 'trap' } });
    const guest = await enter(lab, { ticket: 'ada', roomData: { level: 'yard' } });
    if (fate === 'refused') answer('You are banned.');
    else opener.connection.close();
    await lab.run(2000);
    assert.equal(levelIn(guest), 'yard');
    await assert.rejects(opener.created, { reason: fate === 'refused' ? 'Refused' : 'Left' });
  }
});

test('a relay takes no data from players by default', async () => {
  const lab = new Lab();
  lab.addRelay(URLS[0]);
  await assert.rejects((await enter(lab, { roomData: { level } })).created, { reason: 'Refused' });
});

test('a client refuses data that was damaged on its way', async () => {
  const lab = new Lab();
  const { core } = lab.addRelay(URLS[0], { hooks: { onRoomData: () => ({ level }) } });
  await enter(lab);
  (core.rooms.get('den')?.plan.roomData?.transfer.packed as Uint8Array)[9000]++;
  await assert.rejects((await enter(lab)).created, { message: /The room's data is damaged/ });
});

test("the data outlives its relay, with or without a checkpoint, and a queue's rematch keeps it", async () => {
  for (const checkpointIntervalTicks of [60, 6000]) {
    const lab = new Lab();
    const directory = new MemoryDirectory(lab.clock);
    const modes: unknown[] = [];
    const [first, second] = URLS.map((url) =>
      lab.addRelay(url, {
        cluster: { directory, url },
        room: { checkpointIntervalTicks, countdownMs: 0 },
        queues: { solo: { maxPlayers: 1, lateJoin: true } },
        hooks: { onRoomData: ({ mode }) => (modes.push(mode), { level }) },
      }),
    );
    await lab.run(1000);
    const player = await enter(lab, { serverUrl: URLS, room: undefined, quickPlay: { mode: 'solo' } });
    await lab.run(3000);
    first.die();
    player.link.drop(0, true);
    await lab.run(5000);
    const [moved] = second.core.rooms.values();
    assert.equal(moved.checkpoint !== undefined, checkpointIntervalTicks === 60);
    const watcher = await enter(lab, { serverUrl: URLS[1], room: moved.plan.code, spectator: true });
    assert.deepEqual(levelIn(watcher), level);
    moved.context.endMatch();
    await lab.run(300);
    const next = player.connection.rematch();
    await lab.run(500);
    const again = await lab.connect(await next);
    // It tries the dead relay first.
    await lab.run(8000);
    assert.deepEqual([levelIn(again), modes], [level, ['solo']]);
  }
});

test("a client's replay and a desync report hold the data", async () => {
  const gameWith = (slip: number) => ({
    ...game,
    systems: [...game.systems, system((tick, r) => tick === 60 && (r.get(Score).total += slip), 'Slip')],
  });
  const files: Uint8Array[] = [];
  await simulateMatch({
    game: gameWith(0),
    room: { hashIntervalTicks: 1 },
    throwOnFailure: false,
    hooks: { onRoomData: () => ({ level }), onDesyncReport: (_ctx, { bytes }) => files.push(bytes) },
    async script(match) {
      const clients = [match.addClient(), match.addClient(), match.addClient({ game: gameWith(1) })];
      await match.runUntil(() => clients.every(({ page }) => page.runner));
      const recorder = new ReplayRecorder(clients[0].runner);
      await match.run(3000);
      files.push(recorder.bytes());
    },
  });
  const later = { ...gameWith(0), data: { ...game.data, level: levelOf(3) } };
  const report = parseDesyncReport(files[0]);
  const { system: culprit, moduleMatches } = await explainDesync(report, later);
  assert.deepEqual([culprit, moduleMatches, report.here.reproduced], ['Slip', 'here', true]);
  await assert.rejects(explainDesync(report, { ...later, data: {} }), { message: /"stats" is missing/ });
  const { ok, hashes } = await verifyReplay(files[files.length - 1], later);
  assert.deepEqual([ok, hashes > 2], [true, true]);
});

test("over a real relay, the referee's thread has both kinds of data, and the replay verifies", async (t) => {
  const replayDirectory = tempDir({});
  let finalHash: string | undefined;
  const relay = await createRelay({
    schema: game.schema,
    referee: new URL('game.ts', import.meta.url),
    datagrams: false,
    replayDirectory,
    room: { ...room, hashIntervalTicks: 5 },
    hooks: {
      onTick: (ctx, tick) => tick === 30 && ctx.endMatch(),
      onFinalState: (_ctx, { hash }) => (finalHash = hash),
    },
  });
  t.after(() => relay.close());
  const open = (data: object) => {
    const connection = new RelayConnection({ serverUrl: relay.url, roomData: { level }, resume: false });
    return ECSRunner.create({ ...game, data, inputProvider: new RelayInputProvider(connection) });
  };
  await assert.rejects(open({ ...game.data, stats: 0 }), { reason: 'DataMismatch', message: /"stats"/ });
  const runner = await open(game.data);
  t.after(() => runner.dispose());
  await until('the match is over', () => finalHash !== undefined);
  await relay.close();
  const [name] = readdirSync(replayDirectory);
  const { ok, hash } = await verifyReplay(readFileSync(join(replayDirectory, name)), game);
  assert.deepEqual([ok, hash], [true, finalHash]);
});
