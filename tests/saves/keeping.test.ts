import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Replay } from 'retick';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { parseSave } from '../../relay-server/saves/restore-room.js';
import { saveKeyOf } from '../../relay-server/saves/save-store.js';
import { resolveLimits } from '../../relay-server/settings.js';
import { weightOf } from '../../ts/network/log/archive.js';
import { InputCodec } from '../../ts/simulation/inputs/input-codec.js';
import { Tap } from '../client/game/game.js';
import { Lab } from '../client/lab.js';
import * as scoring from '../data/game.js';
import { persistent, Shelf } from './shelf.js';

const [serverUrl, otherUrl] = ['ws://a.invalid/', 'ws://b.invalid/'];

test('a room that closes for the length of its log keeps a save that loads', async () => {
  const [lab, shelf, limits] = [new Lab(), new Shelf(), { logBytes: 8000, checkpointBytes: 1 }];
  lab.addRelay(serverUrl, persistent(shelf, { limits }));
  const { connection } = await lab.connect({ serverUrl, room: 'den' }, (_tick, addRPC) => addRPC(Tap, {}));
  await lab.run(4000);
  assert.match(String(connection.error), /log grew past/);
  const save = parseSave(shelf.saves.get(saveKeyOf('den')) as Uint8Array, resolveLimits(limits));
  assert.ok('replay' in save && save.replay.inputCount > 10);
  assert.ok(weightOf(save.replay.inputsAfter(0)) <= limits.logBytes);
});

test('a room that has moved does not play on unsaved while another relay has its save', async () => {
  const [lab, shelf] = [new Lab(), new Shelf()];
  const directory = new MemoryDirectory(lab.clock);
  const [owner, heir] = [serverUrl, otherUrl].map((url) =>
    lab.addRelay(url, persistent(shelf, { cluster: { directory, url } })),
  );
  const { connection, link } = await lab.connect({ serverUrl: [serverUrl, otherUrl], room: 'den' });
  await lab.run(2000);
  owner.die();
  link.drop(0, false);
  await lab.run(8000);
  assert.deepEqual([connection.state, heir.core.rooms.size], ['connected', 1]);
  await lab.run(15_000);
  assert.match(String(connection.error), /opened on another relay/);
});

test('a full store takes no new room, and still opens and saves those that it has', async () => {
  const [lab, shelf, work] = [new Lab(), new Shelf(), [] as Promise<unknown>[]];
  const limits = { saveStoreBytes: 64 * 1024, emptyRoomMs: 500 };
  lab.addRelay(serverUrl, persistent(shelf, { limits, onWork: (promise) => work.push(promise) }));
  const first = await lab.connect({ serverUrl, room: 'den' });
  await lab.run(1000);
  lab.dispose(first);
  await lab.run(61_000);
  const save = shelf.saves.get(saveKeyOf('den'));

  const stranger = await lab.connect({ serverUrl, room: 'another' });
  const back = await lab.connect({ serverUrl, room: 'den' });
  await lab.run(500);
  await Promise.all(work);
  await lab.run(2500);
  assert.match(String(stranger.connection.error), /no space for another saved room/);
  assert.deepEqual([back.connection.state, shelf.saves.size, shelf.leased.size], ['connected', 1, 1]);
  assert.notEqual(shelf.saves.get(saveKeyOf('den')), save);
});

test('a stranger gets a kept slot only from a hook, and for good only by entering the match', async () => {
  const [lab, shelf, work] = [new Lab(), new Shelf(), [] as Promise<unknown>[]];
  const options = persistent(shelf, {
    room: { maxPlayers: 2, readyBarrier: true, minPlayers: 2, countdownMs: 0 },
    limits: { emptyRoomMs: 1000 },
    authenticate: ({ ticket }) => ({ subject: String(ticket) }),
    hooks: {
      onJoinRequest: (_ctx, { identity, keptSlots }) => ({
        slot: identity?.subject === 'heir' ? keptSlots?.[0] : undefined,
      }),
    },
    onWork: (promise) => work.push(promise),
  });
  lab.addRelay(serverUrl, options);
  const errors: unknown[] = [];
  const visit = async (...tickets: string[]): Promise<number[]> => {
    const clients = [];
    for (const ticket of tickets) {
      clients.push(await lab.connect({ serverUrl, room: 'den', ticket }));
      await lab.run(300);
      await Promise.all(work);
      await lab.run(300);
    }
    const slots = clients.map(({ connection }) => connection.playerSlot);
    errors.push(...clients.map(({ connection }) => connection.error));
    for (const client of clients) lab.dispose(client);
    await lab.run(100);
    return slots;
  };
  assert.deepEqual(await visit('ada', 'ben'), [0, 1]);
  await lab.run(2000);
  assert.deepEqual(await visit('cy'), [-1]);
  assert.deepEqual(await visit('ben', 'cy'), [1, -1]);
  assert.match(errors.join(), /kept for the players who had them.*kept for the players/);
  assert.deepEqual(await visit('heir'), [0]);
  assert.deepEqual(await visit('ben', 'ada'), [1, 0]);
  assert.deepEqual(await visit('ada', 'heir'), [0, 1]);
  assert.deepEqual(await visit('ben'), [-1]);
});

