import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { DrainInputs, SignalEvent } from 'retick';
import { RelayConnection, ReplicaInputProvider } from 'retick/client';
import { type DisplayObject, EntityViews } from 'retick/pixi';
import { Replication } from 'retick/replication';
import type { RoomContext } from 'retick/server';
import { decodeRelayMessage } from '../../ts/network/protocol/index.js';
import { snapshotRequest } from '../../ts/network/protocol/replica-messages.js';
import { game } from './game/game.js';
import {
  Beat,
  Bodies,
  Body,
  FieldWrite,
  GlowingBodies,
  Look,
  Match,
  Move,
  Ownership,
  Player,
  Tap,
} from './game/gen/core.js';
import { type LabClient, RefereeLab } from './lab.js';
import type { WorldDescription } from './views.js';

const goRight: DrainInputs = (_tick, addRPC) => addRPC(Move, { x: 1, y: 0 });
const newest = (lab: RefereeLab): WorldDescription => lab.truth.get(lab.truth.size) as WorldDescription;
const scoutOf = ({ runner, connection }: LabClient): number =>
  runner.get(Player).scout.get(connection.playerSlot);
const isUnbroken = (counts: number[]): boolean => counts.every((count, index) => count === counts[0] + index);

test('a replica runs no systems, and gets columns, filters and Verified signals', async () => {
  const lab = new RefereeLab();
  const { runner, connection } = await lab.join({ drainInputs: goRight });
  const heard: string[] = [];
  const beat = runner.get(Beat);
  for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const)
    beat[stream].subscribe(({ tick }) => heard.push(`${stream} ${tick - runner.Simulation.tick}`));
  let systemsRun = 0;
  runner.Simulation.observe({ beforeSystem: () => void systemsRun++ });
  const [glowing, inSight] = [new Set<number>(), new Set<number>()];
  for (let frame = 0; frame < 300; frame++) {
    await lab.run(1);
    for (const row of runner.get(GlowingBodies)) glowing.add(row);
    inSight.add(runner.get(Bodies).length);
  }
  assert.deepEqual([systemsRun, connection.refereeStatus], [0, 'running']);
  assert.deepEqual(
    heard,
    Array<string[]>(runner.get(Match).beats).fill(['Predicted 0', 'Verified 0']).flat(),
  );
  assert.ok(glowing.size > 3 && inSight.size > 3 && Math.max(...inSight) < 20, [...inSight].join());
});

test('a view of a replica moves smoothly on a jittery link, at twice the tick rate', async () => {
  const lab = new RefereeLab({ room: { fps: 30 } });
  const client = await lab.join({ drainInputs: goRight });
  client.link.quality.jitterMs = 60;
  const { runner } = client;
  const { x, y } = runner.get(Body).unsafe;
  const nothing = (): undefined => undefined;
  const create = (): DisplayObject => ({
    x: 0,
    y: 0,
    rotation: 0,
    removeFromParent: nothing,
    destroy: nothing,
  });
  const pose = { x, y, teleportDistancePx: 50 };
  const views = new EntityViews(runner, {
    filter: runner.get(Bodies),
    parent: { addChild: nothing },
    create,
    pose,
  });
  const drawn: number[] = [];
  for (let frame = 0; frame < 600; frame++) {
    await lab.run(1);
    views.update(1000 / 60);
    assert.equal(views.size, runner.get(Bodies).length);
    drawn.push(views.get(scoutOf(client))?.x ?? NaN);
  }
  const steps = drawn.map((at, frame) => at - drawn[frame - 1]).slice(180);
  const uneven = steps.filter((step) => !(Math.abs(step - 0.5) < 0.06));
  // The scout wraps around the world twice, which is a jump and a tick at rest.
  assert.ok(uneven.length <= 6, uneven.join());
});

test('writes reach only what the replica owns', async () => {
  const lab = new RefereeLab();
  const [first, second] = [await lab.join(), await lab.join()];
  await lab.run(300);
  const replication = first.runner.get(Replication);
  const scoutOn = ({ runner }: LabClient, slot: number): number =>
    [...runner.get(Bodies)].find(
      (row) => runner.get(Ownership).has(row) && runner.get(Ownership).unsafe.slot[row] === slot,
    )!;
  const [own, other] = [scoutOn(first, 0), scoutOn(first, 1)];
  const [paint, x] = [replication.fieldId(Look, 'paint'), replication.fieldId(Body, 'x')];
  const writes = [
    [own, paint],
    [other, paint],
    [own, x],
    [other, x],
  ];
  assert.deepEqual(
    writes.map(([row, field]) => replication.mayWrite(0, field, row)),
    [true, false, false, false],
  );
  for (const [entity, field] of writes) first.runner.addRPC(FieldWrite, { entity, field, value: 7 });
  await lab.run(300);
  const seenBySecond = (row: number): number[] => [
    second.runner.get(Look).unsafe.paint[row],
    second.runner.get(Body).unsafe.x[row],
  ];
  assert.deepEqual([scoutOn(second, 0), scoutOn(second, 1)].map(seenBySecond), [
    [7, 40],
    [0, 50],
  ]);
});

test('a damaged delta is refused, and a snapshot heals the gap with its signals', async () => {
  const lab = new RefereeLab();
  const client = await lab.join({ drainInputs: goRight });
  await lab.run(200);
  client.alter = (bytes) => {
    if (bytes.length < 60) return bytes;
    client.alter = (sound) => sound;
    return bytes.with(50, bytes[50] ^ 1);
  };
  const late: SignalEvent<unknown>[] = [];
  client.runner.get(Beat).Verified.subscribe((event) => event.late && late.push(event));
  await lab.run(2000);
  assert.deepEqual(
    [client.stats.refusedDeltas, client.stats.snapshots, client.connection.stats.reconnects],
    [1, 2, 0],
  );
  assert.ok(client.beats.length > 10 && isUnbroken(client.beats) && late.length > 2, client.beats.join());
});

