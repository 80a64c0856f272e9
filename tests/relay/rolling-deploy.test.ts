import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import type { RoomHooks } from '../../relay-server/index.js';
import type { Build } from '../../ts/network/protocol/index.js';
import { clusterOf, type Node } from './support/cluster.js';
import type { Puppet } from './support/puppet.js';
import { build } from './support/schema.js';

type Options = Partial<RelayCoreOptions>;

const OLD: Options = { room: { gameVersion: '1' } };
const NEW: Options = { room: { gameVersion: '2' } };
const [OLD_RULES, NEW_RULES] = ['01'.repeat(8), '02'.repeat(8)];
const newBuild: Build = { ...build, gameVersion: '2' };

function deploy(...builds: Options[]): { nodes: Node[]; ends: unknown[] } {
  const ends: unknown[] = [];
  const hooks: RoomHooks = { onMatchEnd: (_ctx, result) => ends.push(result) };
  const queues = { duel: { maxPlayers: 2 } };
  return { nodes: clusterOf(...builds.map((own) => ({ ...own, hooks, queues }))), ends };
}

/** Where the relay sent the client, or else why it closed it. */
const fateOf = (puppet: Puppet): string | undefined =>
  puppet.closeReason === 'Redirected' ? puppet.last('Redirect')?.url : puppet.closeReason;

const OTHER_BUILDS: Record<string, Options> = {
  gameVersion: NEW,
  maxEntities: { room: { ...OLD.room, maxEntities: 200 } },
  shards: { room: { ...OLD.room, shards: [50, 50] } },
  rules: { room: { ...OLD.room, rulesId: NEW_RULES } },
  replicasOnly: { room: { ...OLD.room, replicasOnly: true } },
  referee: { ...OLD, referee: { hasSetup: false, connect: () => assert.fail('The room reached a referee') } },
};

for (const [difference, other] of Object.entries(OTHER_BUILDS)) {
  test(`a room finishes on its draining relay if the other differs in ${difference}`, async () => {
    const { nodes, ends } = deploy(OLD, other);
    const [old] = nodes;
    const player = old.join();
    const drained = old.core.drain(60_000);
    await old.runAsync(1000);
    assert.deepEqual([player.closeReason, player.welcome.relayUrls], [undefined, []]);
    old.room.context.endMatch('won');
    await old.runAsync(100);
    player.send({ type: 'Leave' });
    await old.runAsync(2500);
    await drained;
    assert.deepEqual(ends, ['won']);
  });
}

test('a draining relay passes over other builds for one of its own', async () => {
  const [old, newer, twin] = deploy(OLD, NEW, OLD).nodes;
  const player = old.join();
  await old.core.drain(1000);
  old.run(400);
  assert.deepEqual([fateOf(player), fateOf(newer.resume(player))], ['ws://c', 'ws://c']);
  assert.equal(twin.resume(player).welcome.epoch, 2);
});

test('a room that cannot move outlasts the default drain, and ends with its hooks at a given deadline', async () => {
  const { nodes, ends } = deploy(OLD, NEW);
  const [old, newer] = nodes;
  const player = old.join();
  let drained = false;
  void old.core.drain().then(() => (drained = true));
  await old.runAsync(40_000);
  assert.deepEqual([drained, player.closeReason], [false, undefined]);

  const hurried = old.core.drain(500).then(() => old.core.close());
  await old.runAsync(700);
  await hurried;
  assert.deepEqual([player.closeReason, ends], ['RoomClosed', [undefined]]);
  assert.equal(newer.join({ build: newBuild }).welcome.epoch, 1);
});

test('with no other relay, the default drain takes 25 s and leaves the room for a successor', async () => {
  const { nodes, ends } = deploy(OLD);
  const [old] = nodes;
  const player = old.join();
  void old.core.drain().then(() => old.core.close());
  await old.runAsync(24_900);
  assert.equal(player.closeReason, undefined);
  await old.runAsync(300);
  assert.deepEqual([player.closeReason, ends], ['Unavailable', []]);
});

test("only a relay of a dead one's build takes its room over", async () => {
  const [old, newer, twin] = deploy({}, { room: { rulesId: NEW_RULES } }, {}).nodes;
  const player = old.join();
  old.run(500);
  old.kill();
  newer.run(1600);
  assert.deepEqual([fateOf(newer.resume(player)), newer.core.rooms.size], ['ws://c', 0]);
  twin.resume(player);
  await twin.runAsync(20);
  assert.equal(player.welcome.epoch, 2);
});

test("when a build's last relay dies, another waits a while for a restart and then ends the match once", () => {
  const { nodes, ends } = deploy(OLD, NEW);
  const [old, newer] = nodes;
  const players = [old.join(), old.join()];
  old.run(500);
  old.kill();
  newer.run(1600);
  assert.deepEqual([fateOf(newer.resume(players[0])), ends], ['Unavailable', []]);
  newer.run(6000);
  assert.equal(fateOf(newer.resume(players[0])), 'RoomNotFound');
  assert.match(players[0].last('Closing')?.message ?? '', /no other runs its build/);
  assert.equal(fateOf(newer.resume(players[1])), 'GameVersionMismatch');
  assert.deepEqual([ends, newer.core.rooms.size], [[undefined], 0]);
});

test('a client is sent to a relay that admits its build, and never to one that would refuse it', async () => {
  const [old, newer] = deploy(OLD, NEW).nodes;
  old.join();
  assert.equal(fateOf(old.join({ room: 'fresh', build: newBuild })), 'ws://b');
  assert.equal(fateOf(newer.join({ room: 'fresh' })), 'ws://a');
  assert.equal(fateOf(newer.join({ build: newBuild })), 'GameVersionMismatch');
  assert.equal(fateOf(old.join({ build: newBuild })), 'GameVersionMismatch');

  void old.core.drain(60_000);
  await old.runAsync(400);
  assert.equal(fateOf(newer.join()), 'ws://a');
  assert.equal(old.join().slot, 1);
  assert.equal(fateOf(old.join({ room: 'fresh' })), 'Unavailable');
  assert.equal(fateOf(newer.join({ room: 'fresh' })), 'GameVersionMismatch');
});

test('relays of two builds share no queue, even for clients that both admit', () => {
  const { nodes } = deploy({ room: { rulesId: OLD_RULES } }, { room: { rulesId: NEW_RULES } });
  const waiters = nodes.map((node) => node.connect());
  for (const waiter of waiters) waiter.send({ type: 'Enqueue', build, mode: 'duel' });
  nodes[0].run(1000);
  assert.deepEqual(
    waiters.map((waiter) => waiter.last('Queued')?.waiting),
    [1, 1],
  );
});

test("a relay refuses a client whose rules are not its referee's", () => {
  const [relay] = deploy({ room: { rulesId: NEW_RULES } }).nodes;
  assert.equal(fateOf(relay.join({ build: { ...build, rulesId: OLD_RULES } })), 'RulesMismatch');
});
