import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BotInputs, Control, InputCodec, LocalInputProvider } from 'retick';
import type { RelayConnectionOptions } from 'retick/client';
import { simulateMatch } from 'retick/testing';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import type { RoomContext, RoomHooks } from '../../relay-server/hooks.js';
import { Lab, type LabClient } from '../client/lab.js';
import { Type } from '../relay/support/schema.js';
import { Stage } from '../relay/support/stage.js';
import { game, gameWithBots } from './game.js';
import { createRunner, Move, Player, Profile, schema, Shoot } from './gen/core.js';

const codec = await InputCodec.create(schema);
const serverUrl = 'ws://a.invalid/';
const byTicket: RelayCoreOptions['authenticate'] = ({ ticket }) =>
  !!ticket && { subject: ticket.split('#')[0] };

function setUp(options: Partial<RelayCoreOptions> = {}) {
  const lab = new Lab(game, codec);
  const heard: string[] = [];
  let context!: RoomContext;
  const note = (what: string) => (_ctx, player) => void heard.push(`${what} ${player.slot}`);
  const hooks: RoomHooks = {
    onRoomCreated: (ctx) => (context = ctx),
    onPlayerDisconnect: note('drop'),
    onPlayerReconnect: note('back'),
    onPlayerLeave: note('leave'),
    ...options.hooks,
  };
  const room = { maxPlayers: 4, fps: 30, countdownMs: 0, ...options.room };
  lab.addRelay(serverUrl, { ...options, room, hooks });
  const enter = async (more: Partial<RelayConnectionOptions> = {}): Promise<LabClient> => {
    const client = await lab.connect({ serverUrl, room: 'den', ...more });
    await lab.run(300);
    return client;
  };
  return { lab, heard, enter, ctx: () => context };
}

const playerOn = ({ runner }: LabClient): Player => runner?.get(Player) as Player;

test('the same code seats a second player locally and online, where its inputs are predicted', async () => {
  const inputProvider = new LocalInputProvider();
  const local = await createRunner({ ...game, inputProvider });
  const { lab, enter, heard } = setUp();
  const page = await enter({ conditions: { latencyMs: 100 } });
  await lab.run(1500);
  const rivals = [inputProvider, page.provider].map((provider) =>
    provider.addPlayer({ properties: { team: 9 } }),
  );
  await lab.run(1000);
  assert.deepEqual(await Promise.all(rivals.map(({ seated }) => seated)), [1, 1]);

  const { rollbacks } = page.runner!.Simulation.stats;
  for (const rival of rivals) rival.addRPC(Shoot, { power: 200 });
  local.step();
  while (playerOn(page).shots[1] === 0) await lab.run(1);
  const { tick, verifiedTick } = page.runner!.Simulation;
  assert.ok(verifiedTick < tick - 1);
  await lab.run(1000);
  assert.equal(page.runner!.Simulation.stats.rollbacks, rollbacks);
  for (const { joins, power, team } of [local.get(Player), playerOn(page)])
    assert.deepEqual([joins[1], power[0], power[1], team[1]], [1, 0, 9, 3]);

  rivals[1].leave();
  await lab.run(500);
  assert.deepEqual([heard, rivals[1].slot, page.connection.state], [['leave 1'], -1, 'connected']);
});

test('tickets, hooks and limits see each player, and a refusal leaves the page playing', async () => {
  const asked: unknown[] = [];
  const { lab, enter, heard, ctx } = setUp({
    authenticate: byTicket,
    limits: { playersPerConnection: 3 },
    hooks: {
      onJoinRequest: (_ctx, { identity, sharesWith }) =>
        identity?.subject !== 'eve' || `Not with ${sharesWith?.slot}.`,
      onInput: (_ctx, { slot, identity }) => void asked.push([slot, identity?.subject]),
    },
  });
  const page = await enter({ ticket: 'ada' });
  const add = async (ticket?: string | (() => Promise<string>)) => {
    const player = page.provider.addPlayer({ ticket });
    await lab.run(200);
    return player;
  };
  await assert.rejects((await add()).seated, { reason: 'Unauthorized' });
  await assert.rejects(
    (await add(() => Promise.reject(new Error('down')))).seated,
    /join ticket: Error: down/,
  );
  await assert.rejects((await add('ada')).seated, /in the room already/);
  await assert.rejects((await add('eve')).seated, /Not with 0/);
  const [bo, cy] = [await add(async () => 'bo'), await add('cy')];
  await assert.rejects((await add('di')).seated, /may hold 3 players/);
  cy.addRPC(Shoot);
  await lab.run(200);
  assert.deepEqual(asked, [[2, 'cy']]);

  const own = await enter({ ticket: 'cy' });
  assert.deepEqual([own.connection.playerSlot, cy.error?.reason], [2, 'Replaced']);
  ctx().kick(1);
  await lab.run(200);
  assert.deepEqual([bo.slot, bo.error?.reason, page.connection.state], [-1, 'Kicked', 'connected']);
  await add('bo');
  page.connection.close();
  await lab.run(200);
  assert.deepEqual([heard, ctx().players.length], [['leave 1', 'leave 0', 'leave 1'], 1]);
});

