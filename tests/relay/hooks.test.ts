import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LeaveReason, type RoomContext, type RoomHooks } from '../../relay-server/index.js';
import { Input } from '../../ts/index.js';
import { Control, SERVER_SLOT } from '../../ts/network/protocol/index.js';
import { assertAgree } from './support/puppet.js';
import { move, Type } from './support/schema.js';
import { Stage } from './support/stage.js';

const NOTICES = [
  'onRoomCreated',
  'onMatchStart',
  'onPlayerJoin',
  'onPlayerDisconnect',
  'onPlayerReconnect',
  'onClientFailure',
  'onPlayerLeave',
  'onMatchEnd',
  'onRoomDisposed',
] as const;

function liveOneLife(hooks: RoomHooks): Stage {
  const stage = new Stage({ hooks });
  const player = stage.join();
  stage.wireOf(player).drop();
  stage.resume(player).send({ type: 'Failure', tick: 3, system: 'Physics', message: 'Oops' });
  stage.run(100);
  assert.equal(player.tick, 6);
  player.send({ type: 'Leave' });
  stage.run(3000);
  assert.equal(stage.core.rooms.size, 0);
  return stage;
}

test('calls each hook once, in the order of a life', () => {
  const calls: string[] = [];
  liveOneLife(Object.fromEntries(NOTICES.map((name) => [name, () => calls.push(name)])));
  assert.deepEqual(calls.toSorted(), NOTICES.toSorted());
  assert.deepEqual(calls.slice(3), NOTICES.slice(3));
  assert.equal(calls[0], 'onRoomCreated');
});

test('hooks that throw or reject are logged, and take nothing down', async () => {
  const failures = [
    (): never => assert.fail('thrown'),
    (): Promise<never> => Promise.reject(new Error('rejected')),
  ];
  for (const fail of failures) {
    const stage = liveOneLife(Object.fromEntries(NOTICES.map((name) => [name, fail])));
    await stage.runAsync(1);
    const failed = stage.logs.filter(({ event }) => event === 'hook failed').map(({ hook }) => hook);
    assert.deepEqual(failed.sort(), NOTICES.toSorted());
  }
});

test('emitServerEvent takes a generated class, and replaces the default event of its hook alone', () => {
  class Round extends Input<{ round: number }> {
    static readonly schemaName = 'Round';
  }
  const stage = new Stage({
    hooks: { onPlayerJoin: (ctx, player) => ctx.emitServerEvent(Round, { round: player.slot + 5 }) },
  });
  const player = stage.join();
  stage.join().send({ type: 'Leave' });
  stage.run(100);
  assert.deepEqual(player.entriesOf(Type.Round)[0], {
    tick: 1,
    slot: SERVER_SLOT,
    type: Type.Round,
    seq: 1,
    payload: Uint8Array.of(5),
  });
  assert.deepEqual(
    [player.entriesOf(Type.PlayerJoined).length, player.entriesOf(Type.PlayerLeft).length],
    [0, 1],
  );
  assert.throws(() => stage.room.context.emitServerEvent('Nope'), /no input named Nope/);
  assert.throws(() => stage.room.context.emitServerEvent('Move'), /Move is held/);
});

test('onJoinRequest refuses with its own words, fails closed, and may take its time', async () => {
  const answers = [
    (): Promise<boolean> => new Promise((resolve) => stage.clock.schedule(() => resolve(true), 3000)),
    (): string => 'Members only.',
    (): never => assert.fail('broken'),
  ];
  const stage: Stage = new Stage({ hooks: { onJoinRequest: () => answers.shift()?.() } });
  const slow = stage.join();
  assert.deepEqual(stage.join().last('Closing'), {
    type: 'Closing',
    reason: 'Refused',
    message: 'Members only.',
  });
  assert.equal(stage.join().closeReason, 'Refused');
  await stage.runAsync(3100);
  assert.equal(slow.slot, 0);
  stage.wireOf(slow).drop();
  answers.push(() => 'Asked again.');
  assert.equal(stage.resume(slow).welcome.resumed, true);
});

test('onJoinRequest chooses a slot, and one that is taken or does not exist is refused', () => {
  const answers = [{ slot: 2 }, { slot: undefined }, { slot: 2 }, { slot: 4 }, { slot: 0.5 }, { seat: 1 }];
  const stage = new Stage({
    room: { maxPlayers: 4 },
    hooks: { onJoinRequest: () => (answers.shift() ?? { slot: 2 }) as { slot: number } },
  });
  const [chosen, other, ...refused] = [...answers].map(() => stage.join());
  assert.deepEqual([chosen.slot, other.slot], [2, 0]);
  assert.deepEqual(
    refused.map((client) => client.closeReason),
    ['RoomFull', 'Refused', 'Refused', 'Refused'],
  );
  assert.match(String(stage.logs.find(({ event }) => event === 'hook failed')?.error), /0 to 3, not 4/);
  assert.equal(stage.join({ role: 'spectator' }).slot, -1);
  stage.room.context.kick(2);
  assert.equal(stage.join().slot, 2);
});

