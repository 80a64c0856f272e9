import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, EntitiesManager, InputCodec } from 'retick';
import { RelayConnection, ReplicaInputProvider, type Transport } from 'retick/client';
import { ChangeTracker, DeltaReceiver } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import { learnHandles, worldHandleOf } from '../../relay-server/room/replica-handles.js';
import { VirtualMatch } from '../../ts/tools/testing/match/virtual-match.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';
import { codecs, gameWith, SIGHT } from './shadows/game.js';
import { Fell, Mark, Marked, schema, Unit, Units } from './shadows/gen/core.js';

const FRAME_MS = 1000 / 60;

/** The units in sight, with each reference as a name. */
function sightOf(runner: ECSRunner) {
  const unit = runner.get(Unit);
  const nameOf = (row: number) => (row >= 0 && unit.unsafe.x[row] < SIGHT ? unit.unsafe.name[row] : -1);
  return [...runner.get(Units)]
    .filter((row) => nameOf(row) >= 0)
    .map((row) => {
      const { name, x, friend, foes, mood } = unit.getCursor(row);
      return {
        name,
        x,
        friend: nameOf(friend),
        foes: [...foes].map(nameOf),
        mood: mood >> 4,
        shard: row >= 160,
      };
    })
    .sort((a, b) => a.name - b.name);
}

/** Every message that a real relay and referee send to a replica which marks some of what it sees. */
async function bytesSent(hiddenSeed: number) {
  const game = gameWith(hiddenSeed);
  const random = new SeededRandom(1);
  const match = new VirtualMatch({ game, referee: true }, await InputCodec.create(schema), random.fork());
  const { clock } = match;
  const link = new VirtualLink(
    clock,
    match.relay.accept,
    { roundTripMs: 40, jitterMs: 0, uplinkShare: 0.5 },
    random.fork(),
  );
  const received: string[] = [];
  const transport: Transport = {
    connect: (url, listener) =>
      link.connect(url, {
        onOpen: () => listener.onOpen(),
        onClose: (code, reason) => listener.onClose(code, reason),
        onMessage(bytes) {
          received.push(`${clock.now()} ${Buffer.from(bytes).toString('hex')}`);
          listener.onMessage(bytes);
        },
      }),
  };
  const connection = new RelayConnection({
    serverUrl: 'ws://relay.invalid',
    resume: false,
    clock,
    transport,
    random: () => 0.5,
  });
  const wanted = new Set<number>();
  const created = ECSRunner.create({
    schema,
    config: game.config,
    systems: [],
    inputProvider: new ReplicaInputProvider(connection, { codecs }),
    drainInputs(tick, addRPC) {
      const units = [...runner.get(Units)].filter((_, index) => index % 5 === 0);
      if (tick % 20 !== 0) return;
      addRPC(Mark, { units });
      for (const unit of units) wanted.add(runner.get(Unit).unsafe.name[unit]);
    },
  });
  await new Promise((resolve) => connection.onStateChange.subscribe(resolve));
  await match.runUntil(() => connection.state === 'connected');
  await match.run(1000);
  const runner = await created;
  runner.start();
  const marked = new Set<number>();
  for (let frame = 0; frame < 360; frame++) {
    if (frame === 180) link.drop(200, false);
    await match.run(FRAME_MS);
    runner.update(FRAME_MS);
    for (const unit of runner.get(Units))
      if (runner.get(Marked).has(unit)) marked.add(runner.get(Unit).unsafe.name[unit]);
  }
  runner.dispose();
  match.close();
  return { received, wanted, marked };
}

test('matches that differ only in what is hidden from a player send it the same bytes, at the same times', async () => {
  const { received, wanted, marked } = await bytesSent(0);
  assert.ok(received.length > 300 && marked.size > 20, `${received.length} messages, ${marked.size} marked`);
  assert.deepEqual(
    [...marked].filter((name) => !wanted.has(name)),
    [],
  );
  for (const hiddenSeed of [1, 2]) {
    const other = await bytesSent(hiddenSeed);
    assert.equal(
      other.received.findIndex((message, index) => message !== received[index]),
      -1,
    );
    assert.equal(other.received.length, received.length);
  }
});

