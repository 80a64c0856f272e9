import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RoomHooks } from '../../relay-server/index.js';
import { Control } from '../../ts/network/protocol/index.js';
import { clusterOf, type Node, play } from './support/cluster.js';
import { assertAgree, type Puppet } from './support/puppet.js';
import { Type } from './support/schema.js';
import { Stage } from './support/stage.js';

const cluster = (hooks?: RoomHooks): Node[] => clusterOf({ hooks }, { hooks }, { hooks });

/** Cuts `a` off from the directory, and has one player take its room to `b` while it plays on. */
async function split(a: Node, b: Node, mover: Puppet): Promise<void> {
  a.run(500);
  a.line.cut = true;
  a.run(1600);
  a.wireOf(mover).severed = true;
  b.resume(mover);
  await b.runAsync(2100);
}

const causeOf = (puppet: Puppet): string | undefined => puppet.last('Sync')?.cause;

test('sends a client to the relay that has its room, and proves bundles only in a cluster', () => {
  const [a, b] = cluster();
  const player = a.join();
  assert.deepEqual(player.welcome.relayUrls, ['ws://b', 'ws://c']);
  const lost = b.join();
  assert.deepEqual(
    [lost.last('Redirect')?.url, lost.closeReason, b.core.rooms.size],
    ['ws://a', 'Redirected', 0],
  );
  a.run(100);
  assert.equal(player.last('Bundle')?.proof?.epoch, 1);

  const alone = new Stage();
  const single = alone.join();
  alone.run(100);
  assert.deepEqual(single.last('Bundle'), { type: 'Bundle', start: 2, sealedTick: 6, entries: [] });
});

test('a draining relay hands over its room with the open inputs and the notes of the hooks', async () => {
  const events: unknown[] = [];
  const [a, b] = cluster({
    onRoomCreated: (ctx) => (ctx.data.round = 3),
    onRoomResumed: (ctx) => events.push(ctx.data),
    onRoomDisposed: (_ctx, moved) => events.push({ moved }),
    onPlayerDisconnect: () => events.push('disconnect'),
    onMatchEnd: () => events.push('end'),
  });
  const players = [a.join(), a.join()];
  play(a, players, 4000);
  const openSeq = players[0].input(players[0].tick + 50);
  a.run(2);
  await a.core.drain(1000);
  a.run(2);
  assert.deepEqual(
    players.map((player) => player.last('Redirect')?.url),
    ['ws://b', 'ws://b'],
  );
  assert.equal(a.join({ room: 'another' }).last('Redirect')?.url, 'ws://b');

  for (const player of players) b.resume(player);
  b.run(1000);
  assert.deepEqual(
    players.map(({ welcome }) => [welcome.epoch, welcome.resumed]),
    [
      [2, true],
      [2, true],
    ],
  );
  assert.deepEqual(players[0].all('TailRequest'), []);
  assert.equal(players[1].entriesOf(Type.Tap).at(-1)?.seq, openSeq);
  assert.deepEqual(events, [{ moved: true }, { round: 3 }]);
  assertAgree(...players, b.join());
});

test('takes over from the longest authentic tail, and changes no tick that was seen', async () => {
  const [a, b] = cluster();
  const [behind, ahead, forger] = [a.join(), a.join(), a.join()];
  play(a, [behind, ahead, forger], 5000);
  a.wireOf(behind).severed = true;
  play(a, [ahead, forger], 300);
  a.wireOf(ahead).severed = true;
  play(a, [forger], 300);
  a.kill();
  forger.tamperWithTail = (tail) => ({ ...tail, entries: tail.entries.slice(0, -1) });
  const { tick, state } = ahead;

  assert.equal(b.resume(behind).last('Redirect')?.url, 'ws://a');
  b.run(1500);
  for (const player of [behind, forger, ahead]) b.resume(player);
  await b.runAsync(5);
  assert.deepEqual([behind, ahead, forger].map(causeOf), ['resume', 'resume', 'forked']);
  assert.deepEqual([behind.tick, behind.state], [tick, state]);
  assert.equal(ahead.welcome.lastSeq, ahead.entriesOf(Type.Tap).findLast(({ slot }) => slot === 1)?.seq);
  play(b, [behind, ahead, forger], 4000);
  assertAgree(behind, ahead, forger, b.join());
});