test('joins that wait on a hook together cannot overfill the room', async () => {
  const stage = new Stage({ room: { maxPlayers: 2 }, hooks: { onJoinRequest: () => Promise.resolve(true) } });
  const clients = [stage.join(), stage.join(), stage.join()];
  await stage.runAsync(10);
  assert.deepEqual(
    clients.map((client) => client.closeReason),
    [undefined, undefined, 'RoomFull'],
  );
});

test('onInput sees sanitised data, and refuses by false or by throwing', () => {
  const seen: unknown[] = [];
  const stage = new Stage({
    hooks: {
      onInput(_ctx, _player, { name, tick, data }) {
        seen.push([name, tick, { ...data }]);
        assert.notEqual(data.count, 3);
        return data.count !== 2;
      },
    },
  });
  const player = stage.join();
  player.input(4, Type.Move, move(Infinity));
  for (const count of [1, 2, 3]) player.input(4, Type.Tap, Uint8Array.of(count));
  stage.run(100);
  assert.deepEqual(seen[0], ['Move', 4, { x: 0 }]);
  assert.deepEqual(
    player.all('InputRefused').map(({ seq, reason }) => [seq, reason]),
    [
      [3, 'Hook'],
      [4, 'Hook'],
    ],
  );
  assert.equal(player.entriesOf(Type.Tap).length, 1);
});

test('a player kicked from inside onInput leaves nothing after the leave', () => {
  const stage = new Stage({ hooks: { onInput: (ctx, player) => void ctx.kick(player.slot, 'No tapping.') } });
  const [other, kicked] = [stage.join(), stage.join()];
  kicked.input(9);
  stage.run(200);
  assert.deepEqual(kicked.last('Closing'), { type: 'Closing', reason: 'Kicked', message: 'No tapping.' });
  assert.deepEqual(
    other.entries.filter(({ slot }) => slot === 1).map(({ type }) => type),
    [Control.Join, Control.Leave],
  );
  assert.equal(other.entriesOf(Type.PlayerLeft)[0].payload[1], LeaveReason.Kicked);
});

test('endMatch seals the events emitted with it, then stops and gives everyone the result', () => {
  const results: unknown[] = [];
  const onTick = (ctx: RoomContext, tick: number): void => {
    if (tick !== 30) return;
    ctx.emitServerEvent('Round', { round: 9 });
    ctx.endMatch({ winner: 1 });
  };
  const stage = new Stage({ hooks: { onTick, onMatchEnd: (_ctx, result) => results.push(result) } });
  const [present, away] = [stage.join(), stage.join()];
  stage.wireOf(away).drop();
  stage.run(2000);
  stage.resume(away);
  for (const player of [present, away]) {
    assert.deepEqual(player.last('MatchEnded'), { type: 'MatchEnded', tick: 31, resultJson: '{"winner":1}' });
    assert.deepEqual([player.tick, player.entriesOf(Type.Round)[0].tick], [31, 31]);
  }
  assertAgree(present, away);
  assert.equal(stage.join().closeReason, 'RoomClosed');
  stage.run(60_000);
  assert.deepEqual([results, stage.core.rooms.size], [[{ winner: 1 }], 0]);
});

test('no hook is called after onRoomDisposed', () => {
  const calls: string[] = [];
  const hooks: RoomHooks = {
    onPlayerJoin: (ctx) => ctx.close(),
    onMatchStart: () => calls.push('start'),
    onPlayerLeave: () => calls.push('leave'),
    onRoomDisposed: () => calls.push('disposed'),
  };
  const stage = new Stage({ hooks });
  stage.join();
  assert.deepEqual(calls, ['disposed']);
});

test('any hook may close the room, which then leaves no timer behind', () => {
  for (const name of [...NOTICES, 'onTick']) {
    const stage = new Stage({ hooks: { [name]: (ctx: RoomContext) => ctx.close() } });
    const player = stage.join();
    stage.run(100);
    player.send({ type: 'Leave' });
    stage.run(3000);
    assert.equal(stage.core.rooms.size, 0, name);
    assert.ok(
      player.closeReason === 'RoomClosed' || player.closeReason === 'Left',
      `${name}: ${player.closeReason}`,
    );
    void stage.core.close();
    stage.run(1000);
    assert.equal(stage.clock.runNext(Infinity), false, name);
  }
});
