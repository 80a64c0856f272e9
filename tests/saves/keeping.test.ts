import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import { parseSave } from '../../relay-server/saves/restore-room.js';
import { saveKeyOf, type SaveLease, type SaveStore } from '../../relay-server/saves/save-store.js';
import { resolveLimits } from '../../relay-server/settings.js';
import { weightOf } from '../../ts/network/log/archive.js';
import { Tap } from '../client/game/game.js';
import { Lab } from '../client/lab.js';

const [serverUrl, otherUrl] = ['ws://a.invalid/', 'ws://b.invalid/'];

/** Its leases never run out. */
class Shelf implements SaveStore {
  readonly saves = new Map<string, Uint8Array>();
  readonly leased = new Set<string>();

  has = (key: string): Promise<boolean> => Promise.resolve(this.saves.has(key));
  sizes = (): Promise<number[]> => Promise.resolve([...this.saves.values()].map(({ length }) => length));
  close(): void {}

  lease(key: string): Promise<SaveLease | undefined> {
    if (this.leased.has(key)) return Promise.resolve(undefined);
    this.leased.add(key);
    return Promise.resolve({
      read: () => Promise.resolve(this.saves.get(key)),
      renew: () => Promise.resolve(true),
      write: (bytes) => Promise.resolve(!!this.saves.set(key, bytes)),
      release: () => Promise.resolve(void this.leased.delete(key)),
    });
  }
}

function persistent(saves: Shelf, options: Partial<RelayCoreOptions> = {}): Partial<RelayCoreOptions> {
  return { saves, ...options, room: { persistent: true, saveIntervalMs: 1000, ...options.room } };
}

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

test('a stranger who leaves before the match goes on costs nobody a slot', async () => {
  const [lab, shelf, work] = [new Lab(), new Shelf(), [] as Promise<unknown>[]];
  const options = persistent(shelf, {
    room: { maxPlayers: 2, readyBarrier: true, minPlayers: 2, countdownMs: 0 },
    limits: { emptyRoomMs: 1000 },
    authenticate: ({ ticket }) => ({ subject: String(ticket) }),
    onWork: (promise) => work.push(promise),
  });
  lab.addRelay(serverUrl, options);
  const visit = async (...tickets: string[]): Promise<number[]> => {
    const clients = [];
    for (const ticket of tickets) {
      clients.push(await lab.connect({ serverUrl, room: 'den', ticket }));
      await lab.run(300);
      await Promise.all(work);
      await lab.run(300);
    }
    const slots = clients.map(({ connection }) => connection.playerSlot);
    for (const client of clients) lab.dispose(client);
    await lab.run(100);
    return slots;
  };
  assert.deepEqual(await visit('ada', 'ben'), [0, 1]);
  await lab.run(2000);
  await visit('cy');
  // Had the first stranger taken a slot for good, the second would take the other one.
  await visit('di');
  assert.deepEqual(await visit('ben', 'ada'), [1, 0]);
});
