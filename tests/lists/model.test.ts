import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type ECSRunner, EntitiesManager, type ListMethods, Prefab } from 'retick';
import { ChangeTracker, DeltaReceiver, Snapshot } from 'retick/replication';
import { ManualProvider } from '../core/harness.js';
import { createRunner, type Job, Mark, Match, Player, type Step, Unit } from './gen/core.js';
import { config, scripted } from './support.js';

/** In both shards. */
const ROWS = [0, 1, 2, 40];
const LISTS = ['ids', 'path', 'few', 'plan'] as const;
const IDS_RESERVE = 24;
const MAX_LENGTH = 6;

type Value = number | Step;
type UnitModel = Record<(typeof LISTS)[number], Value[]> & { stock: [number, Step][] };
interface Model {
  readonly units: (UnitModel | undefined)[];
  readonly log: Value[];
  readonly hand: Value[];
}

const emptyUnit = (): UnitModel => ({ ids: [], path: [], few: [], plan: [], stock: [] });
const emptyModel = (): Model => ({ units: ROWS.map(emptyUnit), log: [], hand: [] });
const stepOf = (n: number): Step => ({ at: { x: n, y: n / 2 }, job: (n % 3) as Job, target: (n % 4) - 1 });

function setup(runner: ECSRunner): void {
  for (const row of ROWS)
    runner.get(EntitiesManager).createEntity(Prefab.create().with(Unit).with(Mark), row < 40 ? 0 : 1);
}

/** Each does one thing to a list and to an array. `at` is an index in use, or 0 if there is none. */
type ListEdit = (list: ListMethods<Value>, array: Value[], at: number, value: Value, zero: Value) => unknown;
const ADDING: Record<string, ListEdit> = {
  push: (list, array, _, value) => assert.equal(list.push(value), array.push(value)),
  unshift: (list, array, _, value) => assert.equal(list.unshift(value), array.unshift(value)),
  insert: (list, array, at, value) => (list.insert(at, value), array.splice(at, 0, value)),
  grow: (list, array, _at, _value, zero) => (list.resize(array.length + 1), array.push(zero)),
  repeat: (list, array, at, value) => (
    list.unshift(array.length > 0 ? list.get(at) : value),
    array.unshift(array[at] ?? value)
  ),
};
const NEEDING_ONE: Record<string, ListEdit> = {
  set: (list, array, at, value) => list.set(at, (array[at] = value)),
  pop: (list, array) => assert.deepEqual(list.pop(), array.pop()),
  shift: (list, array) => assert.deepEqual(list.shift(), array.shift()),
  removeAt: (list, array, at) => assert.deepEqual(list.removeAt(at), array.splice(at, 1)[0]),
  cut: (list, array, at) => list.resize((array.length = at)),
  swapRemove(list, array, at) {
    assert.deepEqual(list.swapRemove(at), array[at]);
    array[at] = array[array.length - 1];
    array.pop();
  },
};

const edit = fc.record({
  how: fc.constantFrom(...Object.keys(ADDING), ...Object.keys({ ...ADDING, ...NEEDING_ONE })),
  what: fc.constantFrom(...LISTS, 'ids', 'ids', 'ids', 'ids', 'log', 'hand', 'stock', 'stock', 'whole'),
  unit: fc.nat(ROWS.length - 1),
  at: fc.nat(99),
  n: fc.nat(20),
});
type Edit = typeof edit extends fc.Arbitrary<infer One> ? One : never;
const edits = fc.array(edit, { maxLength: 25, size: 'max' });

function editList(
  list: ListMethods<Value>,
  array: Value[],
  { how, at, n, what }: Edit,
  isFull: boolean,
): void {
  const [value, zero] = what === 'path' || what === 'plan' ? [stepOf(n), stepOf(0)] : [n, 0];
  const run = () => (ADDING[how] ?? NEEDING_ONE[how])(list, array, at % array.length || 0, value, zero);
  if (how in ADDING && isFull) assert.throws(run, { code: 'ListFull' });
  else if (how in ADDING || array.length > 0) run();
}

function editMap(runner: ECSRunner, unit: UnitModel, { how, at, n, unit: place }: Edit): void {
  const { stock } = runner.get(Unit).getCursor(ROWS[place]);
  const [key, model] = [(at % 7) - 3, new Map(unit.stock)];
  if (how in ADDING) {
    stock.set(key, stepOf(n));
    model.set(key, stepOf(n));
  } else assert.equal(stock.delete(key), model.delete(key));
  unit.stock = [...model].sort(([a], [b]) => a - b);
}

