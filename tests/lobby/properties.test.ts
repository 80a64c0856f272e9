import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ECSRunner,
  InputCodec,
  LocalInputProvider,
  Replay,
  ReplayInputProvider,
  ReplayRecorder,
} from 'retick';
import type { RelayConnectionOptions } from 'retick/client';
import { simulateMatch } from 'retick/testing';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import { Lab } from '../client/lab.js';
import { problemsOf } from '../schema/support.js';
import { game, seenBy } from './game/game.js';
import { PlayerJoined, Profile, schema, Settings } from './game/gen/core.js';

const serverUrl = 'ws://a.invalid/';
const codec = await InputCodec.create(schema);
const room = { readyBarrier: true, countdownMs: 0, maxPlayers: 4 };

function openLobby(options: Partial<RelayCoreOptions> = {}, lab = new Lab(game, codec)) {
  const relay = lab.addRelay(serverUrl, { room, ...options });
  const enter = async (own: Partial<RelayConnectionOptions> = {}) => {
    const client = await lab.connect({ serverUrl, room: 'den', autoReady: false, ...own });
    const refused: string[] = [];
    client.connection.onRefused.subscribe(({ reason }) => refused.push(reason));
    await lab.run(200);
    return Object.assign(client, { refused });
  };
  return { lab, relay, enter, ctx: () => [...relay.core.rooms.values()][0].context };
}

test('the lobby shows properties live, and the systems get them once, with the join', async () => {
  const { lab, enter } = openLobby();
  const ada = await enter({ properties: { name: 'Ada', perks: [1, 2] }, roomProperties: { map: 9 } });
  const bo = await enter({ properties: { name: 'Bø 🙂', team: 200 }, roomProperties: { map: 2 } });
  const fan = await enter({ spectator: true });
  const shown: unknown[] = [];
  fan.connection.onChange.subscribe(() => shown.push(fan.connection.getProperties(Profile, 0)?.team));
  ada.connection.setProperties(Profile, { team: 1 });
  ada.connection.setProperties(Profile, { perks: [7] });
  ada.connection.setProperties(Settings, { title: '<i>Den' });
  await lab.run(100);
  assert.equal(shown.at(-1), 1);
  for (const { connection } of [ada, bo, fan]) {
    const perks = Uint8Array.of(7, 0, 0);
    assert.deepEqual(connection.getProperties(Profile, 0), {
      slot: 0,
      name: 'Ada',
      team: 1,
      perks,
      perksLength: 1,
    });
    assert.deepEqual(connection.getProperties(Settings), { title: '<i>Den', map: 5 });
    assert.equal(connection.getProperties(Profile, 1)?.name, 'Bø 🙂');
  }

  for (const { connection } of [ada, bo]) connection.setReady();
  await lab.run(300);
  const late = await enter({ properties: { name: 'Cy' } });
  await lab.run(300);
  for (const { runner } of [ada, fan, late])
    assert.deepEqual(seenBy(runner), ['map 5 x1', '0 Ada team 1 x1', '1 Bø 🙂 team 3 x1', '2 Cy team 0 x1']);
});

test("only the host sets the room's, only a player its own, and neither in the match or without end", async () => {
  const { lab, enter, ctx } = openLobby();
  const [ada, bo, fan] = [await enter(), await enter(), await enter({ spectator: true })];
  bo.connection.setProperties(Settings, { map: 2 });
  bo.connection.setProperties(Profile, { slot: 0, name: 'Fool' });
  fan.connection.setProperties(Profile, { name: 'Fan' });
  for (let team = 0; team < 31; team++) ada.connection.setProperties(Profile, { team });
  await lab.run(100);
  assert.deepEqual(
    [ada.refused, bo.refused.splice(0), fan.refused],
    [['TooMany'], ['NotAllowed', 'NotAllowed'], ['NotAllowed']],
  );
  assert.deepEqual([ctx().getProperties(Settings)?.map, ctx().getProperties(Profile, 0)?.name], [1, '']);

  ada.connection.close();
  await lab.run(200);
  assert.deepEqual([fan.connection.hostSlot, fan.connection.getProperties(Profile, 0)], [1, undefined]);
  bo.connection.setProperties(Settings, { map: 3 });
  bo.connection.setReady();
  await lab.run(200);
  bo.connection.setProperties(Settings, { map: 4 });
  bo.connection.setProperties(Profile, { team: 1 });
  await lab.run(200);
  assert.deepEqual(bo.refused, ['NotAllowed', 'NotAllowed']);
  assert.deepEqual(seenBy(bo.runner), ['map 3 x1', '1  team 0 x1']);
});

