import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, InputCodec } from 'retick';
import { listRooms, type ListRoomsOptions, RelayConnection, RelayInputProvider } from 'retick/client';
import { createRelay } from 'retick/server';
import { Lab } from '../client/lab.js';
import { clusterOf } from '../relay/support/cluster.js';
import { startRedis } from '../relay/support/processes.js';
import type { Puppet } from '../relay/support/puppet.js';
import { schema as puppetSchema } from '../relay/support/schema.js';
import { freePort, until } from '../relay/support/sockets.js';
import type { Stage } from '../relay/support/stage.js';
import { game } from './game/game.js';
import { schema, Settings } from './game/gen/core.js';

const serverUrl = 'ws://a.invalid/';
const codec = await InputCodec.create(schema);

async function listIn(lab: Lab, options: Partial<ListRoomsOptions> = {}) {
  const { clock, transport } = lab.connection({ serverUrl }).session.context;
  const list = listRooms({ serverUrl, schema, clock, transport, ...options });
  list.catch(() => undefined);
  await lab.run(1100);
  return list;
}

test('a room is listed only if its first player or a hook says so, until it ends, and again for a rematch', async () => {
  const lab = new Lab(game, codec);
  const { core } = lab.addRelay(serverUrl, {
    room: { maxPlayers: 2 },
    hooks: {
      onRoomCreated: (ctx) => ctx.code.startsWith('hook') && ctx.setPublic(ctx.code === 'hook-shown'),
    },
  });
  const host = await lab.connect({
    serverUrl,
    room: 'open',
    public: true,
    roomProperties: { title: '<b>', map: 2 },
  });
  for (const room of ['private', 'hook-shown']) await lab.connect({ serverUrl, room });
  await lab.run(200);
  for (const room of ['private', 'hook-shown', 'hook-hidden'])
    await lab.connect({ serverUrl, room, public: true });
  await lab.run(200);
  const common = { maxPlayers: 2, started: true, gameVersion: host.runner?.config.gameVersion };
  assert.deepEqual(await listIn(lab), [
    { ...common, room: 'open', players: 1, joinable: true, properties: { title: '<b>', map: 2 } },
    { ...common, room: 'hook-shown', players: 2, joinable: false, properties: { title: '', map: 1 } },
  ]);

  core.rooms.get('open')?.context.endMatch();
  await lab.run(100);
  assert.equal((await listIn(lab)).length, 1);
  void host.connection.rematch();
  await lab.run(200);
  const [again] = await listIn(lab);
  assert.deepEqual([again.started, again.properties.title], [false, '<b>']);
});

test('a hook can hide the rematch of a public room', async () => {
  const lab = new Lab(game, codec);
  const { core } = lab.addRelay(serverUrl, {
    hooks: { onRoomCreated: (ctx) => ctx.setPublic(ctx.code === 'open') },
  });
  const { connection } = await lab.connect({ serverUrl, room: 'open' });
  await lab.run(200);
  core.rooms.get('open')?.context.endMatch();
  await lab.run(100);
  void connection.rematch();
  assert.deepEqual([await listIn(lab), await listIn(lab), connection.error?.reason], [[], [], 'Matched']);
});

test('a list is refused by name, and comes from the next relay if the first is down', async () => {
  const lab = new Lab(game, codec);
  lab.addRelay(serverUrl, { limits: { listsPerAddressPerMinute: 1 } });
  await assert.rejects(listIn(lab, { schema: puppetSchema }), { reason: 'SchemaMismatch' });
  await assert.rejects(listIn(lab, { schema: undefined }), /needs the game's schema/);
  await assert.rejects(listIn(lab, { serverUrl: 'ws://down.invalid/' }), { reason: 'Unreachable' });
  assert.deepEqual(await listIn(lab, { serverUrl: ['ws://down.invalid/', serverUrl] }), []);
  await assert.rejects(listIn(lab), { reason: 'Busy', message: /list the rooms 1 times a minute/ });
});

test('a list holds the best 100 rooms of all relays, and loses those of one that dies', () => {
  const options = { room: { readyBarrier: true } };
  const [a, b] = clusterOf(options, options);
  const open = (relay: Stage, room: string): Puppet => relay.join({ room, public: true }, undefined, room);
  const codesAt = (relay: Stage): string[] => {
    relay.run(2100);
    const asker = relay.connect();
    asker.send({ type: 'ListRooms', schemaHash: puppetSchema.hash });
    relay.run(10);
    return asker.last('RoomList')?.rooms.map(({ room }) => room) ?? assert.fail('No list');
  };
  for (let i = 0; i < 60; i++) for (const relay of [a, b]) open(relay, `${relay === a ? 'a' : 'b'}${i}`);
  open(b, 'b59');
  const codes = codesAt(a);
  assert.deepEqual([codes.length, codes[0]], [100, 'b59']);
  assert.deepEqual(codesAt(b), codes);
  b.kill();
  assert.deepEqual([codesAt(a).length, codesAt(b).length], [60, 60]);
});

test("relays on one Redis list each other's rooms, with their properties as they change", async (t) => {
  const port = await freePort();
  await startRedis(t, port);
  const options = {
    schema,
    redis: `redis://127.0.0.1:${port}`,
    room: { readyBarrier: true },
    datagrams: false,
    log: () => undefined,
  };
  const [a, b] = [await createRelay(options), await createRelay(options)];
  t.after(() => Promise.all([a.close(), b.close()]));
  const enter = async (connection: RelayConnection): Promise<RelayConnection> => {
    const runner = await ECSRunner.create({ ...game, inputProvider: new RelayInputProvider(connection) });
    t.after(() => runner.dispose());
    return connection;
  };
  const seenFromB = async (): Promise<string> =>
    (await listRooms({ serverUrl: b.url, schema }))
      .map(({ room, players, properties }) => [room, players, properties.title].join())
      .join(' ');

  await enter(new RelayConnection({ serverUrl: a.url }));
  const host = await enter(
    new RelayConnection({ serverUrl: a.url, public: true, roomProperties: { title: '"é語"' } }),
  );
  await until('the room is listed', async () => (await seenFromB()) === `${host.room},1,"é語"`);
  const guest = await enter(new RelayConnection({ serverUrl: b.url, room: host.room, create: false }));
  host.setProperties(Settings, { title: 'Two' });
  await until('the list follows', async () => (await seenFromB()) === `${host.room},2,Two`);
  for (const connection of [host, guest]) connection.close();
  await until('the room is gone', async () => (await seenFromB()) === '');
});