function apply(runner: ECSRunner, model: Model, list: readonly Edit[]): void {
  const entities = runner.get(EntitiesManager);
  for (const one of list) {
    const [{ what }, row, unit] = [one, ROWS[one.unit], model.units[one.unit]];
    if (what === 'log') editList(runner.get(Match).log, model.log, one, false);
    else if (what === 'hand') editList(runner.get(Player).hand.of(1), model.hand, one, false);
    else if (!unit) {
      model.units[one.unit] = { ...emptyUnit(), path: [stepOf(one.n)], stock: [[one.at, stepOf(1)]] };
      entities.addComponent(row, Unit, model.units[one.unit] as object);
    } else if (what === 'stock') editMap(runner, unit, one);
    else if (what !== 'whole') {
      const ids = model.units.reduce((sum, other) => sum + (other?.ids.length ?? 0), 0);
      const isFull =
        what === 'ids' ? ids === IDS_RESERVE : what !== 'path' && unit[what].length === MAX_LENGTH;
      editList(runner.get(Unit).getCursor(row)[what], unit[what], one, isFull);
    } else if (one.n < 5) {
      entities.removeComponent(row, Unit);
      model.units[one.unit] = undefined;
    }
  }
}

function read(runner: ECSRunner): Model {
  const units = ROWS.map((row) => {
    if (!runner.get(Unit).has(row)) return undefined;
    const unit = runner.get(Unit).getCursor(row);
    const stock = [...unit.stock].map(([key, step]) => [key, { ...step, at: { ...step.at } }]);
    return { ...Object.fromEntries(LISTS.map((name) => [name, unit[name].toArray()])), stock } as UnitModel;
  });
  return { units, log: [...runner.get(Match).log], hand: [...runner.get(Player).hand.of(1)] };
}

async function modelledGame(writes: [] | undefined) {
  const game = { script: [[]] as Edit[][], history: [emptyModel()], throwOn: 0, fault: undefined as unknown };
  class Script {
    static readonly writes = writes;
    update(tick: number): void {
      game.history[tick] = structuredClone(game.history[tick - 1]);
      try {
        apply(runner, game.history[tick], game.script[tick]);
        assert.deepEqual(read(runner), game.history[tick]);
      } catch (error) {
        game.fault ??= error;
      }
      if (tick === game.throwOn) throw new Error('Undo the tick');
    }
  }
  const runner = await createRunner({
    config: { ...config, predictionWindow: 16 },
    systems: [Script],
    setup,
    development: false,
    inputProvider: new ManualProvider(),
  });
  return { game, runner, simulation: runner.Simulation };
}

const step = fc.record({
  edits,
  next: fc.constantFrom('goOn', 'goOn', 'goOn', 'rollBack', 'rollBack', 'throw', 'load'),
  pick: fc.nat(99),
});

for (const writes of [undefined, []] as const) {
  test(`lists and maps follow a model through edits, rollbacks and loads${writes ? ', with no write declared' : ''}`, async () => {
    const { game, runner, simulation } = await modelledGame(writes as []);
    const twin = await scripted({ development: false });
    const start = simulation.exportState();
    const property = fc.property(fc.array(step, { maxLength: 15, size: 'max' }), (steps) => {
      const saves = [{ state: start, history: [emptyModel()] }];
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
        assert.deepEqual(read(runner), game.history[simulation.tick]);
        saves.push({ state: simulation.exportState(simulation.tick), history: [...game.history] });
        if (next === 'rollBack') {
          const back = tick - 1 - (pick % (tick - simulation.verifiedTick));
          simulation.rollBackTo(back);
          assert.deepEqual(read(runner), game.history[back]);
          game.script[back + 1] = list;
          simulation.reconcile();
        }
        if (next === 'load' || next === 'throw') load(saves[pick % saves.length]);
        assert.ifError(game.fault);
        assert.deepEqual(read(runner), game.history[simulation.tick]);
        // A snapshot builds every list anew, so equal hashes show that nothing of their past is in the state.
        Snapshot.capture(runner).restore(twin.runner);
        assert.equal(
          twin.runner.Simulation.hashAt(twin.runner.Simulation.tick),
          simulation.hashAt(twin.runner.Simulation.tick),
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
}

test('replicas and snapshots follow the model too, each with what it may see', async () => {
  const { runner, tick } = await scripted({ setup, development: false });
  const [restored, ...replicas] = await Promise.all([0, 1, 2].map(() => scripted({ development: false })));
  const trackers = replicas.map((replica, slot) => {
    const [receiver, tracker] = [
      new DeltaReceiver(replica.runner),
      new ChangeTracker(runner, { slot, sameHandles: true }),
    ];
    tracker.onDelta.subscribe(({ bytes }) => receiver.apply(bytes));
    return tracker;
  });
  const model = emptyModel();
  for (const [index, list] of fc.sample(edits, { seed: 1, numRuns: 120 }).entries()) {
    if (index % 50 === 49) trackers[0].reset();
    trackers[1].paused = index % 10 > 6;
    tick(() => apply(runner, model, list));
    assert.deepEqual(read(replicas[0].runner), { ...model, hand: [] });
    if (!trackers[1].paused) assert.deepEqual(read(replicas[1].runner), model);
    Snapshot.capture(runner, { viewer: index % 2 }).restore(restored.runner);
    assert.deepEqual(read(restored.runner), index % 2 === 0 ? { ...model, hand: [] } : model);
  }
});
