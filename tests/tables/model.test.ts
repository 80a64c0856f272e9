import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type ECSRunner, EntitiesManager, Prefab, type SystemClass } from 'retick';
import { ChangeTracker, DeltaReceiver, Snapshot } from 'retick/replication';
import { ManualProvider } from '../core/harness.js';
import { Crate, createRunner, Orders } from './gen/core.js';
import { config, scripted } from './support.js';

interface Row {
  readonly id: number;
  readonly cost: number;
  readonly route: number[];
  readonly target: number;
  readonly bribe: number;
}

const RESERVE = 70;
const CRATES = 3;
const BLANK: Row = { id: 0, cost: 1.5, route: [], target: -1, bribe: 7 };

const row = fc.record({
  id: fc.nat(0xffff),
  cost: fc.constantFrom(0, -0, 2.5, NaN, Infinity),
  route: fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 3 }),
  target: fc.integer({ min: -1, max: CRATES - 1 }),
  bribe: fc.nat(9),
});

type Edit = (orders: Orders, rows: Row[], at: number, values: Row) => void;

/** Each does one thing to the table and to the model. `at` is a row in use, or 0 if there is none. */
const ADDING: Record<string, Edit> = {
  push: (orders, rows, _, values) => assert.equal(orders.push(values), rows.push(values) - 1),
  pushBlank: (orders, rows) => assert.equal(orders.push(), rows.push(BLANK) - 1),
  insert(orders, rows, at, values) {
    orders.insert(at, values);
    rows.splice(at, 0, values);
  },
  resize(orders, rows, _, { id }) {
    const length = id % (RESERVE + 1);
    orders.resize(length);
    rows.splice(0, RESERVE, ...Array.from({ length }, (_, at) => rows[at] ?? BLANK));
  },
};
const NEEDING_A_ROW: Record<string, Edit> = {
  set: (orders, rows, at, values) => orders.set(at, (rows[at] = values)),
  write(orders, rows, at, { id }) {
    orders.unsafe.id[at] = id;
    rows[at] = { ...rows[at], id };
  },
  writeOddNaN(orders, rows, at) {
    const { buffer, byteOffset } = orders.unsafe.cost;
    new Uint32Array(buffer, byteOffset)[at] = 0xffc0_1234;
    rows[at] = { ...rows[at], cost: NaN };
  },
  pop(orders, rows) {
    orders.pop();
    rows.pop();
  },
  remove: (orders, rows, at, { bribe }) => orders.remove(at, rows.splice(at, bribe).length),
  swapRemove(orders, rows, at) {
    orders.swapRemove(at);
    rows[at] = rows[rows.length - 1];
    rows.pop();
  },
};

const edits = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys({ ...ADDING, ...NEEDING_A_ROW })), fc.nat(999), row),
  { maxLength: 6 },
);
type Edits = typeof edits extends fc.Arbitrary<infer Value> ? Value : never;

function apply(orders: Orders, rows: Row[], list: Edits): void {
  for (const [name, place, values] of list) {
    const edit = () => (ADDING[name] ?? NEEDING_A_ROW[name])(orders, rows, place % rows.length || 0, values);
    if (name in NEEDING_A_ROW && rows.length === 0) continue;
    if (name in ADDING && name !== 'resize' && rows.length === RESERVE)
      assert.throws(edit, { code: 'TableFull' });
    else edit();
  }
}

function assertRows(orders: Orders, rows: readonly Row[]): void {
  const actual = Array.from({ length: orders.length }, (_, at) => {
    const { id, cost, route, routeLength, target, bribe } = orders.getCursor(at);
    return { id, cost, route: [...route.subarray(0, routeLength)], target, bribe };
  });
  assert.deepEqual(
    actual,
    rows.map((values) => ({ ...values })),
  );
  for (const column of Object.values(orders.unsafe)) {
    const unused = column.subarray((column.length / RESERVE) * rows.length);
    assert.ok(unused.every((value) => value === 0));
  }
}

function setup(runner: ECSRunner): void {
  runner.get(EntitiesManager).spawn(Prefab.create().with(Crate), CRATES);
}

const step = fc.record({
  edits,
  next: fc.constantFrom('goOn', 'goOn', 'goOn', 'rollBack', 'rollBack', 'throw', 'load'),
  pick: fc.nat(99),
});