test('waits 2 s for tails, and a client from beyond the resumed one starts afresh, even two epochs on', async () => {
  const [a, b, c] = cluster();
  const [prompt, late] = [a.join(), a.join()];
  play(a, [prompt, late], 1000);
  a.wireOf(prompt).severed = true;
  play(a, [late], 500);
  a.kill();
  b.run(1500);
  b.resume(prompt);
  await b.runAsync(1950);
  assert.equal(prompt.welcome.epoch, 1);
  await b.runAsync(100);
  assert.equal(prompt.welcome.epoch, 2);

  play(b, [prompt], 2000);
  b.kill();
  c.run(1500);
  for (const player of [late, prompt]) c.resume(player);
  await c.runAsync(20);
  assert.deepEqual(
    [causeOf(prompt), causeOf(late), late.welcome.epoch, late.slot],
    ['resume', 'forked', 3, 1],
  );
  assertAgree(prompt, late);
});

test('learns from the tail who joined and left after the room was last stored', async () => {
  const [a, b] = cluster();
  const [stayer, leaver] = [a.join(), a.join()];
  a.run(500);
  a.line.cut = true;
  leaver.send({ type: 'Leave' });
  a.run(100);
  const unknown = a.join();
  play(a, [stayer, unknown], 1500);
  a.kill();
  b.resume(stayer);
  b.resume(unknown);
  await b.runAsync(2200);
  const presence = stayer.entries.filter(({ slot, type }) => slot === 1 && type >= Control.Join);
  assert.deepEqual(
    presence.map(({ type }) => type),
    [Control.Join, Control.Leave, Control.Join, Control.Leave, Control.Join],
  );
  assert.equal(new Set(presence.map(({ tick }) => tick)).size, 5);
  assert.deepEqual([unknown.welcome.resumed, b.room.members.length], [false, 2]);
  assertAgree(stayer, unknown);
});

test('a relay that was cut off gives way to the higher epoch', async () => {
  const [a, b] = cluster();
  const [mover, stayer] = [a.join(), a.join()];
  await split(a, b, mover);
  assert.equal(a.join(mover.resumption).closeReason, 'Unavailable');

  a.line.cut = false;
  a.run(400);
  assert.deepEqual([stayer.closeReason, a.core.rooms.size], ['Unavailable', 0]);
  assert.equal(a.resume(stayer).last('Redirect')?.url, 'ws://b');
  assert.equal(causeOf(b.resume(stayer)), 'forked');
  b.run(100);
  assertAgree(mover, stayer);
});

test('with the directory down, matches go on and take joins, and nothing moves or opens', async () => {
  const nodes = cluster();
  const [a, b] = nodes;
  const player = a.join();
  for (const node of nodes) node.line.cut = true;
  play(a, [player], 5000);
  assert.deepEqual([player.tick, a.join().slot], [300, 1]);
  assert.deepEqual(
    [b.join().closeReason, a.join({ room: 'new' }).closeReason],
    ['Unavailable', 'Unavailable'],
  );
  assert.equal(a.logs.filter(({ event }) => event === 'directory unreachable').length, 1);

  const drained = a.core.drain(60_000);
  await a.runAsync(1000);
  assert.deepEqual([player.closeReason, player.tick], [undefined, 360]);
  for (const node of nodes) node.line.cut = false;
  await a.runAsync(1000);
  await drained;
  assert.equal(b.resume(player).welcome.epoch, 2);
});

test('a room that has ended is gone from the directory, even if that was down at the time', () => {
  const [a, b] = cluster();
  const player = a.join();
  a.run(100);
  a.line.cut = true;
  a.room.context.close();
  a.run(2000);
  a.line.cut = false;
  a.run(400);
  assert.equal(b.resume(player).closeReason, 'RoomNotFound');
});

/** Hooks that note each end with its result. */
function noteEnds(): { ends: unknown[]; hooks: RoomHooks } {
  const ends: unknown[] = [];
  return { ends, hooks: { onMatchEnd: (_ctx, result) => ends.push(result) } };
}

test('a match that ended on its new relay does not come back from the one that was cut off', async () => {
  const { ends, hooks } = noteEnds();
  const [a, b] = cluster(hooks);
  const [mover, stayer] = [a.join(), a.join()];
  await split(a, b, mover);
  b.room.context.close();

  a.line.cut = false;
  a.run(400);
  assert.deepEqual([a.core.rooms.size, a.resume(stayer).closeReason, ends], [0, 'RoomNotFound', [undefined]]);
});

test('a match that ends on both sides of a cut ends once for the hooks', async () => {
  const heard: unknown[] = [];
  const [a, b] = cluster({
    onMatchEnd: (_ctx, result) => heard.push(result),
    onRoomDisposed: (_ctx, moved) => heard.push({ moved }),
  });
  const [mover] = [a.join(), a.join()];
  await split(a, b, mover);
  a.room.context.endMatch('on a');
  a.run(100);
  a.room.context.close();

  a.line.cut = false;
  a.run(400);
  b.room.context.endMatch('on b');
  b.run(100);
  assert.deepEqual(heard, [{ moved: true }, 'on b']);
});

