import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { AbstractInputProvider, ECSRunner, InputCodec, Replay, ReplayRecorder, verifyReplay } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { parseSchema } from '../../schema/index.js';
import { HeldInputs } from '../../ts/network/client/inputs/held-inputs.js';
import { encodeClientMessage, encodeRelayMessage } from '../../ts/network/protocol/index.js';
import { LogSpanCodec } from '../../ts/network/replay/log-span.js';
import { InputTranslator } from '../../ts/network/replication/input-translator.js';
import { Stage } from '../relay/support/stage.js';
import { ALL_UNITS, game } from './game.js';
import { Army, Keys, Order, Plan, schema, Unit } from './gen/core.js';

const codec = await InputCodec.create(schema);
const [ORDER, PLAN] = [Order, Plan].map((Kind) => codec.typeOf(Kind));
const orderOf = (count: number): Uint8Array =>
  codec.encode(ORDER, { units: ALL_UNITS.slice(0, count).map(BigInt), x: 1.5, y: 2.5 });

test('an order for one unit takes under 32 bytes each way, an hour into a match', () => {
  const entry = { tick: 216_000, type: ORDER, seq: 16_000, payload: orderOf(1) };
  const bundle = (entries: (typeof entry)[]): number =>
    encodeRelayMessage({
      type: 'Bundle',
      sealedTick: 215_990,
      start: 50_000,
      entries: entries.map((one) => ({ ...one, slot: 3 })),
    }).length;
  const sizes = [
    encodeClientMessage({ type: 'Inputs', inputs: [entry] }).length,
    bundle([entry]) - bundle([]),
  ];
  assert.ok(Math.max(...sizes) < 32, `${sizes.join(' and ')} bytes`);
});

test('the relay refuses a payload that its lengths do not describe, and shows a hook the rest', () => {
  const seen: unknown[] = [];
  const stage = new Stage({
    schema,
    codec,
    hooks: { onInput: (_context, _player, { data }) => seen.push((data.units as number[]).length) > 0 },
  });
  const player = stage.join({
    build: { schemaHash: schema.hash, gameVersion: '', maxEntities: 1000, shards: [1000] },
  });
  const claiming = (count: number, payload: Uint8Array): Uint8Array => {
    new DataView(payload.buffer).setUint16(payload.length - 10, count, true);
    return payload;
  };
  const bad = [
    new Uint8Array(0),
    orderOf(2).subarray(1),
    claiming(3, orderOf(2)),
    claiming(1, orderOf(2)),
    claiming(1001, new Uint8Array(8018)),
  ];
  for (const payload of [...bad, orderOf(2), claiming(65_535, orderOf(1000))])
    player.input(5, ORDER, payload);
  stage.run(200);
  assert.deepEqual(
    player.all('InputRefused').map(({ reason }) => reason),
    bad.map(() => 'WrongSize'),
  );
  assert.deepEqual(seen, [2, 1000]);
  assert.deepEqual(
    player.entriesOf(ORDER).map(({ payload }) => payload),
    [orderOf(2), orderOf(1000)],
  );
});

for (const datagrams of [true, false]) {
  test(`1,000 units are one order for players, a replica and the referee, ${datagrams ? 'with' : 'without'} datagrams`, async () => {
    const largest: number[] = [];
    const obeyed = new Set<number>();
    const report = await simulateMatch({
      game,
      players: 3,
      replicas: 1,
      room: { replicasOnly: false },
      seconds: 4,
      faults: ['garbledDatagrams'],
      loss: 0.05,
      datagrams,
      inputs(tick, addRPC, { index, runner }) {
        if (tick % 60 === 20 * index) addRPC(Order, { units: ALL_UNITS, x: tick, y: index + 1 });
        if (tick % 7 === 0) addRPC(Order, { units: [tick], x: index });
        if (tick % 9 === 0) addRPC(Keys, { down: [1, 1, 0, 0].slice(tick % 5) });
        largest[index] = runner.get(Army).largestOrder;
        obeyed.add(runner.get(Unit).unsafe.y[999]);
      },
    });
    assert.deepEqual(largest, [1000, 1000, 1000]);
    assert.deepEqual([[...obeyed].sort(), report.problems], [[0, 1, 2, 3], []]);
  });
}

test('a held value that only grows is sent again', () => {
  const [held, sent] = [new HeldInputs(), [] as number[]];
  for (const payload of [Uint8Array.of(0, 0), Uint8Array.of(0, 0, 2, 0)]) {
    held.set(0, payload);
    held.takeDue(1, (_type, { length }) => sent.push(length));
  }
  assert.deepEqual(sent, [2, 4]);
});

test('random lists pass the sync test', async () => {
  assert.equal((await syncTest({ game, ticks: 150 })).ticks, 150);
});

test('a replay stores orders at their size, and refuses a damaged one', async () => {
  const runner = await ECSRunner.create({
    ...game,
    drainInputs: (tick, addRPC) => addRPC(Order, { units: tick === 9 ? ALL_UNITS : [tick], x: tick }),
  });
  const recorder = new ReplayRecorder(runner);
  runner.step(120);
  const replay = Replay.parse(recorder.bytes());
  assert.deepEqual(
    [8, 9].map((tick) => replay.inputsAt(tick)?.map(({ payload }) => payload.length)),
    [[18], [8010]],
  );
  const { ok, hashes } = await verifyReplay(recorder.bytes(), game);
  assert.deepEqual([ok, hashes > 0], [true, true]);

  const spans = new LogSpanCodec(replay);
  const body = spans.encode({ afterTick: 7, lastTick: 8, entries: replay.inputsAt(8) ?? [] });
  assert.equal(body.length, 8 + 11 + 18);
  body[body.length - 10] = 2;
  assert.throws(() => spans.decode(body), /does not have the size that its lengths give/);
  assert.throws(() => spans.decode(body.subarray(0, 18)), /ends inside an input/);
});

test('a log that holds whole payloads, as the first release wrote them, still gives what lies past a length', async () => {
  const runner = await ECSRunner.create(game);
  const payload = codec.encodeWhole(PLAN, { ranks: [5, 6, 7], ranksLength: 1 }).slice();
  const body = Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, PLAN, 0, 1, 0, 0, 0, ...payload);
  runner.Simulation.addInput(new LogSpanCodec({ schema, config: runner.config }).decode(body).entries[0]);
  runner.step();
  const [{ data }] = runner.get(AbstractInputProvider).collectTickRPCs(1, Plan);
  assert.deepEqual([[...data.ranks], data.ranksLength], [[5, 6, 7], 1]);
});

test('a stored input keeps its values under a grown schema, those past a length too', async () => {
  const yaml = readFileSync(new URL('ecs.yaml', import.meta.url), 'utf8');
  const grown = parseSchema(
    yaml.replace('  Plan:\n', '  Plan:\n    extra: { type: uint8, maxLength: 99 }\n'),
  );
  const values = { note: 'gg', ranks: [5, 6, 7], ranksLength: 1, last: 4 };
  const payloads = [codec.encode(PLAN, values), codec.encodeWhole(PLAN, values).slice()];
  const [trimmed, whole] = new InputTranslator(schema, grown)
    .entries(payloads.map((payload) => ({ tick: 1, slot: 0, type: PLAN, seq: 1, payload })))
    .map(({ payload }) => payload);
  const later = await InputCodec.create(grown);
  assert.deepEqual(trimmed, later.encode(PLAN, values));
  assert.deepEqual(later.decode(PLAN, whole).ranks, Uint16Array.of(5, 6, 7));
});