test('onJoinRequest can choose the slot of a further player', async () => {
  const { lab, enter } = setUp({
    hooks: { onJoinRequest: (_ctx, { sharesWith }) => ({ slot: sharesWith && 3 }) },
  });
  const rival = (await enter()).provider.addPlayer();
  await lab.run(200);
  assert.equal(rival.slot, 3);
});

test('players come back with their page: after a drop, a long outage and a refresh', async () => {
  const left: number[] = [];
  await simulateMatch({
    game: gameWithBots,
    roundTripMs: 60,
    room: { graceMs: 3000 },
    hooks: { onPlayerLeave: (_ctx, { slot }) => left.push(slot) },
    async script(match) {
      const bots = (await match.join()).runner.get(BotInputs);
      const page = await match.join({ playersPerPage: 3 });
      const slots = () => [page.connection.playerSlot, ...page.addedPlayers.map(({ slot }) => slot)];
      const seats = () => [1, 2, 3].map((slot) => bots.seatOf(slot)).join();
      const recovery = async (): Promise<void> => {
        await match.runUntil(() => seats() === 'away,away,away', 1000);
        await match.runUntil(() => seats() === 'playing,playing,playing', 15_000);
        await match.run(500);
        assert.deepEqual(slots(), [1, 2, 3]);
      };
      await match.run(1000);
      page.drop(500);
      await recovery();
      page.refresh(1000);
      await recovery();
      assert.deepEqual(left, []);
      page.drop(4000);
      await recovery();
      assert.deepEqual(left, [1, 2, 3]);

      page.drop(300);
      page.addedPlayers[0].leave();
      await match.runUntil(() => seats() === 'playing,empty,playing', 2500);
    },
  });
});

test('what each player holds is sent again after a hidden tab', async () => {
  await simulateMatch({
    game,
    playersPerPage: 2,
    inputs: (_tick, addRPC) => addRPC(Move, { x: 1 }),
    async script(match) {
      const page = await match.join();
      await match.run(1000);
      page.hide(1000);
      await match.run(2500);
      const moves = match.log.filter(({ type }) => type === codec.typeOf(Move));
      assert.deepEqual(
        moves.map(({ slot }) => slot),
        [0, 1, 0, 1],
      );
    },
  });
});

test('a page of three is one vote, and is outvoted by two pages of one', async () => {
  const verdicts: unknown[] = [];
  const { activity } = await simulateMatch({
    game,
    roundTripMs: 60,
    room: { maxPlayers: 5 },
    hooks: { onDivergence: (_ctx, _tick, slots, tie) => verdicts.push([slots, tie]) },
    async script(match) {
      const crowd = await match.join({ playersPerPage: 3 });
      await match.run(300);
      await match.join();
      await match.join();
      await match.run(500);
      crowd.diverge();
      await match.run(3000);
    },
  });
  assert.deepEqual([verdicts[0], activity.repairs], [[[0], false], 1]);
});

test('shared pages lose no input under every fault, beside bots and a replica', async () => {
  for (const seed of [1, 2, 3]) {
    const options = {
      seed,
      players: 3,
      replicas: 1,
      playersPerPage: 2,
      seconds: 15,
      secondsBetweenFaults: 1.5,
    };
    const report = await simulateMatch({ game: gameWithBots, room: { maxPlayers: 6 }, ...options });
    assert.ok(report.inputs > 100);
  }
});

