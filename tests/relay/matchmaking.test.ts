import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import { Control, type Enqueue } from '../../ts/network/protocol/index.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { assertAgree, type Puppet } from './support/puppet.js';
import { build } from './support/schema.js';
import { Stage } from './support/stage.js';

const queues = {
  arena: { minPlayers: 2, maxPlayers: 3, waitMs: 5000, timeoutMs: 20_000 },
  ranked: { maxPlayers: 2, ratingGap: 100, ratingGapPerSecond: 50 },
};

function enqueue(stage: Stage, overrides: Partial<Enqueue> = {}): Puppet {
  const client = stage.connect();
  client.send({ type: 'Enqueue', build, mode: 'arena', ...overrides });
  stage.run(5);
  return client;
}

const roomOf = (client: Puppet): string | undefined => client.last('Matched')?.room;

function takeSeat(stage: Stage, matched: Puppet): Puppet {
  const player = stage.join({
    room: roomOf(matched),
    resumeToken: matched.last('Matched')?.resumeToken,
    mayCreate: false,
  });
  player.send({ type: 'Ready', ready: true });
  return player;
}

test('matches a full group at once, and a smaller one after the wait', () => {
  const stage = new Stage({ queues });
  const clients = Array.from({ length: 5 }, () => enqueue(stage));
  stage.run(600);
  const full = roomOf(clients[0]);
  assert.ok(full);
  assert.deepEqual(clients.map(roomOf), [full, full, full, undefined, undefined]);
  assert.deepEqual(clients[4].last('Queued'), { type: 'Queued', waiting: 2, minPlayers: 2, maxPlayers: 3 });
  stage.run(4000);
  assert.equal(roomOf(clients[3]), undefined);
  stage.run(1000);
  assert.ok(roomOf(clients[3]) && roomOf(clients[3]) === roomOf(clients[4]) && roomOf(clients[3]) !== full);
});

test('keeps modes and builds apart, forgets those who leave, and gives up in time', () => {
  const stage = new Stage({ queues });
  const clients = [enqueue(stage), enqueue(stage, { build: { ...build, gameVersion: '2' } })];
  enqueue(stage, { mode: 'ranked' });
  stage.wireOf(enqueue(stage)).drop();
  assert.equal(enqueue(stage, { mode: 'constructor' }).closeReason, 'Refused');
  stage.run(20_500);
  assert.deepEqual(
    clients.map((client) => client.closeReason),
    ['NoMatch', 'NoMatch'],
  );
  assert.equal(stage.core.rooms.size, 0);
});

test('pairs the nearest ratings, and widens the gap with time', () => {
  const stage = new Stage({ queues });
  const [low, high, far, near] = [1000, 1500, 1090, 1010].map((rating) =>
    enqueue(stage, { mode: 'ranked', rating }),
  );
  stage.run(5000);
  assert.ok(roomOf(low) && roomOf(low) === roomOf(near));
  assert.equal(roomOf(high), undefined);
  stage.run(2000);
  assert.ok(roomOf(high) && roomOf(high) === roomOf(far));
});

test("takes an authenticated player's rating from the identity, and never matches one with itself", () => {
  const stage = new Stage({
    queues,
    authenticate: ({ ticket = '' }) => ({ subject: ticket, rating: Number(ticket) }),
  });
  const [first, second, other] = ['1000', '1000', '3000'].map((ticket) =>
    enqueue(stage, { mode: 'ranked', ticket, rating: 2000 }),
  );
  stage.run(2000);
  assert.deepEqual([first.closeReason, roomOf(second), roomOf(other)], ['Replaced', undefined, undefined]);
});

test('a matched room starts for all on one tick once all are ready, and keeps strangers out', () => {
  const stage = new Stage({ queues });
  const matched = [enqueue(stage), enqueue(stage), enqueue(stage)];
  stage.run(300);
  const players = matched.slice(0, 2).map((client) => takeSeat(stage, client));
  stage.run(3000);
  assert.deepEqual([players[0].welcome.roomTimeMs, players[0].tick], [undefined, 0]);
  assert.deepEqual(
    players[0].last('Lobby')?.players.map(({ ready }) => ready),
    [true, true, false],
  );
  assert.equal(stage.join({ room: roomOf(matched[0]) }).closeReason, 'Refused');

  players.push(takeSeat(stage, matched[2]));
  stage.run(900);
  assert.deepEqual([players[0].last('Start')?.roomTimeMs, players[0].tick], [-1000, 0]);
  stage.run(1000);
  assert.deepEqual(
    // A puppet is silent during the countdown, so further joins say that it is back.
    players[2]
      .entriesOf(Control.Join)
      .slice(0, 3)
      .map(({ tick, slot }) => [tick, slot]),
    [
      [1, 0],
      [1, 1],
      [1, 2],
    ],
  );
  assertAgree(...players);
});

test('starts without a player who never comes, or gives up if too few do', () => {
  const outcomes = [2, 1].map((arrivals) => {
    const stage = new Stage({ queues, room: { readyTimeoutMs: 3000 } });
    const matched = [enqueue(stage), enqueue(stage), enqueue(stage)];
    stage.run(300);
    const [player] = matched.slice(0, arrivals).map((client) => takeSeat(stage, client));
    stage.run(5000);
    return [
      player.closeReason,
      player.entriesOf(Control.Join).filter(({ tick }) => tick === 1).length,
      player.entriesOf(Control.Leave).length,
    ];
  });
  assert.deepEqual(outcomes, [
    [undefined, 2, 0],
    ['NoMatch', 0, 0],
  ]);
});

test('a room by code waits behind the barrier for enough players, all ready', () => {
  const stage = new Stage({ room: { readyBarrier: true, minPlayers: 2, countdownMs: 0 } });
  const host = stage.join();
  host.send({ type: 'Ready', ready: true });
  stage.run(1000);
  const guest = stage.join();
  guest.input(1);
  stage.run(1000);
  assert.deepEqual([host.tick, guest.last('InputRefused')?.reason], [0, 'NotPlaying']);
  guest.send({ type: 'Ready', ready: true });
  stage.run(1000);
  assert.ok(host.tick > 50);
  assertAgree(host, guest);
});

test('a rematch needs everyone, and brings them to a new match in the same order', () => {
  const stage = new Stage();
  const players = [stage.join(), stage.join()];
  stage.room.context.endMatch();
  stage.run(100);
  players[1].send({ type: 'Rematch' });
  stage.run(1000);
  assert.deepEqual(players[0].last('RematchStatus'), { type: 'RematchStatus', slots: [1], needed: 2 });
  players[0].send({ type: 'Rematch' });
  stage.run(100);
  const [second, first] = [takeSeat(stage, players[1]), takeSeat(stage, players[0])];
  stage.run(2000);
  assert.deepEqual([first.slot, second.slot, stage.core.rooms.size], [0, 1, 1]);
  assert.notEqual(first.welcome.matchId, players[0].welcome.matchId);
  assert.ok(first.tick > 0);
});

test('relays that share a directory share their queues', () => {
  const clock = new VirtualClock();
  const directory = new MemoryDirectory(clock);
  const [a, b] = ['ws://a', 'ws://b'].map((url) => new Stage({ queues, cluster: { directory, url } }, clock));
  const clients = [enqueue(a, { mode: 'ranked' }), enqueue(b, { mode: 'ranked' })];
  a.run(1000);
  assert.deepEqual([a.core.rooms.size, b.core.rooms.size], [1, 0]);
  assert.equal(takeSeat(b, clients[1]).last('Redirect')?.url, 'ws://a');
  assert.equal(takeSeat(a, clients[1]).slot, 1);
});
