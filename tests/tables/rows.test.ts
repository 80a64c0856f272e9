import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  DeterminismError,
  ECSRunner,
  EntitiesManager,
  type Harvest,
  type RetickError,
  type Subsystem,
} from 'retick';
import { ChangeTracker, Snapshot } from 'retick/replication';
import { syncTest } from 'retick/testing';
import { WorldFigures } from '../../ts/simulation/inspection/world-figures.js';
import { WorldInspector } from '../../ts/simulation/inspection/world-inspector.js';
import { system } from '../core/harness.js';
import { createRunner, Deck, Orders, schema } from './gen/core.js';
import { config, idsOf, scripted } from './support.js';

function fill(runner: ECSRunner): void {
  runner.get(Orders).resize(4);
}

test('a full table is an error that names it, and the tick is undone', async () => {
  const { runner, orders, tick } = await scripted();
  tick(() => [1, 2, 3].map((id) => orders.push({ id })));
  const hash = runner.Simulation.hashAt(1);
  const overfill = (): void => {
    orders.swapRemove(0);
    for (;;) orders.push({ id: 9 });
  };
  assert.throws(() => tick(overfill), {
    code: 'TableFull',
    message: /Orders would need 71 rows.*\$reserve is 70/,
  });
  assert.deepEqual(
    [runner.Simulation.tick, runner.Simulation.hashAt(1), idsOf(orders)],
    [1, hash, [1, 2, 3]],
  );
  assert.equal(runner.Simulation.changedSinceSave(), undefined);
  assert.equal(runner.Simulation.view().findStrayWrite(), undefined);
});

test('a row that is not in use, or not a whole number, is refused', async () => {
  const { orders } = await scripted();
  assert.throws(() => orders.pop(), { code: 'NoSuchRow', message: /Orders, whose length is 0/ });
  orders.push({ id: 5 });
  for (const row of [-1, 0.5, 2, NaN, undefined, 2 ** 32] as number[]) {
    const calls = [
      () => orders.insert(row),
      () => orders.remove(row),
      () => orders.swapRemove(row),
      () => orders.set(row, { id: 1 }),
      () => orders.getCursor(row),
      () => orders.refs.target.set(row, -1),
    ];
    for (const call of calls) assert.throws(call, { code: 'NoSuchRow', message: /Orders/ });
  }
  for (const count of [-1, 1.5, NaN]) {
    assert.throws(() => orders.resize(count), { code: 'NoSuchRow' });
    assert.throws(() => orders.remove(0, count), { code: 'NoSuchRow' });
  }
  assert.throws(() => orders.set(0, { cots: 1 } as object), {
    code: 'NoSuchField',
    message: /Did you mean "cost"/,
  });
  assert.deepEqual(idsOf(orders), [5]);
});

test('an owned entity lives as long as its row, and a weak reference reads as none once its target is gone', async () => {
  const { runner, orders, tick } = await scripted();
  const entities = runner.get(EntitiesManager);
  tick(() => [0, 1, 2].map((target) => orders.push({ cargo: entities.createEntity(), target: target - 1 })));
  assert.throws(() => entities.removeEntity(0), { code: 'EntityOwned' });
  tick(() => orders.remove(0));
  assert.deepEqual([entities.count, orders.refs.target.get(0), orders.refs.target.get(1)], [2, -1, 1]);
  tick(() => orders.clear());
  assert.equal(entities.count, 0);
});

test('history and an exported state grow with the rows in use, and not with the reserve', async () => {
  const ROW_BYTES = 4 + 16;
  const measure = async (rows: number) => {
    const { runner, tick } = await scripted({ development: false });
    tick(() => runner.get(Deck).resize(rows));
    for (let ticks = 0; ticks < 40; ticks++) tick(() => runner.get(Deck).unsafe.card[0]++);
    const { stateBytes, historyBytes, columns } = runner.get(WorldFigures).read().memory;
    assert.deepEqual(columns.at(-1), { name: 'Deck', bytes: rows * ROW_BYTES });
    tick(() => runner.get(Deck).clear());
    return { stateBytes, historyBytes, clearedBytes: runner.Simulation.exportState().length };
  };
  const [few, many] = [await measure(10), await measure(1010)];
  assert.equal(many.stateBytes - few.stateBytes, 1000 * ROW_BYTES);
  // A local game keeps two ticks, which share the column that does not change.
  assert.equal(many.historyBytes - few.historyBytes, 1000 * (ROW_BYTES + 4));
  assert.ok(few.stateBytes < 500 && few.historyBytes < 1000, JSON.stringify(few));
  assert.equal(many.clearedBytes, few.stateBytes - 10 * ROW_BYTES);
});

async function diagnose(fault: (orders: Orders) => unknown): Promise<DeterminismError> {
  const systems = [system((tick, runner) => tick === 5 && fault(runner.get(Orders)), 'Faulty')];
  const game = { schema, config, systems, setup: fill };
  const error = await syncTest({ game, ticks: 10 }).catch((thrown: unknown) => thrown);
  assert.ok(error instanceof DeterminismError);
  return error;
}

