// Collision, cells and grids inside a running game: through rollbacks, loads and long runs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type ECSRunner, EntitiesManager, PRNG, type SystemClass } from 'retick';
import { type CollisionIndex, Domain, SceneState, type SpatialCell, StreamingGrid } from 'retick/scene';
import { ManualProvider, system } from '../core/harness.js';
import { Asleep, Body, createRunner, Scout, Scouts, Sleepers, Sleeping } from './gen/core.js';
import { hitsOf, indexOf, spawn } from './stage.js';

const GRID = { cellWidth: 10, padFraction: 0, marginRadius: 10, hysteresis: 0 };
const BUDGET = { maxMaterializedCells: 8 };

/** No tick is sealed unless the test seals it, so any can be rolled back. */
function predicted(systems: SystemClass[], setup: (runner: ECSRunner) => void): Promise<ECSRunner> {
  return createRunner({ systems, setup, config: { maxEntities: 256 }, inputProvider: new ManualProvider() });
}

test('an index never answers from another tick, nor from a timeline that was undone', async () => {
  let index!: CollisionIndex;
  let stride = 10;
  const runner = await predicted(
    [system((_, game) => void (game.get(Body).unsafe.x[0] += stride))],
    (game) => {
      spawn(game, { radius: 1 });
      index = indexOf(game);
    },
  );
  const whereIsIt = (): number | undefined => index.nearest(-100, 0)?.x;
  const start = runner.Simulation.exportState();
  runner.step(2);
  assert.equal(whereIsIt(), 19);
  stride = 1;
  runner.Simulation.rollBackTo(1);
  runner.Simulation.reconcile();
  assert.deepEqual([runner.Simulation.tick, whereIsIt()], [2, 10]);
  runner.Simulation.loadState(start);
  assert.equal(whereIsIt(), -1);
});

test('within a tick an index holds still until it is rebuilt', async () => {
  let index!: CollisionIndex;
  const seen: number[][] = [];
  const look = (): number => seen.push(hitsOf(index, index.queryPoint(0, 0)));
  const replace = system((_, game) => {
    look();
    game.get(EntitiesManager).removeEntity(0);
    spawn(game, { radius: 1 });
    look();
    index.rebuild();
    look();
  });
  const runner = await predicted([replace], (game) => {
    spawn(game, { radius: 1 });
    index = indexOf(game);
  });
  runner.step(1);
  assert.deepEqual(seen, [[0], [0], [1]]);
});

test('a dense heap has the same bytes after 5,000 ticks, whether or not every tick is restored', async () => {
  const hashAfterRun = async (restoring: boolean): Promise<string> => {
    let index!: CollisionIndex;
    const squeeze = system((_, game) => {
      const { x, y } = game.get(Body).unsafe;
      for (let entity = 0; entity < 60; entity++) {
        x[entity] = x[entity] * 0.97 + game.get(PRNG).getFloat() * 0.1;
        y[entity] *= 0.97;
      }
      assert.ok(index.findPairs().count > 60);
      index.pushApart(2, 0.5);
    });
    const runner = await predicted([squeeze], (game) => {
      for (let i = 0; i < 60; i++) spawn(game, { x: i % 8, y: i >> 3, radius: 1, halfWidth: i % 3 });
      index = indexOf(game);
    });
    for (let tick = 1; tick <= 5000; tick++) {
      runner.step(1);
      if (restoring) runner.Simulation.rollBackTo(tick - 1);
      runner.Simulation.seal(tick);
      runner.step(0);
    }
    return runner.Simulation.hashAt(5000);
  };
  assert.equal(await hashAfterRun(true), await hashAfterRun(false));
});

/** A scout walks along a strip of cells, 10 units a tick, with a body in the middle of each and one off the grid. */
async function patrol(): Promise<{ runner: ECSRunner; grid: StreamingGrid; cell: SpatialCell }> {
  let grid!: StreamingGrid;
  let cell!: SpatialCell;
  let update!: () => void;
  const walk = system((tick, game) => {
    game.get(Body).unsafe.x[9] = tick * 10 - 5;
    update();
    cell.alloc({ min: [tick, 0, 0], max: [tick, 0, tick % 2 ? NaN : 1] });
  });
  const runner = await predicted([walk], (game) => {
    const scene = game.get(SceneState);
    cell = scene.createCell(16);
    grid = scene.createGrid(GRID, BUDGET);
    for (let x = 0; x < 8; x++) grid.materialize({ x, z: 0 });
    for (let x = 0; x < 10; x++) spawn(game, { x: x * 10 + 5, y: 5 });
    game.get(Scout).set(9, {});
    const filters = { observers: game.get(Scouts), sleepers: game.get(Sleepers) };
    const sleep = scene.createSleep({ grid, ...filters, ...game.get(Body).unsafe, tag: Asleep });
    update = () => sleep.update();
  });
  return { runner, grid, cell };
}

const sleeping = (runner: ECSRunner): number[] => [...runner.get(Sleeping)];