test('while the store is down a room plays on, none opens, and the last save is stored once it is back', async () => {
  const [lab, shelf, events] = [new Lab(), new Shelf(), [] as string[]];
  let lastTick = 0;
  lab.addRelay(
    serverUrl,
    persistent(shelf, {
      log: (level, event) => level === 'error' && events.push(event),
      hooks: { onRoomDisposed: (ctx) => (lastTick ||= ctx.tick) },
    }),
  );
  const player = await lab.connect({ serverUrl, room: 'den' });
  await lab.run(2500);
  const savedTick = (): number => Replay.parse(shelf.saves.get(saveKeyOf('den')) as Uint8Array).lastTick;
  const tickBefore = savedTick();
  shelf.down = true;
  await lab.run(5000);
  assert.deepEqual([player.connection.state, events], ['connected', ['save store failed']]);

  lab.dispose(player);
  const other = await lab.connect({ serverUrl, room: 'loft', connectTimeoutMs: 60_000 });
  await lab.run(20_000);
  assert.deepEqual([other.connection.state, savedTick()], ['connecting', tickBefore]);
  shelf.down = false;
  await lab.run(10_000);
  assert.deepEqual([other.connection.state, savedTick()], ['connected', lastTick]);
  assert.deepEqual([...shelf.leased], [saveKeyOf('loft')]);
});

test('a room whose store never comes back says that it was not saved', async () => {
  const [lab, shelf, events] = [new Lab(), new Shelf(), [] as string[]];
  lab.addRelay(
    serverUrl,
    persistent(shelf, { log: (level, event) => level === 'error' && events.push(event) }),
  );
  const player = await lab.connect({ serverUrl, room: 'den' });
  await lab.run(500);
  shelf.down = true;
  lab.dispose(player);
  await lab.run(590_000);
  assert.deepEqual(events, ['save store failed']);
  await lab.run(60_000);
  assert.deepEqual(events, ['save store failed', 'room not saved']);
});

test('a save is refused to other data until the relay stands for the change, and is then kept too', async () => {
  const [shelf, key] = [new Shelf(), saveKeyOf('den')];
  const codec = await InputCodec.create(scoring.schema);
  const visit = async (bonus: number, room: object, gameVersion = '') => {
    const data = { ...scoring.data, stats: { bonus }, [`gained${bonus}`]: 1 };
    const lab = new Lab({ ...scoring, data, config: { ...scoring.config, gameVersion } }, codec);
    const [work, logged] = [[] as Promise<unknown>[], [] as unknown[]];
    const log = (_level, event, { items }) => event.startsWith('save ') && logged.push(items ?? event);
    lab.addRelay(serverUrl, persistent(shelf, { room, log, onWork: (promise) => work.push(promise) }));
    const client = await lab.connect({ serverUrl, room: 'den' });
    await lab.run(300);
    await Promise.all(work);
    await lab.run(600);
    const { error } = client.connection;
    lab.dispose(client);
    await lab.run(2500);
    return { error, logged, save: shelf.saves.get(key) };
  };
  const { save } = await visit(10, {});
  // A client's own word for its version is no more than its word for its data.
  const refused = await visit(11, {}, 'v2');
  assert.equal(refused.error?.reason, 'DataMismatch');
  assert.match(refused.error.message, /"gained10" differs .* room's save, .* room.gameVersion/);
  assert.deepEqual([refused.logged, refused.save === save, shelf.saves.size], [['save refused'], true, 1]);

  const released = await visit(11, { gameVersion: 'v2' }, 'v2');
  assert.deepEqual([released.error, released.logged], [undefined, ['gained10, stats']]);
  assert.deepEqual([shelf.saves.get(`${key}-before`) === save, released.save === save], [true, false]);
  assert.deepEqual((await visit(11, { gameVersion: 'v2' }, 'v2')).logged, []);
  assert.equal((await visit(12, { gameVersion: 'v2' }, 'v2')).error?.reason, 'DataMismatch');
  assert.equal((await visit(12, { dropped: ['$data'] })).error, undefined);
});