async function follow(hiddenSeed: number, sameHandles: boolean) {
  const { referee, ...game } = gameWith(hiddenSeed);
  const server = await ECSRunner.create(game);
  const client = await ECSRunner.create({ ...game, systems: [] });
  const tracker = new ChangeTracker(server, {
    slot: 0,
    codecs,
    relevance: referee.relevance?.(server),
    sameHandles,
  });
  const receiver = new DeltaReceiver(client, { codecs });
  const handles = new Map();
  const sent: Uint8Array[] = [];
  tracker.onDelta.subscribe((delta) => {
    sent.push(delta.bytes);
    learnHandles(handles, delta.handles);
    receiver.apply(delta.bytes);
  });
  let fallen = 0;
  client.get(Fell).Verified.subscribe(({ data }) => (fallen += Math.sign(data.name)));
  for (let tick = 1; tick <= 300; tick++) {
    tracker.paused = tick % 50 > 40;
    if (tick % 120 === 0) tracker.reset(client.Simulation.tick);
    server.step();
    client.step(0);
    if (tracker.paused) continue;
    assert.deepEqual(sightOf(client), sightOf(server));
    for (const row of client.get(Units)) {
      const own = server
        .get(EntitiesManager)
        .resolve(worldHandleOf(handles, client.get(EntitiesManager).handle(row)));
      assert.equal(server.get(Unit).unsafe.name[own], client.get(Unit).unsafe.name[row]);
    }
  }
  assert.ok(fallen > 30, `${fallen} fell`);
  return Buffer.concat(sent).toString('hex');
}

test('under its own handles a client sees the same world, through pauses and resets', async () => {
  assert.ok((await follow(1, false)) === (await follow(2, false)), 'The deltas differ');
  assert.ok(
    (await follow(1, true)) !== (await follow(2, true)),
    "The world's handles should tell the two apart",
  );
});

test('a tracker that takes over from a checkpoint gives out none of the old handles', async () => {
  const given = async (firstTick: number, lastTick: number, succeedsTick: number) => {
    const { referee, ...game } = gameWith(1);
    const server = await ECSRunner.create(game);
    server.step(firstTick);
    const tracker = new ChangeTracker(server, {
      slot: 0,
      codecs,
      relevance: referee.relevance?.(server),
      succeedsTick,
    });
    const handles: bigint[] = [];
    tracker.onDelta.subscribe((delta) =>
      handles.push(...delta.handles.filter((_, place) => place % 2 === 0)),
    );
    server.step(lastTick - firstTick);
    return handles;
  };
  const old = await given(0, 120, 0);
  const repeated = async (succeedsTick: number) =>
    (await given(60, 150, succeedsTick)).filter((handle) => old.includes(handle));
  assert.notDeepEqual(await repeated(0), []);
  assert.deepEqual(await repeated(120), []);
});

test('a handle that a replica was never given names nothing, and the one before the last still works', () => {
  const handles = new Map();
  const [first, second, third] = [1n, 2n, 3n].map((version) => (version << 32n) | 7n);
  learnHandles(handles, BigUint64Array.of(first, 11n, second, 12n, second, 12n));
  assert.deepEqual(
    [first, second, third, 11n].map((handle) => worldHandleOf(handles, handle)),
    [11n, 12n, 0n, 0n],
  );
});

test('a match with all faults, whose inputs name entities, agrees', async () => {
  await simulateMatch({
    game: gameWith(3),
    players: 1,
    replicas: 1,
    seconds: 15,
    secondsBetweenFaults: 2,
    inputs: (tick, addRPC, { runner }) =>
      tick % 9 === 0 && addRPC(Mark, { units: [...runner.get(Units)].slice(0, 3) }),
  });
});
