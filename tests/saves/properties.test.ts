import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ECSRunner,
  type GameModule,
  type InputClass,
  InputCodec,
  LocalInputProvider,
  ReplayInputProvider,
} from 'retick';
import type { RelayConnectionOptions } from 'retick/client';
import { Snapshot } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { fromStoredRoom } from '../../relay-server/cluster/stored-room.js';
import { Lab, type LabClient } from '../client/lab.js';
import { importGenerated } from '../support/generated.js';

const serverUrl = 'ws://a.invalid/';

async function gameOf(fields: string): Promise<GameModule & Record<'Profile' | 'Settings', InputClass>> {
  const { schema, Profile, Settings } = await importGenerated<Awaited<ReturnType<typeof gameOf>>>(
    `inputs: { Profile: { $properties: player, ${fields} team: uint8 }, Settings: { $properties: room, ${fields} map: uint8 } }`,
  );
  return { schema, systems: [], Profile, Settings };
}

/** Opens a room of a game with these further fields in its properties, and lets one player in. */
async function visit(
  fields: string,
  save: Uint8Array | undefined,
  options: Partial<RelayConnectionOptions>,
): Promise<LabClient & { save: () => Uint8Array }> {
  const { schema } = await gameOf(fields);
  const lab = new Lab({ schema, systems: [], config: { maxEntities: 8 } }, await InputCodec.create(schema));
  const work: Promise<unknown>[] = [];
  const { core } = lab.addRelay(serverUrl, {
    room: { checkpointIntervalTicks: 5 },
    authenticate: () => ({ subject: 'ada' }),
    hooks: { onRoomLoad: () => save },
    onWork: (promise) => work.push(promise),
  });
  const client = await lab.connect({ serverUrl, room: 'den', ...options });
  await lab.run(100);
  await Promise.all(work);
  await lab.run(300);
  return Object.assign(client, { save: () => [...core.rooms.values()][0].context.save() });
}

test('a save keeps the properties of its room and its players, across a change of schema', async () => {
  const first = await visit('hue: uint8,', undefined, {
    properties: { team: 2, hue: 1 },
    roomProperties: { map: 9 },
  });
  first.connection.close();
  const save = first.save();

  const { connection } = await visit('rank: uint16, hue: uint16,', save, {
    properties: { rank: 5 },
    roomProperties: { map: 1 },
  });
  assert.deepEqual({ ...connection.getProperties('Profile', 0) }, { slot: 0, rank: 5, hue: 1, team: 2 });
  assert.deepEqual({ ...connection.getProperties('Settings') }, { rank: 0, hue: 0, map: 9 });

  const refused = await visit('', save, {});
  assert.match(String(refused.connection.error), /would lose values.*Profile.hue/);
});

test('whoever opens a saved room again cannot change properties that were left as they began', async () => {
  const first = await visit('', undefined, {});
  const { connection } = await visit('', first.save(), { roomProperties: { map: 4 } });
  assert.deepEqual({ ...connection.getProperties('Settings') }, { map: 0 });
});

/** The properties that the systems of a local game are given on its first tick. */
async function loadLocally(fields: string, snapshot: Uint8Array, dropped?: string[]): Promise<object[]> {
  const { schema, Profile, Settings } = await gameOf(fields);
  const inputProvider = new LocalInputProvider();
  const seen: object[] = [];
  class Reader {
    update(tick: number): void {
      for (const Kind of [Settings, Profile])
        for (const { data } of inputProvider.collectTickRPCs(tick, Kind)) seen.push({ ...data });
    }
  }
  const setup = (runner: ECSRunner): void => void new Snapshot(snapshot).restore(runner, { dropped });
  const config = { maxEntities: 8 };
  (await ECSRunner.create({ schema, systems: [Reader], config, inputProvider, setup })).step();
  return seen;
}

