import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  BotInputs,
  ECSRunner,
  type InputClass,
  InputCodec,
  type RunnerOptions,
} from 'retick';
import { payloadFits } from '../../ts/simulation/payloads/payload-layout.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { ManualProvider, system } from '../core/harness.js';
import { ALL_UNITS, game } from './game.js';
import { Army, Keys, Order, Ordered, Plan, schema, Stance, Unit } from './gen/core.js';

const codec = await InputCodec.create(schema);
const [ORDER, PLAN] = [Order, Plan].map((Kind) => codec.typeOf(Kind));
const STOP = { at: { x: 1, y: 2 }, stance: Stance.Chase };

const start = (options: Partial<RunnerOptions> = {}): Promise<ECSRunner> =>
  ECSRunner.create({ ...game, ...options });

function collect<Data extends object>(runner: ECSRunner, Kind: InputClass<Data>): Data[] {
  const rpcs = runner.get(AbstractInputProvider).collectTickRPCs(runner.Simulation.tick, Kind);
  return rpcs.map(({ data }) => data);
}

test('a payload takes only the elements in use', () => {
  const sizeOf = (type: number, data: object): number => codec.encode(type, data).length;
  assert.deepEqual(
    [[], [0], ALL_UNITS].map((units) => sizeOf(ORDER, { units })),
    [10, 18, 8010],
  );
  const plans = [{}, { note: 'gg' }, { stops: [STOP] }, { speed: 3 }, { ranks: [1, 2, 3], ranksLength: 2 }];
  assert.deepEqual(
    plans.map((plan) => sizeOf(PLAN, plan) - 13),
    [0, 2, 9, 1, 4],
  );
  assert.throws(
    () => sizeOf(ORDER, { units: [...ALL_UNITS, 0] }),
    /Order.units takes a list of at most 1000/,
  );
});

test('a system reads what was sent, and nothing of a longer input before it', async () => {
  const runner = await start();
  runner.addRPC(Plan, { note: 'a long note', stops: [STOP, STOP], speed: 9, ranks: [7, 8, 9], last: 1 });
  runner.step();
  const [{ stops }] = collect(runner, Plan);
  const copies = stops.toArray();
  runner.addRPC(Plan, { note: 'é', stops: [{ at: { y: 5 } }], ranks: [0], flags: [1], last: 0.5 });
  runner.step();
  const [plan] = collect(runner, Plan);
  assert.deepEqual(plan, {
    note: 'é',
    stops: [{ at: { x: 0, y: 5 }, stance: Stance.Hold }],
    speed: 2,
    speedPresent: false,
    ranks: Uint16Array.of(1, 1, 1),
    ranksLength: 1,
    flags: Uint8Array.of(1, 0),
    flagsLength: 1,
    last: 0.5,
  });
  assert.deepEqual(copies, [STOP, STOP]);
  assert.deepEqual([plan.ranks.size, [...plan.ranks.items()], plan.flags.toArray()], [1, [1], [true]]);
  assert.throws(() => plan.stops.get(1), { code: 'NoSuchElement', message: /Plan.stops has no element 1/ });
});

test('any list may be given for another, with the elements that it has in use', async () => {
  const runner = await start();
  const [army, heard] = [runner.get(Army), [] as unknown[]];
  runner.get(Ordered).Verified.subscribe(({ data }) => heard.push([...data.ranks]));
  army.picked.push(5, 3);
  army.route.push(STOP);
  runner.addRPC(Order, { units: army.picked });
  runner.addRPC(Plan, { stops: army.route, ranks: [4, 6] });
  runner.step();
  assert.deepEqual([collect(runner, Order)[0].units, collect(runner, Plan)[0].stops], [[5, 3], [STOP]]);
  assert.deepEqual([army.route.toArray(), heard], [[STOP], [[4, 6]]]);
});

test('a held list keeps its value, in a state that loads', async () => {
  const runner = await start();
  runner.addRPC(Keys, { down: [4, 0] });
  runner.step(3);
  assert.deepEqual(collect(runner, Keys), [{ down: [4, 1] }]);
  const other = await start();
  other.Simulation.loadState(runner.Simulation.exportState(3));
  assert.equal(other.Simulation.hashAt(3), runner.Simulation.hashAt(3));
});

test('the log keeps payloads of any size apart, as they come, change and go', async () => {
  const { Simulation } = await start({ inputProvider: new ManualProvider() });
  const random = new SeededRandom(3);
  const expected = new Map<number, Uint8Array>();
  for (let round = 0; round < 300; round++) {
    const tick = random.integer(1, 6);
    const units = Array.from({ length: random.integer(0, 9) }, () => BigInt(round));
    const entry = { tick, slot: 0, type: ORDER, seq: 1, payload: codec.encode(ORDER, { units }) };
    if (random.chance(0.3)) {
      Simulation.removeInput(entry);
      expected.delete(tick);
    } else {
      Simulation.addInput(entry);
      expected.set(tick, entry.payload);
    }
    for (let at = 1; at <= 6; at++) assert.deepEqual(Simulation.inputsAt(at)[0]?.payload, expected.get(at));
  }
});

test('a log whose payloads fill their room says so', async () => {
  const { Simulation } = await start({ inputProvider: new ManualProvider() });
  const payload = codec.encode(ORDER, { units: ALL_UNITS });
  const fitting = Math.floor((64 * 2 ** 20 + Simulation.config.inputCapacity * 1024) / payload.length);
  const add = (seq: number): void => Simulation.addInput({ tick: 1, slot: 0, type: ORDER, seq, payload });
  for (let seq = 0; seq < fitting; seq++) add(seq);
  assert.throws(() => add(fitting), { code: 'InputLogFull' });
});

test('the core and the network agree on which damaged payloads fit', async () => {
  const { Simulation } = await start({ inputProvider: new ManualProvider() });
  const random = new SeededRandom(5);
  const sound = codec.encode(PLAN, { note: 'abc', stops: [STOP], speed: 3, ranks: [1], flags: [1] });
  const verdicts = [0, 0];
  for (let round = 0; round < 2000; round++) {
    const payload = new Uint8Array(random.chance(0.5) ? sound.length : random.integer(0, 110));
    payload.set(sound.subarray(-payload.length).subarray(0, payload.length));
    payload[random.integer(0, sound.length)] = random.pick([0, 1, 2, 5, 255]);
    const fits = payloadFits(schema.inputs[PLAN], payload);
    const add = (): void => Simulation.addInput({ tick: 1, slot: 0, type: PLAN, seq: 1, payload });
    verdicts[Number(fits)]++;
    if (fits) add();
    else for (const use of [add, () => codec.decode(PLAN, payload)]) assert.throws(use, { code: 'BadInput' });
  }
  assert.ok(Math.min(...verdicts) > 500, `${verdicts.join(' refused, and ')} fit`);
});

test("a bot's order takes the room that it uses, and none is lost to a small inputCapacity", async () => {
  const bot = system((tick, runner) => {
    if (tick === 1) for (const unit of ALL_UNITS) runner.get(BotInputs).addRPC(1, Order, { units: [unit] });
    if (tick === 2) runner.get(BotInputs).addRPC(1, Keys, { down: [3] });
  });
  const runner = await start({
    systems: [Object.assign(bot, { inject: [ECSRunner, BotInputs] }), ...game.systems],
    config: { ...game.config, inputCapacity: 16 },
  });
  runner.step(4);
  assert.deepEqual(new Set(runner.get(Unit).unsafe.orders), new Set([1]));
  assert.equal(runner.get(Unit).unsafe.x[3], 2);
});
