import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RunnerOptions } from 'retick';
import type { SocketListener } from 'retick/client';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { Tap, Walker } from './game/game.js';
import { Lab, type LabClient } from './lab.js';

const URLS = ['ws://a.invalid/', 'ws://b.invalid/'];
const BLACK_HOLE = (): SocketListener => ({ onMessage: () => undefined, onClose: () => undefined });

function counting(): RunnerOptions['drainInputs'] {
  let count = 0;
  return (_tick, addRPC) => addRPC(Tap, { count: ++count });
}

/** Two relays, and three tapping players in a room on the first. The last player knows only the second. */
async function startMatch(): Promise<{
  lab: Lab;
  directory: MemoryDirectory;
  relays: ReturnType<Lab['addRelay']>[];
  clients: LabClient[];
}> {
  const lab = new Lab();
  const directory = new MemoryDirectory(lab.clock);
  const relays = URLS.map((url) => lab.addRelay(url, { cluster: { directory, url } }));
  await lab.run(2000);
  const clients: LabClient[] = [];
  for (const serverUrl of [URLS[0], URLS[0], URLS[1]]) {
    clients.push(await lab.connect({ serverUrl, room: 'den' }, counting()));
    await lab.run(300);
  }
  await lab.run(2700);
  return { lab, directory, relays, clients };
}

function verifiedTick({ runner }: LabClient): number {
  return runner?.Simulation.verifiedTick ?? 0;
}

function assertAgreement(clients: readonly LabClient[]): void {
  const tick = Math.min(...clients.map(verifiedTick));
  assert.equal(new Set(clients.map(({ hashes }) => hashes.get(tick))).size, 1);
  for (const { connection } of clients) assert.equal(connection.state, 'connected');
}

function assertEveryTapOnce({ runner }: LabClient): void {
  const { taps, lastTap, outOfOrder } = runner?.get(Walker) as Walker;
  assert.deepEqual([[...taps], Math.max(...outOfOrder)], [[...lastTap], 0]);
}

test('a client that reaches the wrong relay is sent on, and follows when that one drains', async () => {
  const { lab, relays, clients } = await startMatch();
  assert.deepEqual(
    lab.dials.slice(2).map(({ url }) => url),
    [URLS[1], URLS[0]],
  );
  const tickBefore = verifiedTick(clients[0]);
  const drained = relays[0].core.drain(5000);
  await lab.run(3000);
  await drained;
  assert.equal(relays[1].core.rooms.size, 1);
  assert.ok(verifiedTick(clients[0]) > tickBefore + 120);
  assertAgreement(clients);
  assertEveryTapOnce(clients[0]);
});

test('when a relay dies, clients offer their log to the next, and no verified tick or input is lost', async () => {
  for (const silent of [false, true]) {
    const { lab, relays, clients } = await startMatch();
    relays[0].die();
    for (const { link } of clients) link.drop(0, silent);
    await lab.run(100);
    const seen = new Map(clients[0].hashes);
    const tickBefore = verifiedTick(clients[0]);
    await lab.run(4800);
    assert.ok(verifiedTick(clients[0]) > tickBefore, 'the pause is under 5 s');
    await lab.run(3000);
    assertAgreement(clients);
    assertEveryTapOnce(clients[0]);
    for (const [tick, hash] of seen) assert.equal(clients[0].hashes.get(tick), hash);
    for (const { provider } of clients) assert.equal(provider.stats.reloads, 0);
  }
});

test('a client that returns from beyond the resumed log starts afresh, and agrees', async () => {
  const { lab, relays, clients } = await startMatch();
  const [ahead, ...others] = clients;
  for (const { link } of others) link.drop(400, false);
  await lab.run(230);
  relays[0].die();
  ahead.link.drop(9000, false);
  await lab.run(14_000);
  assert.equal(ahead.provider.stats.reloads, 1);
  assertAgreement(clients);
  const { taps } = others[0].runner?.get(Walker) as Walker;
  const tapsBefore = taps[0];
  await lab.run(1000);
  assert.ok(taps[0] > tapsBefore + 50);
});

test("when a relay's machine vanishes, and refuses nothing, the pause is still under 5 s", async () => {
  const { lab, relays, clients } = await startMatch();
  relays[0].die();
  lab.servers.set(URLS[0], BLACK_HOLE);
  for (const { link } of clients) link.drop(0, true);
  await lab.run(100);
  const tickBefore = verifiedTick(clients[0]);
  await lab.run(4800);
  assert.ok(verifiedTick(clients[0]) > tickBefore, 'the match goes on');
  assertAgreement(clients);
});

test('with the directory down, a client finds its way back to a relay that it was redirected to', async () => {
  const { lab, directory, clients } = await startMatch();
  directory.claim = () => assert.fail('unreachable');
  clients[2].link.drop(1000, false);
  await lab.run(3000);
  assertAgreement(clients);
});
