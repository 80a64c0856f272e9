import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import type { ECSRunner, GridLayer, RunnerOptions } from 'retick';
import { ChangeTracker, DeltaReceiver, Snapshot } from 'retick/replication';
import { CoreState } from '../../bindings/rollback/state.js';
import { parseSchema } from '../../schema/index.js';
import { WorldInspector } from '../../ts/simulation/inspection/world-inspector.js';
import { ManualProvider, system } from '../core/harness.js';
import { importGenerated } from '../support/generated.js';
import { createRunner, Land, Soil } from './gen/core.js';

const [WIDTH, HEIGHT] = [37, 23];
const config = { maxEntities: 10, maxPlayers: 2 };

const LAYERS = ['tile', 'cost'] as const;
type Model = Record<(typeof LAYERS)[number], number[]>;
const blank = (): Model => ({
  tile: new Array<number>(WIDTH * HEIGHT).fill(0),
  cost: new Array<number>(WIDTH * HEIGHT).fill(1.5),
});

const edit = fc.record({
  how: fc.constantFrom('set', 'set', 'fill', 'write'),
  layer: fc.constantFrom(...LAYERS),
  x: fc.nat(WIDTH - 1),
  y: fc.nat(HEIGHT - 1),
  size: fc.nat(40),
  value: fc.nat(3),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

function apply(land: Land, model: Model, edits: readonly Edit[]): void {
  for (const { how, layer, x, y, size, value: number } of edits) {
    const value = layer === 'cost' && number === 3 ? NaN : number;
    const [width, height] = how === 'set' ? [1, 1] : [Math.min(size, WIDTH - x), Math.min(size, HEIGHT - y)];
    const values = Array.from({ length: width * height }, (_, i) => (how === 'write' ? value + i : value));
    if (how === 'set') land[layer].set(x, y, value);
    else if (how === 'fill') land[layer].fill(value, { x, y, width, height });
    else land[layer].write(values, { x, y, width, height });
    values.forEach((one, i) => (model[layer][(y + Math.floor(i / width)) * WIDTH + x + (i % width)] = one));
  }
}

function assertCells(land: Land, model: Model): void {
  for (const layer of LAYERS) assert.deepEqual([...land[layer].read()], model[layer]);
}

async function scripted(options: Partial<RunnerOptions> = {}) {
  let pending: (() => unknown) | undefined;
  const runner = await createRunner({ config, systems: [system(() => pending?.())], ...options });
  const tick = (action?: () => unknown): void => {
    pending = action;
    runner.step();
  };
  return { runner, land: runner.get(Land), tick };
}

async function modelledGame() {
  const game = { script: [[]] as Edit[][], history: [blank()], throwOn: 0 };
  class Script {
    static readonly inject = [Land];
    static readonly writes = [];
    constructor(private readonly land: Land) {}
    update(tick: number): void {
      game.history[tick] = structuredClone(game.history[tick - 1]);
      apply(this.land, game.history[tick], game.script[tick]);
      if (tick === game.throwOn) throw new Error('Undo the tick');
    }
  }
  const runner = await createRunner({
    config: { ...config, predictionWindow: 16 },
    systems: [Script],
    development: false,
    inputProvider: new ManualProvider(),
  });
  return { game, simulation: runner.Simulation, land: runner.get(Land) };
}

test('a grid follows a model through edits, rollbacks, failed ticks and loads, with no write declared', async () => {
  const { game, simulation, land } = await modelledGame();
  const twin = await modelledGame();
  const start = simulation.exportState();
  const watch = land.tile.watch();
  const drawn: number[] = [];

  /** The twin has the state with no history, and so works out every digest anew. */
  function assertSaved(tick: number): void {
    twin.simulation.loadState(simulation.exportState(tick));
    assertCells(twin.land, game.history[tick]);
    assert.equal(simulation.hashAt(tick), twin.simulation.hashAt(tick));
  }

  const step = fc.record({
    edits: fc.array(edit, { maxLength: 3 }),
    next: fc.constantFrom('goOn', 'goOn', 'verify', 'rollBack', 'rollBack', 'throw', 'load'),
    pick: fc.nat(99),
  });
  const property = fc.property(fc.array(step, { maxLength: 15, size: 'max' }), (steps) => {
    const saves = [{ state: start, history: [blank()] }];
    const load = ({ state, history }: (typeof saves)[number]): void => {
      simulation.loadState(state);
      game.history = [...history];
    };
    load(saves[0]);
    for (const { edits, next, pick } of steps) {
      const tick = simulation.tick + 1;
      const earlier = tick - 1 - (pick % (tick - simulation.verifiedTick));
      game.script[tick] = edits;
      game.throwOn = next === 'throw' ? tick : 0;
      assert.equal(simulation.advance(), next !== 'throw');
      assertCells(land, game.history[simulation.tick]);
      assertSaved(earlier);
      saves.push({ state: simulation.exportState(simulation.tick), history: [...game.history] });
      if (next === 'verify') simulation.seal(earlier);
      if (next === 'rollBack') {
        simulation.rollBackTo(earlier);
        assertCells(land, game.history[earlier]);
        game.script[earlier + 1] = edits;
      }
      if (next === 'load' || next === 'throw') load(saves[pick % saves.length]);
      else simulation.reconcile();
      assertSaved(simulation.tick);
      assert.equal(land.cost.digest, twin.land.cost.digest);
      watch.read((x, y, count) => {
        for (let at = x; at < x + count; at++) drawn[y * WIDTH + at] = land.tile.get(at, y);
      });
      assert.deepEqual(drawn, game.history[simulation.tick].tile);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a digest follows the contents, and a watch gives only what is near a change', async () => {
  const { land, tick } = await scripted();
  const { tile } = land;
  const watch = tile.watch();
  const seen = (): number => {
    let cells = 0;
    watch.read((_x, _y, count) => (cells += count));
    return cells;
  };
  const before = tile.digest;
  assert.deepEqual([seen(), seen()], [WIDTH * HEIGHT, 0]);
  tick(() => tile.set(3, 1, 9));
  assert.notEqual(tile.digest, before);
  assert.equal(seen(), 256);
  tick(() => tile.set(3, 1, 0));
  assert.equal(tile.digest, before);
});

test('a replica and a snapshot follow the model, and hold nothing hidden', async () => {
  const { runner, land, tick } = await scripted({ development: false });
  const [replica, restored] = [await scripted(), await scripted()];
  const receiver = new DeltaReceiver(replica.runner);
  const tracker = new ChangeTracker(runner, { slot: 0 });
  const sizes: number[] = [];
  tracker.onDelta.subscribe(({ bytes }) => (sizes.push(bytes.length), receiver.apply(bytes)));
  const model = blank();
  for (const [index, edits] of fc
    .sample(fc.array(edit, { maxLength: 3 }), { seed: 1, numRuns: 80 })
    .entries()) {
    if (index % 30 === 29) tracker.reset();
    tracker.paused = index % 10 > 5 && index % 10 < 9;
    tick(() => (apply(land, model, edits), land.mine.set(1, 1, true)));
    if (!tracker.paused) assertCells(replica.land, model);
    Snapshot.capture(runner, index % 2 === 0 ? {} : { viewer: 0 }).restore(restored.runner);
    assertCells(restored.land, model);
    assert.deepEqual([replica.land.mine.get(1, 1), restored.land.mine.get(1, 1)], [false, index % 2 === 0]);
  }
  tick();
  tick(() => land.mine.fill(true));
  tick(() => land.tile.set(30, 20, 77));
  const [idle, hidden, one] = sizes.slice(-3);
  assert.equal(hidden, idle);
  assert.ok(one - idle < 10);
});

test('bad places and values are refused by name, and change nothing', async () => {
  const { land } = await scripted();
  const { tile, soil, flow } = land;
  for (const [x, y] of [
    [-1, 0],
    [WIDTH, 0],
    [0, HEIGHT],
    [0.5, 0],
    [NaN, 0],
  ]) {
    assert.equal(tile.contains(x, y), false);
    assert.throws(() => tile.get(x, y), { code: 'NoSuchCell', message: /Land.tile .* 37 by 23/ });
    assert.throws(() => tile.set(x, y, 1), { code: 'NoSuchCell' });
    assert.throws(() => tile.fill(1, { x, y, width: 1, height: 1 }), { code: 'NoSuchCell' });
  }
  assert.throws(() => tile.write([1, 2]), { code: 'BadValue' });
  assert.throws(() => tile.set(0, 0, '1' as never), { code: 'BadValue' });
  assert.throws(() => soil.write([0, 3], { x: 0, y: 0, width: 2, height: 1 }), { code: 'BadValue' });
  assert.deepEqual([soil.get(0, 0), flow.x.get(0, 0)], [Soil.Clay, 0]);
});

test('the sync test and the inspector name a cell', async () => {
  let calls = 0;
  const { runner, land, tick } = await scripted({ syncTest: true });
  assert.throws(() => tick(() => land.tile.set(5, 9, ++calls)), {
    message: /cell \(5, 9\), Land.tile: 1 at first/,
  });
  const { rows, matchCount } = runner.get(WorldInspector).inspect({ component: 'Land', offset: 100 });
  assert.equal(matchCount, WIDTH * HEIGHT);
  assert.deepEqual(rows?.[0].fields[3], { name: 'soil', value: 'Clay' });

  const outside = await scripted({ syncTest: true });
  outside.land.tile.set(2, 3, 4);
  assert.throws(() => outside.tick(), { code: 'WriteOutsideTick', message: /cell \(2, 3\)/ });
});

async function gameOf(grid: string): Promise<{ runner: ECSRunner; layer: GridLayer }> {
  const game = await importGenerated<{ createRunner: typeof createRunner; Map: never }>(
    `grids: { Map: { ${grid} } }`,
  );
  const runner = await game.createRunner({ config, systems: [] });
  return { runner, layer: Object.values(runner.get(game.Map))[0] as GridLayer };
}

test('a snapshot keeps each cell in its place when the size, the type and the name change', async () => {
  const old = await gameOf('$width: 3, $height: 2, a: uint8');
  old.layer.write([1, 2, 3, 4, 5, 6]);
  old.runner.step();
  const snapshot = Snapshot.capture(old.runner);
  const larger = await gameOf('$width: 4, $height: 3, b: { type: float32, default: 9, renamedFrom: a }');
  assert.deepEqual(snapshot.restore(larger.runner).converted, ['Map.b']);
  assert.deepEqual([...larger.layer.read()], [1, 2, 3, 9, 4, 5, 6, 9, 9, 9, 9, 9]);
  const smaller = await gameOf('$width: 2, $height: 2, a: uint8');
  assert.throws(() => snapshot.restore(smaller.runner), {
    code: 'SnapshotLoss',
    message: /Map.a: .* outside/,
  });
  snapshot.restore(smaller.runner, { dropped: ['Map.a'] });
  assert.deepEqual([...smaller.layer.read()], [1, 2, 4, 5]);
});

test('history holds only the changed part of a large grid', async () => {
  const { runner, layer } = await gameOf('$width: 2048, $height: 2048, a: uint8');
  for (let tick = 0; tick < 100; tick++) {
    layer.set(tick * 20, tick * 20, 1);
    runner.step();
  }
  assert.ok(new CoreState(runner.Simulation.view().core).historyBytesTouched < 100_000);
});

test('the schema refuses what a grid cannot hold', () => {
  const mistakes = {
    'a: uint8': /has no width/,
    '$width: 4096, $height: 4096, a: uint8': /16,777,216 cells/,
    '$width: 2, $height: 2': /has no fields/,
    '$width: 2, $height: 2, a: entity': /is a reference/,
    '$width: 2, $height: 2, a: "uint8[2]"': /is an array/,
    '$width: 2, $height: 2, a: { type: uint8, replicate: { owner: client } }': /Clients cannot write/,
  };
  for (const [grid, message] of Object.entries(mistakes))
    assert.throws(() => parseSchema(`grids: { Map: { ${grid} } }`), { message });
});
