import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import type { Directory, Ownership, RelayInfo, StoredRoom } from '../../relay-server/cluster/directory.js';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { RedisDirectory } from '../../relay-server/cluster/redis-directory.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { startRedis } from './support/processes.js';
import { freePort, until } from './support/sockets.js';

const room: StoredRoom = {
  label: { matchId: 'm', buildId: 'é', ended: false, handedOver: false, tokenHashes: [], intervalMs: 2000 },
  facts: Buffer.of(255, 15),
  log: Buffer.of(0, 255),
  sealedTick: 10,
  checkpointKey: 'k1',
  checkpoint: Buffer.of(128, 0, 1),
};

const labelled = (label: Partial<StoredRoom['label']>): StoredRoom => ({
  ...room,
  label: { ...room.label, ...label },
});
const taken = ({ label, facts, log, checkpointKey, checkpoint }: StoredRoom, ...tail: Buffer[]) => ({
  ...{ label, facts, log, checkpointKey, checkpoint },
  tail,
});
const owner = (relayId: string, epoch: number): Ownership => ({ code: 'r', relayId, epoch });

function relay(id: string): RelayInfo {
  return {
    id,
    url: `ws://${id}`,
    draining: false,
    rooms: 0,
    build: { shards: [], replicasOnly: false, refereed: true },
  };
}

const renew = (directory: Directory, id: string): ReturnType<Directory['renew']> =>
  directory.renew(relay(id));

const works = (directory: RedisDirectory, code = 'probe'): Promise<boolean> =>
  directory.claim(code, 'b', false).then(
    () => true,
    () => false,
  );

async function connect(t: TestContext, port: number): Promise<RedisDirectory> {
  const directory = await RedisDirectory.connect(`redis://127.0.0.1:${port}`, 'schema');
  t.after(() => directory.close());
  return directory;
}

async function checkRooms(directory: Directory): Promise<void> {
  assert.equal((await renew(directory, 'a')).lapsed, true);
  assert.deepEqual(await directory.claim('r', 'a', false), { kind: 'none' });
  assert.deepEqual(await directory.claim('r', 'a', true), { kind: 'created', epoch: 1 });
  assert.equal(await directory.store(owner('a', 1), room), 'stored');
  await renew(directory, 'a');
  assert.deepEqual(await directory.claim('r', 'b', true), { kind: 'elsewhere', relay: relay('a') });
  assert.equal(await directory.take(owner('b', 2)), undefined);
  assert.equal(await directory.store(owner('b', 1), room), 'taken');
  assert.equal(await directory.store(owner('b', 1), labelled({ matchId: 'other' })), 'displaced');
  for (const tick of [11, 12, 100])
    assert.equal(await directory.append(owner('a', 1), tick, Buffer.of(tick, 255)), true);
  await directory.store(owner('a', 1), { ...room, sealedTick: 11 });

  await directory.retire('a');
  assert.deepEqual((await renew(directory, 'b')).relays, [relay('b')]);
  const orphan = { kind: 'orphan', epoch: 1, label: room.label, ageMs: 0 };
  assert.deepEqual({ ...(await directory.claim('r', 'b', true)), ageMs: 0 }, orphan);
  assert.equal(await directory.take(owner('b', 3)), undefined);
  assert.deepEqual(await directory.take(owner('b', 2)), taken(room, Buffer.of(12, 255), Buffer.of(100, 255)));
  assert.equal(await directory.append(owner('a', 1), 101, Buffer.of(1)), false);
  assert.equal(await directory.store(owner('a', 1), room), 'taken');
  assert.equal(await directory.finish(owner('a', 1), 'm'), false);
  await directory.remove(owner('a', 1));

  const last = {
    ...labelled({ handedOver: true }),
    sealedTick: 100,
    checkpointKey: 'k2',
    checkpoint: Buffer.of(9),
  };
  assert.equal(await directory.store(owner('b', 2), last), 'stored');
  assert.deepEqual(await directory.take(owner('c', 3)), taken(last));
  await directory.remove(owner('c', 3));
  assert.deepEqual(await directory.claim('r', 'b', false), { kind: 'none' });
}

async function checkEndings(directory: Directory): Promise<void> {
  const finish = async (relayId: string): Promise<boolean> => directory.finish(owner(relayId, 1), 'over');
  await directory.store(owner('a', 1), labelled({ matchId: 'over' }));
  assert.deepEqual([await finish('a'), await finish('a'), await finish('b')], [true, true, false]);
  assert.deepEqual(await directory.claim('r', 'b', false), { kind: 'none' });
  assert.equal(await directory.take(owner('b', 2)), undefined);
  assert.equal(await directory.store(owner('b', 2), labelled({ matchId: 'over' })), 'taken');
  assert.equal(await directory.store(owner('a', 1), labelled({ matchId: 'over', ended: true })), 'stored');
  assert.equal((await directory.claim('r', 'b', false)).kind, 'orphan');
  await directory.remove(owner('a', 1));
  assert.equal(await finish('b'), false);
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
  await checkEndings(directory);
  await checkQueues(directory);
});

test('the directory in Redis keeps the same contract, and gives out no room just after a restart', async (t) => {
  const port = await freePort();
  const redis = await startRedis(t, port);
  const directory = await connect(t, port);
  await checkRooms(directory);
  await checkEndings(directory);
  await checkQueues(directory);

  await redis.stop('SIGKILL');
  await assert.rejects(async () => renew(directory, 'a'));
  await startRedis(t, port);
  await until('it answers again', () => Promise.resolve(renew(directory, 'b')).catch(() => false));
  assert.equal(await works(directory, 'r'), false);
  assert.equal(await directory.store(owner('a', 7), room), 'stored');
  await until('the directory has settled', () => works(directory));
  assert.deepEqual(await directory.take(owner('b', 8)), taken(room));
});