test('a snapshot holds the properties, for a local game and for a room, across a change of schema', async () => {
  const { schema, Profile, Settings } = await gameOf('hue: uint8,');
  const inputProvider = new LocalInputProvider();
  const runner = await ECSRunner.create({ schema, systems: [], config: { maxEntities: 8 }, inputProvider });
  inputProvider.setProperties(Profile, { team: 2, hue: 1 });
  inputProvider.setProperties(Settings, { map: 9 });
  runner.step(3);
  const { bytes } = Snapshot.capture(runner);

  const grown = 'rank: uint16, hue: uint16,';
  const expected = [
    { rank: 0, hue: 0, map: 9 },
    { slot: 0, rank: 0, hue: 1, team: 2 },
  ];
  assert.deepEqual(await loadLocally(grown, bytes), expected);
  await assert.rejects(loadLocally('', bytes), { code: 'SnapshotLoss', message: /Profile.hue/ });
  assert.deepEqual(await loadLocally('', bytes, ['Profile.hue']), [{ map: 9 }, { slot: 0, team: 2 }]);
  const damaged = bytes.map((byte, at) => (at === bytes.length - 6 ? byte ^ 1 : byte));
  await assert.rejects(loadLocally(grown, damaged), { code: 'SnapshotDamaged' });
  assert.ok(!Buffer.from(Snapshot.capture(runner, { viewer: 0 }).bytes).includes('$properties'));

  const online = await visit(grown, bytes, { roomProperties: { map: 1 } });
  const shown = ['Settings', 'Profile'].map((name) => ({ ...online.connection.getProperties(name) }));
  assert.deepEqual(shown, expected);
});

test('a save that is played offline gives a snapshot with its properties', async () => {
  const first = await visit('', undefined, { properties: { team: 2 }, roomProperties: { map: 9 } });
  const { schema } = await gameOf('rank: uint8,');
  const inputProvider = new ReplayInputProvider(first.save());
  assert.ok(inputProvider.replay.firstTick > 1);
  const { bytes } = Snapshot.capture(await ECSRunner.create({ schema, systems: [], inputProvider }));
  assert.deepEqual(await loadLocally('', bytes), [{ map: 9 }, { slot: 0, team: 2 }]);
});

test("a late joiner's snapshot and the referee's hold properties that were logged before the checkpoint", async () => {
  const { schema } = await gameOf('');
  const snapshots: Uint8Array[] = [];
  await simulateMatch({
    game: { schema, systems: [], config: { maxEntities: 8 } },
    referee: true,
    room: { checkpointIntervalTicks: 10 },
    hooks: {
      onTick: (ctx, tick) => tick === 120 && ctx.endMatch(),
      onFinalState: (_ctx, { snapshot }) => snapshots.push(snapshot),
    },
    async script(match) {
      await match.join({ properties: { team: 2 }, roomProperties: { map: 9 } });
      await match.run(800);
      snapshots.push(Snapshot.capture((await match.join()).runner).bytes);
      await match.runUntil(() => snapshots.length === 2);
    },
  });
  for (const bytes of snapshots)
    assert.deepEqual(await loadLocally('', bytes), [{ map: 9 }, { slot: 0, team: 2 }]);
});

test('a change of properties reaches the directory soon, and a stream of them at a bounded rate', async () => {
  const { schema, Settings } = await gameOf('');
  const lab = new Lab({ schema, systems: [], config: { maxEntities: 8 } }, await InputCodec.create(schema));
  const directory = new MemoryDirectory(lab.clock);
  const stored: unknown[] = [];
  const store = directory.store.bind(directory);
  directory.store = (ownership, room) => {
    const { properties, isPublic } = fromStoredRoom(room).facts;
    stored.push([properties, isPublic]);
    return store(ownership, room);
  };
  const { core } = lab.addRelay(serverUrl, {
    cluster: { directory, url: serverUrl },
    room: { readyBarrier: true },
  });
  const { connection } = await lab.connect({ serverUrl, room: 'den', autoReady: false });
  await lab.run(500);
  connection.setProperties(Settings, { map: 7 });
  await lab.run(100);
  assert.deepEqual(stored.at(-1), ['07', false]);

  const { context } = [...core.rooms.values()][0];
  stored.length = 0;
  for (let map = 1; map <= 60; map++) {
    context.setProperties(Settings, { map });
    await lab.run(16);
  }
  await lab.run(300);
  assert.deepEqual([stored.at(-1), stored.length <= 5], [['3c', false], true]);
  context.setPublic(true);
  await lab.run(300);
  assert.deepEqual(stored.at(-1), ['3c', true]);
});