test('a replica that reconnects while hidden, and then stays hidden, loses no signal', async () => {
  const lab = new RefereeLab();
  const client = await lab.join();
  await lab.run(1200);
  client.hidden = true;
  await lab.run(600);
  client.link.drop(500, false);
  await lab.run(8000);
  client.hidden = false;
  await lab.run(1500);
  assert.ok(client.beats.length > 60 && isUnbroken(client.beats), client.beats.join());
});

test('however often a replica asks, it gets one snapshot a second', async () => {
  const lab = new RefereeLab();
  const client = await lab.join();
  for (let id = 2; id < 182; id++) {
    client.connection.session.link.send(snapshotRequest.encode({ id, heardTick: -1 }));
    await lab.run(1);
  }
  const ticks = client.received
    .map(decodeRelayMessage)
    .flatMap((sent) => (sent.type === 'Chunk' ? sent.tick : []));
  assert.ok(
    ticks.length >= 3 && ticks.slice(1).every((tick, index) => tick - ticks[index] >= 59),
    ticks.join(),
  );
  client.connection.session.link.send({ type: 'Extension', channel: 'replica', data: Uint8Array.of(0x80) });
  await lab.run(100);
  assert.equal(client.connection.error?.reason, 'Malformed');
});

test('a held input is released in an outage, and taken up again after it', async () => {
  const lab = new RefereeLab();
  const client = await lab.join({ drainInputs: goRight });
  const travel = async (): Promise<number> => {
    const xOf = (): number => newest(lab).bodies.find(({ owner }) => owner === 0)?.x ?? NaN;
    const before = xOf();
    await lab.run(160);
    return (xOf() - before + 120) % 120;
  };
  await lab.run(200);
  client.link.stall('up', 1500);
  await lab.run(1000);
  const stalled = await travel();
  await lab.run(1000);
  assert.deepEqual([stalled, await travel()], [0, 10]);
});

test('an input that a hook refuses is reported to the replica', async () => {
  const lab = new RefereeLab({ hooks: { onInput: (_ctx, _player, { data }) => data.count !== 2 } });
  const { runner } = await lab.join();
  const refused: unknown[] = [];
  (runner.InputProviderInstance as ReplicaInputProvider).onInputRefused.subscribe(({ seq }) =>
    refused.push(seq),
  );
  for (const count of [1, 2, 3]) runner.addRPC(Tap, { count });
  await lab.run(300);
  assert.deepEqual([refused, runner.get(Player).taps[0]], [[2], 2]);
});

test("a slot's next player starts from nothing, and hears none of the last one's events", async () => {
  const lab = new RefereeLab({ room: { maxPlayers: 2 } });
  const [first] = [await lab.join(), await lab.join()];
  await lab.run(1000);
  first.runner.dispose();
  await lab.run(500);
  const { beats } = newest(lab);
  const next = await lab.join({ drainInputs: goRight });
  await lab.run(1000);
  assert.equal(next.connection.playerSlot, 0);
  assert.ok(next.checkedTicks > 50 && next.beats[0] > beats, next.beats.join());
});

test('matched replicas pass the lobby, outlast a gap, see the last tick and play a rematch', async () => {
  let room: RoomContext | undefined;
  const lab = new RefereeLab({
    queues: { duel: { minPlayers: 2, maxPlayers: 2 } },
    room: { replicasOnly: true },
    hooks: { onMatchStart: (ctx) => (room = ctx) },
  });
  const queued = { quickPlay: { mode: 'duel' } };
  const clients = await Promise.all([lab.join(queued), lab.join(queued)]);
  await lab.run(2000);
  clients[0].link.drop(500, true);
  await lab.run(8000);
  room?.endMatch({ winner: 1 });
  await lab.run(500);
  for (const { runner, connection, beats } of clients) {
    assert.deepEqual([runner.Simulation.tick, connection.result], [room?.tick, { winner: 1 }]);
    assert.deepEqual([beats[0], beats.length], [1, newest(lab).beats]);
  }
  const rematches = Promise.all(clients.map(({ connection }) => connection.rematch()));
  await lab.run(500);
  const next = await Promise.all((await rematches).map((connection) => lab.join({ connection })));
  await lab.run(2000);
  assert.ok(
    next.every(({ checkedTicks }) => checkedTicks > 30),
    'The rematch is not under way',
  );
});

test('a room for replicas only refuses players and spectators; one with no referee refuses replicas', async () => {
  const closed = new RefereeLab({ room: { replicasOnly: true }, queues: { duel: {} } });
  await closed.join();
  for (const options of [{}, { spectator: true }, { quickPlay: { mode: 'duel' } }])
    await assert.rejects(closed.join({ lockstep: game, ...options }), {
      reason: 'Refused',
      message: /only replicas/,
    });

  const plain = new RefereeLab({ referee: undefined, queues: { duel: {} } });
  for (const options of [{}, { quickPlay: { mode: 'duel' } }])
    await assert.rejects(plain.join(options), { reason: 'Refused', message: /referee/ });
});

test('a mistake in the options is named', async () => {
  const connection = (spectator = false): RelayConnection =>
    new RelayConnection({ serverUrl: 'ws://lab', room: 'den', spectator });
  assert.throws(() => new ReplicaInputProvider(connection(), { bufferTicks: NaN }), /bufferTicks/);
  assert.throws(() => new ReplicaInputProvider(connection(true)), /spectator/);
  await assert.rejects(new RefereeLab().join({ replica: { codecs: {} } }), /Look.angle is opaque/);
});