/** A game that replays `script[tick]` on the model of the tick before, so that any tick can run again. */
async function modelledGame(writes: SystemClass['writes']) {
  const game = { script: [[]] as Edits[], history: [[]] as Row[][], throwOn: 0, fault: undefined as unknown };
  class Script {
    static readonly inject = [Orders];
    static readonly writes = writes;
    constructor(private readonly orders: Orders) {}
    update(tick: number): void {
      game.history[tick] = [...game.history[tick - 1]];
      try {
        apply(this.orders, game.history[tick], game.script[tick]);
      } catch (error) {
        game.fault ??= error;
      }
      if (tick === game.throwOn) throw new Error('Undo the tick');
    }
  }
  const runner = await createRunner({
    config: { ...config, predictionWindow: 64 },
    systems: [Script],
    setup,
    development: false,
    inputProvider: new ManualProvider(),
  });
  return { game, runner, simulation: runner.Simulation, orders: runner.get(Orders) };
}

for (const writes of [undefined, []]) {
  test(`a table follows a model through edits, rollbacks and loads${writes ? ', with no write declared' : ''}`, async () => {
    const { game, simulation, orders } = await modelledGame(writes);
    const twin = await modelledGame(undefined);
    const start = simulation.exportState();

    /** Gives the twin the same rows on the same tick by the shortest way, so that only the contents are shared. */
    function assertSameAsPushed(): void {
      const { tick } = simulation;
      twin.simulation.loadState(start);
      twin.game.script = Array.from({ length: tick + 1 }, () => []);
      twin.game.script[tick] = game.history[tick].map((values) => ['push', 0, values]);
      while (twin.simulation.tick < tick) twin.simulation.advance();
      assert.deepEqual(simulation.exportState(tick), twin.simulation.exportState(tick));
      assert.equal(simulation.hashAt(tick), twin.simulation.hashAt(tick));
    }

    const property = fc.property(fc.array(step, { maxLength: 20, size: 'max' }), (steps) => {
      const saves = [{ state: start, history: [[]] as Row[][] }];
      const load = ({ state, history }: (typeof saves)[number]): void => {
        simulation.loadState(state);
        game.history = [...history];
      };
      game.fault = undefined;
      load(saves[0]);
      for (const { edits: list, next, pick } of steps) {
        const tick = simulation.tick + 1;
        game.script[tick] = list;
        game.throwOn = next === 'throw' ? tick : 0;
        assert.equal(simulation.advance(), next !== 'throw');
        assertRows(orders, game.history[simulation.tick]);
        saves.push({ state: simulation.exportState(simulation.tick), history: [...game.history] });
        if (next === 'rollBack') {
          const back = tick - 1 - (pick % (tick - simulation.verifiedTick));
          simulation.rollBackTo(back);
          assertRows(orders, game.history[back]);
          // As a late input would, this changes the past.
          game.script[back + 1] = list;
          simulation.reconcile();
        }
        if (next === 'load' || next === 'throw') load(saves[pick % saves.length]);
        assert.ifError(game.fault);
        assertRows(orders, game.history[simulation.tick]);
        assertSameAsPushed();
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
}

test('a replica and a restored snapshot follow the model too', async () => {
  const { runner, orders, tick } = await scripted({ setup, development: false });
  const replica = await createRunner({ config, systems: [], development: false });
  const restored = await createRunner({ config, systems: [], development: false });
  const receiver = new DeltaReceiver(replica);
  const tracker = new ChangeTracker(runner, { slot: 0, sameHandles: true });
  tracker.onDelta.subscribe(({ bytes }) => receiver.apply(bytes));
  const rows: Row[] = [];
  for (const [index, list] of fc.sample(edits, { seed: 1, numRuns: 300 }).entries()) {
    if (index % 50 === 49) tracker.reset();
    tracker.paused = index % 10 > 6;
    tick(() => apply(orders, rows, list));
    const shown = rows.map((values) => ({ ...values, bribe: BLANK.bribe }));
    if (!tracker.paused) assertRows(replica.get(Orders), shown);
    Snapshot.capture(runner, index % 2 === 0 ? {} : { viewer: 0 }).restore(restored);
    assertRows(restored.get(Orders), index % 2 === 0 ? rows : shown);
  }
});
