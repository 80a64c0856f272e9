import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RoomHooks } from 'retick/server';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { Lab } from './lab.js';

test('a player who saw the end does not revive a match whose relay died before it could record that', async () => {
  const lab = new Lab();
  const directory = new MemoryDirectory(lab.clock);
  let [cut, ends] = [false, 0];
  const cuttable = new Proxy(directory, {
    get: (target, name) => (cut ? () => assert.fail('unreachable') : (Reflect.get(target, name) as unknown)),
  });
  const hooks: RoomHooks = { onTick: (ctx, tick) => tick >= 120 && ctx.endMatch(), onMatchEnd: () => ends++ };
  const [first, second] = ['ws://a.invalid/', 'ws://b.invalid/'];
  const owner = lab.addRelay(first, { hooks, cluster: { directory: cuttable, url: first } });
  lab.addRelay(second, { hooks, cluster: { directory, url: second } });
  const { connection, link } = await lab.connect({ serverUrl: [first, second], room: 'den' });
  await lab.run(1000);
  cut = true;
  await lab.run(2000);
  assert.deepEqual([connection.state, ends], ['ended', 1]);

  owner.die();
  link.drop(0, false);
  await lab.run(60_000);
  assert.deepEqual([connection.error?.reason, ends], ['RoomNotFound', 1]);
});

test('after a failover, a rematch is found on the relay that the room moved to', async () => {
  const lab = new Lab();
  const directory = new MemoryDirectory(lab.clock);
  const hooks: RoomHooks = { onTick: (ctx, tick) => tick >= 300 && ctx.endMatch() };
  const urls = ['ws://a.invalid/', 'ws://b.invalid/'];
  const [owner] = urls.map((url) => lab.addRelay(url, { hooks, cluster: { directory, url } }));
  await lab.run(3000);
  const client = await lab.connect({ serverUrl: urls[0], room: 'den' });
  await lab.run(1000);
  owner.die();
  client.link.drop(0, false);
  await lab.run(12_000);
  assert.equal(client.connection.state, 'ended');

  const asked = client.connection.rematch();
  await lab.run(500);
  lab.dispose(client);
  const { connection } = await lab.connect(await asked);
  await lab.run(4000);
  assert.equal(connection.state, 'connected');
});