test('with the directory down, onMatchEnd waits only if a player could have taken the match elsewhere', () => {
  const { ends, hooks } = noteEnds();
  const [a] = cluster(hooks);
  const [, , absentee] = ['whole', 'whole', 'short', 'short'].map((room) => a.join({ room }));
  a.run(500);
  a.line.cut = true;
  a.wireOf(absentee).drop();
  a.run(3000);
  for (const { context } of a.core.rooms.values()) context.endMatch(context.code);
  a.run(1000);
  assert.deepEqual(ends, ['whole']);
  a.line.cut = false;
  a.run(400);
  assert.deepEqual(ends, ['whole', 'short']);
});

test('a drain waits for an end that is not recorded, and logs its result if it has to give up', async () => {
  const { ends, hooks } = noteEnds();
  const [a] = cluster(hooks);
  const absentee = a.join();
  a.run(500);
  a.line.cut = true;
  a.wireOf(absentee).drop();
  a.room.context.endMatch('won');
  a.room.context.close();
  let closed = false;
  void a.core.drain(1000).then(async () => ((closed = true), a.core.close()));
  await a.runAsync(900);
  assert.equal(closed, false);
  await a.runAsync(300);
  const { event, result } = a.logs[a.logs.length - 1];
  assert.deepEqual([event, result, ends], ['match end not reported', '"won"', []]);
});

test('a relay that dies as onMatchEnd runs leaves no match to resume', async () => {
  let ends = 0;
  const [a, b] = cluster({
    onMatchEnd() {
      if (++ends === 1) a.kill();
    },
  });
  const player = a.join();
  a.run(500);
  a.room.context.endMatch();
  a.run(2000);
  b.resume(player);
  await b.runAsync(3000);
  assert.deepEqual([player.closeReason, ends], ['RoomNotFound', 1]);
});

test('an ended room moves for its rematch, and does not end again', async () => {
  const { ends, hooks } = noteEnds();
  const [a, b, c] = cluster(hooks);
  const player = a.join();
  a.room.context.endMatch('won');
  a.run(100);
  await a.core.drain(1000);
  assert.equal(b.resume(player).welcome.epoch, 2);
  b.kill();
  c.run(1600);
  assert.notEqual(c.join().welcome.matchId, player.welcome.matchId);
  assert.deepEqual(ends, ['won']);
});

test('a newcomer takes no room over, and gets its code once the players have had their grace', async () => {
  const { ends, hooks } = noteEnds();
  const [a, b] = cluster(hooks);
  const player = a.join();
  a.run(500);
  a.line.cut = true;
  a.run(2000);
  const early = b.join();
  await b.runAsync(2500);
  assert.deepEqual([early.closeReason, b.core.rooms.size], ['Unavailable', 0]);
  a.run(30_000);
  assert.notEqual(b.join().welcome.matchId, player.welcome.matchId);

  a.line.cut = false;
  a.run(400);
  assert.deepEqual([player.closeReason, ends], ['RoomClosed', [undefined]]);
});

function richNotes(): Record<string, unknown> {
  const ring: Record<string, unknown> = { gap: undefined, best: -Infinity };
  ring.next = ring;
  const scores = new Map([[1, { at: new Date(5), total: 2n ** 70n }]]);
  return { banned: new Set(['eve']), scores, grid: Float32Array.of(1.5, NaN), ring };
}

test('ctx.data keeps its types and cycles through a hand-over and a take-over', async () => {
  const [a, b, c] = cluster({ onRoomCreated: (ctx) => Object.assign(ctx.data, richNotes()) });
  const player = a.join();
  const drained = a.core.drain(1000);
  await a.runAsync(1100);
  await drained;
  b.resume(player);
  assert.deepEqual(b.room.context.data, richNotes());
  b.run(500);
  b.kill();
  c.run(1600);
  c.resume(player);
  await c.runAsync(20);
  assert.deepEqual(c.room.context.data, richNotes());
});

test('a room whose ctx.data cannot move says so once and stays, and a take-over saves the rest', async () => {
  class Purse {
    coins = 3;
  }
  const notes = { round: 2, purses: [new Purse()], onWin: () => 1 };
  const [a, b] = cluster({ onRoomCreated: (ctx) => Object.assign(ctx.data, notes) });
  const player = a.join();
  void a.core.drain(60_000);
  await a.runAsync(5000);
  const complaints = a.logs.filter(({ event }) => event === 'ctx.data cannot move');
  assert.deepEqual([complaints.map(({ key }) => key), player.closeReason], [['purses', 'onWin'], undefined]);

  a.kill();
  b.run(1600);
  b.resume(player);
  await b.runAsync(20);
  assert.deepEqual(b.room.context.data, { round: 2, purses: [{ coins: 3 }] });
});
