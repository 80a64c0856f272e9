import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import type { Directory, StoredRoom } from '../../relay-server/cluster/directory.js';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { RedisDirectory } from '../../relay-server/cluster/redis-directory.js';
import { VirtualClock } from '../../ts/testing/network/virtual-clock.js';
import { startRedis } from './support/processes.js';
import { freePort, until } from './support/sockets.js';

const room: StoredRoom = {
  facts: '{"é":1}',
  log: Buffer.of(0, 255),
  checkpointKey: 'k1',
  checkpoint: Buffer.of(128, 0, 1),
  handedOver: false,
};

const renew = (directory: Directory, id: string): ReturnType<Directory['renew']> =>
  directory.renew({ id, url: `ws://${id}`, draining: false, rooms: 0 });

const works = (directory: RedisDirectory, code = 'probe'): Promise<boolean> =>
  directory.claim(code, 'b', 'take').then(
    () => true,
    () => false,
  );

async function connect(t: TestContext, port: number): Promise<RedisDirectory> {
  const directory = await RedisDirectory.connect(`redis://127.0.0.1:${port}`, 'schema');
  t.after(() => directory.close());
  return directory;
}

async function checkRooms(directory: Directory): Promise<void> {
  const owner = (relayId: string, epoch: number): Parameters<Directory['remove']>[0] => ({
    code: 'r',
    relayId,
    epoch,
  });
  assert.equal((await renew(directory, 'a')).lapsed, true);
  assert.deepEqual(await directory.claim('r', 'a', 'take'), { kind: 'none' });
  assert.deepEqual(await directory.claim('r', 'a', 'create'), { kind: 'created', epoch: 1 });
  assert.equal(await directory.store(owner('a', 1), room), true);
  await renew(directory, 'a');
  assert.deepEqual(await directory.claim('r', 'b', 'create'), { kind: 'elsewhere', url: 'ws://a' });
  assert.equal(await directory.store(owner('b', 1), room), false);

  await directory.retire('a');
  assert.deepEqual(
    (await renew(directory, 'b')).relays.map(({ id }) => id),
    ['b'],
  );
  assert.deepEqual(await directory.claim('r', 'b', 'find'), { kind: 'none' });
  assert.deepEqual(await directory.claim('r', 'b', 'take'), { kind: 'taken', epoch: 2, room });
  assert.equal(await directory.store(owner('a', 1), room), false);
  await directory.remove(owner('a', 1));

  const last = { ...room, checkpointKey: 'k2', checkpoint: Buffer.of(9), handedOver: true };
  assert.equal(await directory.store(owner('b', 2), last), true);
  assert.deepEqual(await directory.claim('r', 'c', 'take'), { kind: 'taken', epoch: 3, room: last });
  await directory.remove(owner('c', 3));
  assert.deepEqual(await directory.claim('r', 'b', 'take'), { kind: 'none' });
}

async function checkQueues(directory: Directory): Promise<void> {
  const ada = { id: '1', relayId: 'a', rating: 0.1 + 0.2, identity: { subject: 'ada', data: { items: [] } } };
  const bo = { id: '2', relayId: 'b', rating: 0 };
  const sync = async (relayId: string, ...present: (typeof bo)[]): Promise<object[]> => {
    await renew(directory, ada.relayId);
    const entries = await directory.syncQueue('q', relayId, present);
    return entries.sort((x, y) => x.id.localeCompare(y.id)).map((entry) => ({ ...entry, waitedMs: 0 }));
  };
  const waiting = { waitedMs: 0, reservation: undefined };
  const reservation = { room: 'r', resumeToken: 't' };
  const assign = async (...ids: string[]): Promise<boolean> =>
    directory.assign('q', new Map(ids.map((id) => [id, reservation])));

  await sync('a', ada);
  assert.deepEqual(await sync('b', bo), [
    { ...ada, ...waiting },
    { ...bo, ...waiting },
  ]);
  assert.deepEqual([await assign('1', '3'), await assign('1'), await assign('2', '1')], [false, true, false]);
  assert.deepEqual(await sync('b', bo), [
    { ...ada, ...waiting, reservation },
    { ...bo, ...waiting },
  ]);
  await directory.retire('b');
  assert.deepEqual(await sync('a'), []);
}

test('the directory in memory keeps its contract', async () => {
  const directory = new MemoryDirectory(new VirtualClock());
  await checkRooms(directory);
  await checkQueues(directory);
});

test('the directory in Redis keeps the same contract, and gives out no room just after a restart', async (t) => {
  const port = await freePort();
  const redis = await startRedis(t, port);
  const directory = await connect(t, port);
  await until('the directory has settled', () => works(directory));
  await checkRooms(directory);
  await checkQueues(directory);

  await redis.stop('SIGKILL');
  await assert.rejects(async () => renew(directory, 'a'));
  await startRedis(t, port);
  await until('it answers again', () => Promise.resolve(renew(directory, 'b')).catch(() => false));
  assert.equal(await works(directory, 'r'), false);
  assert.equal(await directory.store({ code: 'r', relayId: 'a', epoch: 7 }, room), true);
  await until('the directory has settled', () => works(directory));
  assert.deepEqual(await directory.claim('r', 'b', 'take'), { kind: 'taken', epoch: 8, room });
});