test('mistakes in properties are named, and bytes that do not fit cost the sender its seat', async () => {
  const { lab, enter, ctx } = openLobby();
  await assert.rejects(
    enter({ properties: { name: 'x'.repeat(13) } }),
    /Profile.name takes at most 12 bytes/,
  );
  await assert.rejects(enter({ roomProperties: { mpa: 1 } }), /Did you mean "map"/);
  await assert.rejects(
    new Lab().connect({ serverUrl, properties: {} }),
    /no input with `\$properties: player`/,
  );
  const [ada, bo] = [await enter(), await enter()];
  assert.throws(() => ada.connection.setProperties(PlayerJoined, {}), /no input PlayerJoined that is marked/);
  assert.throws(() => ctx().emitServerEvent(Profile, {}), /Use setProperties/);
  assert.throws(() => ctx().setProperties(Profile, { slot: 3 }), /No player has the slot 3/);
  bo.connection.session.link.send({
    type: 'SetProperties',
    owner: 'player',
    fields: [1],
    payload: Uint8Array.of(1),
  });
  await lab.run(100);
  assert.deepEqual([bo.connection.error?.reason, ctx().players.length], ['Malformed', 1]);

  for (const [inputs, message] of [
    ['A: { $properties: player, slot: uint8 }', /"slot" is generated/],
    ['A: { $properties: room, boss: entity }', /cannot hold an entity/],
    ['A: { $properties: room }, B: { $properties: room }', /"A" already holds the room's/],
    ['A: { $properties: player, $from: player }', /cannot be combined/],
    ['A: { $properties: player, $held: true }', /cannot be held/],
    ['A: { $properties: player, a: "uint8[1024]" }', /takes 1,025 bytes/],
    ['A: { properties: room }', /Options start with/],
  ] as const)
    assert.match(problemsOf(`inputs: { ${inputs} }`)[0].message, message);
});

test('hooks refuse properties, and set them at a join and in the match', async () => {
  const { lab, enter, ctx } = openLobby({
    room: { maxPlayers: 4 },
    hooks: {
      onProperties: (_ctx, _player, { data }) => data.name !== '' || 'Choose a name.',
      onPlayerJoin: (ctx, { slot }) => ctx.setProperties(Profile, { slot, team: 2 }),
      onMatchStart: (ctx) => ctx.setProperties(Settings, { map: 4 }),
    },
  });
  await assert.rejects((await enter()).created, { reason: 'Refused', message: 'Choose a name.' });
  const ada = await enter({ properties: { name: 'Ada' } });
  await lab.run(200);
  assert.deepEqual(seenBy(ada.runner), ['map 4 x1', '0 Ada team 2 x1']);
  ctx().setProperties('Profile', { slot: 0, team: 3 });
  await lab.run(200);
  assert.deepEqual(seenBy(ada.runner), ['map 4 x1', '0 Ada team 3 x2']);
  ctx().endMatch();
  await lab.run(100);
  ada.connection.setProperties(Profile, { name: '' });
  await lab.run(100);
  assert.deepEqual([ada.refused, ada.connection.getProperties(Profile)?.name], [['Hook'], 'Ada']);
});

test('a rematch keeps the slots, the properties and the host', async () => {
  const { lab, enter, ctx } = openLobby();
  const [first, second] = [await enter(), await enter()];
  const cy = await enter({ properties: { name: 'Cy' } });
  for (const { connection } of [first, second]) connection.close();
  await lab.run(100);
  const di = await enter({ properties: { name: 'Di' } });
  cy.connection.setProperties(Profile, { name: 'Cyd' });
  cy.connection.setProperties(Settings, { map: 3 });
  for (const { connection } of [cy, di]) connection.setReady();
  await lab.run(200);
  ctx().endMatch();
  await lab.run(200);
  di.connection.setProperties(Profile, { team: 1 });
  const agreed = Promise.all([di, cy].map(({ connection }) => connection.rematch()));
  await lab.run(200);
  const again = [];
  for (const connection of await agreed) {
    connection.setReady();
    again.push(await lab.connect(connection));
  }
  await lab.run(600);
  assert.deepEqual(
    again.map(({ connection }) => [connection.playerSlot, connection.hostSlot]),
    [
      [0, 2],
      [2, 2],
    ],
  );
  assert.deepEqual(seenBy(again[0].runner), ['map 3 x1', '0 Di team 1 x1', '2 Cyd team 0 x1']);
});

test('players from a queue bring their properties, and none of them is the host', async () => {
  const { lab, enter } = openLobby({ queues: { duel: { maxPlayers: 2 } } });
  const queued = {
    room: undefined,
    quickPlay: { mode: 'duel' },
    autoReady: true,
    roomProperties: { map: 4 },
  };
  const ada = await enter({ ...queued, properties: { name: 'Ada' } });
  await enter({ ...queued, properties: { name: 'Bo' } });
  await lab.run(1000);
  assert.equal(ada.connection.hostSlot, -1);
  assert.deepEqual(seenBy(ada.runner), ['map 1 x1', '0 Ada team 0 x1', '1 Bo team 0 x1']);
});

test('properties move with their room to another relay', async () => {
  const lab = new Lab(game, codec);
  const directory = new MemoryDirectory(lab.clock);
  const { relay, enter } = openLobby({ cluster: { directory, url: serverUrl } }, lab);
  const heir = lab.addRelay('ws://b.invalid/', { room, cluster: { directory, url: 'ws://b.invalid/' } });
  await lab.run(400);
  const ada = await enter({ properties: { name: 'Ada' } });
  ada.connection.setProperties(Settings, { map: 3 });
  await lab.run(100);
  void relay.core.drain();
  await lab.run(500);
  ada.connection.setReady();
  await lab.run(500);
  assert.equal(heir.core.rooms.size, 1);
  assert.deepEqual(seenBy(ada.runner), ['map 3 x1', '0 Ada team 0 x1']);
});

test('a local game has properties, and its replay too', async () => {
  const inputProvider = new LocalInputProvider();
  const runner = await ECSRunner.create({ ...game, inputProvider });
  const recorder = new ReplayRecorder(runner);
  const rival = inputProvider.addPlayer();
  inputProvider.setProperties(Profile, { name: 'Ada' });
  inputProvider.setProperties(Profile, { team: 9 });
  inputProvider.setProperties(Profile, { slot: rival.slot, name: 'Bo' });
  assert.throws(() => inputProvider.setProperties(Profile, { slot: 2 }), /No player has slot 2/);
  runner.step(2);
  assert.deepEqual(seenBy(runner), ['map 1 x1', '0 Ada team 3 x1', '1 Bo team 0 x1']);
  rival.leave();
  inputProvider.setProperties(Settings, { map: 2 });
  runner.step();
  inputProvider.addPlayer();
  runner.step();
  assert.deepEqual(seenBy(runner), ['map 2 x2', '0 Ada team 3 x1', '1  team 0 x2']);

  const replay = new ReplayInputProvider(Replay.parse(recorder.bytes()));
  const viewer = await ECSRunner.create({ ...game, inputProvider: replay });
  viewer.step(4);
  assert.deepEqual(seenBy(viewer), seenBy(runner));
});

test('simulated players have properties, which outlast a refresh and reach a replica', async () => {
  await simulateMatch({
    game,
    referee: true,
    room: { replicasOnly: false },
    async script(match) {
      const ada = await match.join({ properties: { name: 'Ada' }, roomProperties: { map: 2 } });
      const replica = await match.join({ replica: true, properties: { name: 'Bo', team: 1 } });
      ada.refresh();
      await match.run(1500);
      for (const { runner } of [ada, replica])
        assert.deepEqual(seenBy(runner), ['map 2 x1', '0 Ada team 0 x1', '1 Bo team 1 x1']);
    },
  });
  const report = await simulateMatch({ game, players: 3, seconds: 4, secondsBetweenFaults: 1 });
  assert.ok(report.inputs >= 10);
});

test('onPlayerLeave can still read the properties of the player who has left', async () => {
  const names: unknown[] = [];
  const { lab, enter, ctx } = openLobby({
    room: { maxPlayers: 4 },
    hooks: { onPlayerLeave: (room, { slot }) => names.push(room.getProperties(Profile, slot)?.name) },
  });
  await enter();
  (await enter({ properties: { name: 'Bo' } })).connection.close();
  await lab.run(200);
  assert.deepEqual([names, ctx().getProperties(Profile, 1)], [['Bo'], undefined]);
});
