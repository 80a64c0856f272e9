import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { ECSRunner } from 'retick';
import { Snapshot } from 'retick/replication';
import { createRelay, type FinalState, type RelayOptions } from 'retick/server';
import { until } from '../relay/support/sockets.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { FaultKind } from './game/faults.js';
import { BEAT_TICKS, game, gameThatSlips, schema } from './game/game.js';
import { Fault, Match } from './game/gen/core.js';
import { faultFile, openTable, playsOn, REFEREE_MODULE, sit } from './table.js';
import { describeWorld, filteredFor } from './views.js';

test('a worker thread settles a tie, serves a replica and hands the hooks a result', async (t) => {
  const accused: number[] = [];
  const beats: unknown[] = [];
  let final: FinalState | undefined;
  const { relay, rooms } = await openTable(t, {
    room: { hashIntervalTicks: 10 },
    hooks: {
      onDivergence: (_ctx, _tick, slots) => accused.push(...slots),
      onVerifiedSignal: (_ctx, { name, data }) => name === 'Beat' && beats.push(data.count),
      onFinalState: (_ctx, state) => (final = state),
    },
  });
  // With no referee, a tie would go to the first.
  const liar = await sit(t, relay.url, gameThatSlips(90));
  const honest = await sit(t, relay.url, game);
  const replica = await sit(t, relay.url);
  await until('the liar is repaired', () => accused.length > 0 && liar.runner.get(Match).noise === 0);
  rooms[0].endMatch();
  const seats = [liar, honest, replica];
  await until('all have the last tick', () =>
    seats.every(({ runner }) => runner.Simulation.verifiedTick === final?.tick),
  );

  const { tick, hash, snapshot, result } = final as FinalState;
  const count = Math.floor(tick / BEAT_TICKS);
  assert.deepEqual([accused, result], [[0], { beats: count }]);
  assert.deepEqual(
    beats,
    Array.from({ length: count }, (_, index) => index + 1),
  );
  assert.deepEqual(
    [liar, honest].map(({ runner }) => runner.Simulation.hashAt(tick)),
    [hash, hash],
  );
  const restored = await ECSRunner.create(game);
  new Snapshot(snapshot).restore(restored);
  assert.deepEqual(describeWorld(restored), describeWorld(honest.runner));
  assert.deepEqual(describeWorld(replica.runner), filteredFor(2, describeWorld(restored)));
  await until('the replica is told', () => replica.connection.refereeStatus === 'finished');
});

test('closing the relay waits for the final state', async (t) => {
  const heard: unknown[] = [];
  const { relay, rooms } = await openTable(t, {
    hooks: {
      onMatchEnd: () => heard.push('ended'),
      onFinalState: (_ctx, { tick }) => heard.push(tick),
      onRoomDisposed: () => heard.push('disposed'),
    },
  });
  await playsOn(await sit(t, relay.url));
  await relay.close();
  assert.deepEqual(heard, ['ended', rooms[0].tick, 'disposed']);
});

for (const [kind, reason] of [
  ['ExitOnce', /starting: Its thread exited with code 3\.\nden running/],
  ['HangOnce', /starting: Its thread did not answer for 2000 ms.*\nden running/],
] as const) {
  test(`after ${kind}, a new thread takes over from the referee's checkpoint`, async (t) => {
    const { relay, rooms, hears } = await openTable(t, {
      room: { checkpointIntervalTicks: 15 },
      limits: { refereeStallMs: 2000 },
    });
    const replica = await sit(t, relay.url);
    const statuses = new Set<unknown>();
    await playsOn(replica);
    replica.connection.onChange.subscribe(() => statuses.add(replica.connection.refereeStatus));
    const faultTick = rooms[0].emitServerEvent(Fault, { kind: FaultKind[kind] });
    await hears(reason);
    await until('the replica is past the fault', () => replica.runner.Simulation.tick > faultTick + 20);
    assert.deepEqual([...statuses], ['starting', 'running']);
  });
}

test('a referee that keeps crashing is given up, and costs no other room its own', async (t) => {
  const { relay, rooms, notices, hears } = await openTable(t);
  const [player, replica] = [await sit(t, relay.url, game), await sit(t, relay.url)];
  const neighbour = await sit(t, relay.url, undefined, 'next-door');
  rooms[0].emitServerEvent(Fault, { kind: FaultKind.Exit });
  await hears(/den failed: It crashed 3 times/);
  await until(
    'the clients are told',
    () => player.connection.refereeStatus === 'failed' && replica.connection.error,
  );
  assert.match(replica.connection.error?.message ?? '', /referee has failed/);
  await assert.rejects(sit(t, relay.url), { reason: 'Refused', message: /working referee/ });
  const { tick } = rooms[1];
  await until('the neighbour has caught up', () => neighbour.runner.Simulation.tick > tick);
  await playsOn(player);
  assert.doesNotMatch(notices.join('\n'), /next-door failed/);
});