test('the sync test names the table, the row and the field', async () => {
  let runs = 0;
  const value = await diagnose((orders) => (orders.unsafe.cost[2] = ++runs / 10));
  assert.deepEqual(
    [value.code, value.row, value.entity, value.field],
    ['RerunDiffers', 2, undefined, 'Orders.cost'],
  );
  assert.match(value.message, /^tick 5, Faulty, row 2, Orders\.cost: 0\.1 at first, 0\.2 when run again/);

  const length = await diagnose((orders) => runs++ === 2 && orders.push());
  assert.match(length.message, /^tick 5, Faulty, Orders\.\$length: 5 at first, 4 when run again/);

  const stray = await diagnose((orders) => (orders.unsafe.route[4 * 3 + 1] = 8));
  assert.match(stray.message, /^tick 5, Faulty, row 4, Orders\.route\[1\]: set to 8, but the row is past/);
});

test('a write or a push between ticks is found', async () => {
  const changes: [(orders: Orders) => unknown, string, number][] = [
    [(orders) => (orders.unsafe.id[3] = 1), 'id', 3],
    [(orders) => orders.push(), '$length', 0],
  ];
  for (const [change, field, index] of changes) {
    const { runner, orders } = await scripted({ setup: fill });
    change(orders);
    const { kind, record, ...place } = runner.Simulation.changedSinceSave()!;
    assert.deepEqual([kind, record, place.field, place.index], ['table', 'Orders', field, index]);
  }
});

test('a stray write never becomes state', async () => {
  const { orders, tick } = await scripted({ development: false });
  tick(() => orders.unsafe.id.fill(9));
  tick(() => orders.resize(2));
  tick(() => orders.insert(0));
  assert.deepEqual(idsOf(orders), [0, 0, 0]);
});

test('development mode reports an undeclared write and a NaN, by row', async () => {
  class Liar {
    static readonly inject = [Orders];
    static readonly writes = [[Orders, 'cost']];
    constructor(private readonly orders: Orders) {}
    update(tick: number): void {
      if (tick === 1) this.orders.push({ id: 1, cost: NaN });
      else this.orders.unsafe.id[4]++;
    }
  }
  const warnings: RetickError[] = [];
  const onWarning = (warning: RetickError): number => warnings.push(warning);
  const runner = await createRunner({ config, systems: [Liar], setup: fill, development: true, onWarning });
  runner.step();
  assert.match(warnings[0].message, /Liar, row 4, Orders\.cost: became NaN/);
  assert.throws(() => runner.step(), { code: 'UndeclaredWrite', message: /Liar wrote row 4, Orders\.id/ });
});

test('the inspector pages through a table', async () => {
  const { runner, orders } = await scripted();
  for (let id = 0; id < 60; id++) orders.push({ id, route: [id] });
  const { tables, matchCount, offset, rows } = runner
    .get(WorldInspector)
    .inspect({ component: 'Orders', offset: 99 });
  assert.deepEqual(tables[0], { name: 'Orders', length: 60, reserve: 70 });
  assert.deepEqual([matchCount, offset, rows?.length], [60, 50, 10]);
  assert.deepEqual(
    rows?.[1].fields.map(({ value }) => value),
    ['51', '1.5', '[51, 0, 0]', '1', 'none', 'none', '7'],
  );
});

test('a reading phase has the rows, and no way to change them', async () => {
  class Reader implements Subsystem {
    readonly name = 'reader';
    seen: number[] = [];
    harvest(phase: Harvest): void {
      const orders = phase.get(Orders);
      this.seen = [orders.length, orders.unsafe.cost[0], orders.getCursor(1).bribe];
      // @ts-expect-error: it is read-only here
      if (phase.tick === 2) orders.pop();
    }
  }
  const { runner, tick } = await scripted({ setup: fill, subsystems: [Reader], development: true });
  tick();
  assert.deepEqual(runner.get(Reader).seen, [4, 1.5, 7]);
  assert.throws(() => tick(), { code: 'WrongPhase' });
});

test('a row can be inserted from a cursor on one that it moves', async () => {
  const { runner, tick } = await scripted();
  const deck = runner.get(Deck);
  tick(() => {
    for (const card of [1, 2]) deck.push({ card, odds: [card, -card] });
    deck.insert(0, deck.getCursor(1));
    deck.insert(1, { card: 9, odds: deck.getCursor(1).odds });
  });
  assert.deepEqual([...deck.unsafe.card.subarray(0, 4)], [2, 9, 1, 2]);
  assert.deepEqual([...deck.unsafe.odds.subarray(0, 8)], [2, -2, 1, -1, 1, -1, 2, -2]);
});

test('a table can grow to a large reserve while it is tracked and captured, with the default scratch', async () => {
  const RESERVE = 300_000;
  const tables = schema.tables!.map((table) => ({ ...table, reserve: RESERVE }));
  const grow = system((tick, runner) => runner.get(Orders).resize((tick * RESERVE) / 10));
  const runner = await ECSRunner.create({ schema: { ...schema, tables }, systems: [grow], config });
  const tracker = new ChangeTracker(runner);
  let sentBytes = 0;
  tracker.onDelta.subscribe((delta) => (sentBytes += delta.bytes.length));
  runner.step(10);
  assert.ok(sentBytes > 0 && Snapshot.capture(runner).bytes.length > RESERVE);
});