test('a lobby counts every player, and a rematch keeps their slots and properties', async () => {
  const { lab, enter, ctx } = setUp({ authenticate: byTicket, room: { readyBarrier: true, minPlayers: 3 } });
  const page = await enter({ ticket: 'ada' });
  const bo = page.provider.addPlayer({ ticket: 'bo#1' });
  await lab.run(300);
  page.connection.setProperties(Profile, { slot: bo.slot, team: 2 });
  await lab.run(300);
  assert.equal(page.connection.state, 'lobby');
  page.provider.addPlayer({ ticket: 'cy' });
  await lab.run(600);
  ctx().endMatch();
  await lab.run(300);
  const next = page.connection.rematch();
  await lab.run(500);
  lab.dispose(page);
  const again = await lab.connect(await next);
  await lab.run(300);
  const players = ['cy', 'bo#2'].map((ticket) => again.provider.addPlayer({ ticket }));
  await lab.run(1000);
  assert.deepEqual([again.connection.state, ...players.map(({ slot }) => slot)], ['connected', 2, 1]);
  assert.deepEqual([...playerOn(again).team], [0, 2, 0, 0]);
});

test('when the relay dies, the next one has every player and each input once', async () => {
  const lab = new Lab(game, codec);
  const directory = new MemoryDirectory(lab.clock);
  const [first] = [serverUrl, 'ws://b.invalid/'].map((url) =>
    lab.addRelay(url, { cluster: { directory, url } }),
  );
  await lab.run(2000);
  const page = await lab.connect({ serverUrl, room: 'den' });
  await lab.run(300);
  const rival = page.provider.addPlayer();
  await lab.run(300);
  for (let shot = 0; shot < 60; shot++) {
    rival.addRPC(Shoot);
    rival.addRPC(Move, { x: 1 });
    await lab.run(50);
    if (shot !== 40) continue;
    first.die();
    page.link.drop(0, false);
  }
  await lab.run(12_000);
  const { shots, joins, x } = playerOn(page);
  const before = x[1];
  await lab.run(500);
  assert.deepEqual([page.connection.stats.reconnects, rival.slot, shots[1], joins[1]], [1, 1, 60, 1]);
  assert.ok(x[1] > before);
});

test("the relay takes no input for another page's slot, and no players from a spectator", () => {
  const stage = new Stage();
  const [page, other, spectator] = [stage.join(), stage.join(), stage.join({ role: 'spectator' })];
  for (const puppet of [page, spectator]) puppet.send({ type: 'AddPlayer', id: 1 });
  stage.run(20);
  const inputs = [0, 2].map((slot, i) => ({
    seq: i + 1,
    tick: 0,
    type: Type.Tap,
    payload: Uint8Array.of(1),
    slot,
  }));
  other.send({ type: 'Inputs', inputs });
  other.send({ type: 'AddPlayer', id: 1, playerId: page.last('PlayerAdded')?.playerId });
  stage.run(50);
  assert.deepEqual(
    other.all('InputRefused').map(({ reason }) => reason),
    ['NotPlaying', 'NotPlaying'],
  );
  assert.deepEqual(
    [other, spectator].map((puppet) => puppet.last('PlayerRemoved')?.reason),
    ['RoomNotFound', 'Refused'],
  );
  assert.equal(page.entriesOf(Control.Join).length, 3);
});

test('a seat that a refreshed page does not claim is given up after the grace period', () => {
  const stage = new Stage({ room: { graceMs: 1000 } });
  const old = stage.join();
  old.send({ type: 'AddPlayer', id: 1 });
  stage.run(2000);
  const page = stage.join({ resumeToken: old.welcome.resumeToken });
  stage.run(900);
  assert.deepEqual(page.entriesOf(Control.Leave), []);
  stage.run(300);
  assert.deepEqual(
    page.entriesOf(Control.Leave).map(({ slot }) => slot),
    [1],
  );
});

test('spectators and replicas cannot add players', async () => {
  await simulateMatch({
    game,
    referee: true,
    async script(match) {
      const replica = await match.join({ replica: true });
      const spectator = await match.join({ spectator: true });
      for (const { runner } of [replica, spectator])
        assert.throws(
          () => runner.InputProviderInstance.addPlayer(),
          /Only a local game or an online player/,
        );
    },
  });
});

test('after an outage that cost them their seats, all of a page bring the properties that they last had', async () => {
  const { lab, enter, heard, ctx } = setUp({ room: { graceMs: 500 } });
  await enter();
  const page = await enter({ properties: { team: 1 } });
  const rival = page.provider.addPlayer({ properties: { team: 1 } });
  await lab.run(300);
  ctx().setProperties(Profile, { slot: 1, team: 2 });
  ctx().setProperties(Profile, { slot: 2, team: 3 });
  await lab.run(100);
  page.link.drop(2000, false);
  await lab.run(8000);
  assert.ok(heard.includes('leave 2'));
  assert.deepEqual(
    [page.connection.playerSlot, rival.slot].map((slot) => ctx().getProperties(Profile, slot)?.team),
    [2, 3],
  );
});