test('a system that throws is named to the hook but not to the clients, whose votes count again', async (t) => {
  const { relay, rooms, hears } = await openTable(t, { room: { checkpointIntervalTicks: 30 } });
  const [player, replica] = [await sit(t, relay.url, game), await sit(t, relay.url)];
  const faultTick = rooms[0].emitServerEvent(Fault, { kind: FaultKind.Throw });
  await hears(new RegExp(`failed: FaultSystem failed on tick ${faultTick}: The treasure[^]*faulty\\.ts`));
  await until('the replica is told', () => replica.connection.error);
  assert.doesNotMatch(replica.connection.error?.message ?? '', /treasure/);
  await until('a player joins from a later checkpoint', async () => {
    await playsOn(player, 30);
    const { runner } = await sit(t, relay.url, game);
    runner.dispose();
    return runner.Simulation.verifiedTick > faultTick;
  });
});

test('the room plays on while its referee lags, says so, and says when it has caught up', async (t) => {
  const { relay, rooms, hears } = await openTable(t, {
    limits: { refereeLagMs: 500, refereeStallMs: 60_000 },
  });
  const [player, replica] = [await sit(t, relay.url, game), await sit(t, relay.url)];
  const faultTick = rooms[0].emitServerEvent(Fault, { kind: FaultKind.Wait });
  await until(
    'the player is far past the fault',
    () => player.runner.Simulation.verifiedTick > faultTick + 45,
  );
  await until('both are told', () =>
    [player, replica].every((seat) => seat.connection.refereeStatus === 'lagging'),
  );
  await hears(/lagging: It is \d+ ms behind/);
  assert.ok(
    replica.runner.Simulation.tick < faultTick,
    'The replica has ticks that the referee has not played',
  );
  rmSync(faultFile);
  await until('it has caught up', () => player.connection.refereeStatus === 'running');
  await playsOn(replica, 60);
});

test('a referee that falls too far behind is given up', async (t) => {
  let disposals = 0;
  const { relay, rooms, hears } = await openTable(t, {
    hooks: { onRoomDisposed: () => disposals++ },
    limits: { refereeGiveUpMs: 1000, refereeStallMs: 60_000 },
  });
  const player = await sit(t, relay.url, game);
  rooms[0].emitServerEvent(Fault, { kind: FaultKind.Wait });
  await hears(/failed: It fell over 1000 ms behind/);
  await playsOn(player);
  rooms[0].close();
  assert.equal(disposals, 1);
});

test("the game's module, and not the first client, sets the size of the world", async (t) => {
  const { relay } = await openTable(t, { room: { fps: 20 } });
  await assert.rejects(
    sit(t, relay.url, { ...game, config: { maxEntities: 4_000_000 } }),
    /maxEntities|4000000/,
  );
  const { fps, maxPlayers } = (await sit(t, relay.url)).runner.config;
  assert.deepEqual([fps, maxPlayers], [20, 4]);
});

test('a mistake in the options or the module stops the relay from starting', async (t) => {
  const from = JSON.stringify(fileURLToPath(REFEREE_MODULE));
  const folder = tempDirInProject({
    'misspelt.ts': `export { schema, systems } from ${from}; export const referee = { relevence() {} };`,
    'other.ts': `export const schema = { hash: 'feed', components: [] }; export const systems = [];`,
  });
  const { port } = (await openTable(t)).relay;
  const mistakes: [Partial<RelayOptions>, RegExp][] = [
    [{ referee: join(folder, 'missing.ts') }, /There is no file/],
    [{ referee: join(folder, 'misspelt.ts') }, /no "relevence". Did you mean "relevance"/],
    [{ referee: join(folder, 'other.ts') }, /is feed, but the relay's is/],
    [{ referee: game as never }, /path or file: URL/],
    [{ referee: REFEREE_MODULE, telemetry: { port } }, /EADDRINUSE/],
    [{ telemetry: true }, /telemetry needs a referee/],
    [{ room: { replicasOnly: true } }, /replicasOnly needs a referee/],
    [{ hooks: { onFinalState: () => undefined } }, /onFinalState needs a referee/],
  ];
  for (const [options, message] of mistakes)
    await assert.rejects(createRelay({ schema, ...options }), message);
});