test('regions sleep away from the observers, and a rollback restores grid, cell and sleepers', async () => {
  const { runner, grid, cell } = await patrol();
  runner.step(1);
  assert.deepEqual(sleeping(runner), [2, 3, 4, 5, 6, 7, 8]);
  runner.step(7);
  assert.deepEqual(sleeping(runner), [0, 1, 2, 3, 4, 5, 8]);
  assert.deepEqual([grid.domainAt(75, 5), cell.rowsInUse], [Domain.Inner, 8]);
  const hash = runner.Simulation.hashAt(8);
  runner.Simulation.rollBackTo(1);
  assert.deepEqual(
    [grid.domainAt(75, 5), grid.domainAt(5, 5), cell.rowsInUse],
    [Domain.Outer, Domain.Margin, 1],
  );
  runner.step(0);
  assert.equal(runner.Simulation.hashAt(8), hash);
});

test("a body sleeps exactly where the grid says, on a cell's edge, off the grid or nowhere", async () => {
  const places = [NaN, Infinity, -0, -1e-30, ...Array.from({ length: 17 }, (_, i) => 5 * i - 40)];
  let grid!: StreamingGrid;
  let update!: () => void;
  const walk = system((tick, game) => {
    game.get(Body).set(0, { x: tick * 10 - 65, y: 45 - tick * 7 });
    update();
  });
  const setup = (game: ECSRunner): void => {
    const scene = game.get(SceneState);
    grid = scene.createGrid(GRID, { maxMaterializedCells: 36 });
    for (let i = 0; i < 36; i++) grid.materialize({ x: (i % 6) - 3, z: Math.floor(i / 6) - 3 });
    game.get(Scout).set(spawn(game, {}), {});
    for (const x of places) for (const y of places) spawn(game, { x, y });
    const filters = { observers: game.get(Scouts), sleepers: game.get(Sleepers) };
    const sleep = scene.createSleep({ grid, ...filters, ...game.get(Body).unsafe, tag: Asleep });
    update = () => sleep.update();
  };
  const runner = await createRunner({ systems: [walk], setup, config: { maxEntities: 500 } });
  const { x, y } = runner.get(Body).unsafe;
  const counts = new Set<number>();
  for (let tick = 1; tick <= 13; tick++) {
    runner.step(1);
    const isOuter = (body: number): boolean =>
      (grid.domainAt(x[body], y[body]) ?? Domain.Outer) === Domain.Outer;
    assert.deepEqual(sleeping(runner), [...runner.get(Sleepers)].filter(isOuter));
    counts.add(sleeping(runner).length);
  }
  assert.ok(counts.size > 3, 'regions woke and slept');
});

test('a late joiner gets the grid and the cell with the state', async () => {
  const [host, joiner] = [await patrol(), await patrol()];
  host.runner.step(5);
  joiner.runner.Simulation.loadState(host.runner.Simulation.exportState(5));
  assert.deepEqual([joiner.grid.domainAt(45, 5), joiner.cell.liveCount], [Domain.Inner, 5]);
  host.runner.step(2);
  joiner.runner.step(2);
  assert.equal(joiner.runner.Simulation.hashAt(7), host.runner.Simulation.hashAt(7));
});

test('a camera cannot touch the state', async () => {
  const { runner, grid, cell } = await patrol();
  const camera = { min: [0, 0, 0], max: [1, 1, 1] };
  const origin = { x: 0, z: 0 };
  const changes = [
    () => grid.update([camera]),
    () => grid.classify([camera]),
    () => grid.takeTransitions(),
    () => grid.commitTransition({ id: 0, coord: origin, from: Domain.Outer, to: Domain.Margin }),
    () => grid.materialize(origin),
    () => grid.release(origin),
    () => grid.pin(origin, Domain.Inner),
    () => grid.unpin(origin),
    () => cell.alloc(camera),
    () => cell.move(1024, camera),
    () => cell.free(1024),
    () => cell.compact(),
  ];
  for (const change of changes) assert.throws(change, { code: 'OutsideTick' });
  const scene = runner.get(SceneState);
  assert.throws(() => scene.createGrid(GRID, BUDGET), { code: 'StateFixed' });
  const filters = { observers: runner.get(Scouts), sleepers: runner.get(Sleepers) };
  const options = {
    grid: await StreamingGrid.create(GRID, BUDGET),
    ...filters,
    ...runner.get(Body).unsafe,
    tag: Asleep,
  };
  assert.throws(() => scene.createSleep(options), { code: 'BadValue', message: /SceneState/ });
});

test('sleepers that exclude the tag, and so could never wake, are refused', async () => {
  const setup = (game: ECSRunner): void => {
    const scene = game.get(SceneState);
    const sleepers = game.get(EntitiesManager).query([Body], { exclude: [Asleep] });
    const options = {
      grid: scene.createGrid(GRID, BUDGET),
      observers: game.get(Scouts),
      sleepers,
      tag: Asleep,
    };
    spawn(game, {});
    scene.createSleep({ ...options, ...game.get(Body).unsafe }).update();
  };
  await assert.rejects(predicted([], setup), { code: 'BadValue', message: /sleepers.*Asleep/ });
});
