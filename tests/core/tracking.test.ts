import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab, type Changes, type ECSRunner, type Tracks } from 'retick';
import { Health, Position } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

const plain = ({ added, modified, removed }: Changes) => ({
  added: [...added],
  modified: [...modified],
  removed: [...removed],
});
const NOTHING = { added: [], modified: [], removed: [] };
const spawnThree = (runner: ECSRunner) => runner.get(EntitiesManager).spawn(Prefab.create().with(Health), 3);

/** A system that notes what its cursor reports on each tick that `due` allows. */
function reader(start: 'tracks' | 'tracksNow', due: (tick: number) => boolean = () => true) {
  return class Reader {
    static readonly inject = [Health];
    readonly seen: ReturnType<typeof plain>[] = [];
    readonly cursor: Tracks;
    constructor(health: Health) {
      this.cursor = health[start]();
    }
    update(tick: number): void {
      if (due(tick)) this.seen[tick] = plain(this.cursor.read());
    }
  };
}

test('tracks() reports what exists and then nothing; tracksNow() only what follows', async () => {
  const [All, Now] = [reader('tracks'), reader('tracksNow')];
  const writeTwice = system((tick, runner) => {
    if (tick === 2) for (const points of [1, 2]) runner.get(Health).unsafe.points[1] = points;
  });
  const { runner } = await localGame({ systems: [writeTwice, All, Now], setup: spawnThree });
  runner.step(4);
  const written = { ...NOTHING, modified: [1] };
  assert.deepEqual(runner.get(All).seen.slice(1), [
    { added: [0, 1, 2], modified: [0, 1, 2], removed: [] },
    NOTHING,
    written,
    NOTHING,
  ]);
  assert.deepEqual(runner.get(Now).seen.slice(1), [NOTHING, NOTHING, written, NOTHING]);
});

test('only a value that differs between boundaries is a change', async () => {
  const Now = reader('tracksNow');
  const touch = system((tick, runner) => {
    const { points, shield } = runner.get(Health).unsafe;
    runner.get(Health).set(0, { points: 100 });
    points[1] = 5;
    points[1] = 100;
    new Uint32Array(shield.buffer, shield.byteOffset, 3)[2] = 0x7fc00000 + tick;
  });
  const { runner } = await localGame({ systems: [touch, Now], setup: spawnThree });
  runner.step(4);
  assert.deepEqual(runner.get(Now).seen.slice(1), [NOTHING, { ...NOTHING, modified: [2] }, NOTHING, NOTHING]);
});

test('a reader that looks rarely misses nothing, and is never handed a row without the component', async () => {
  const Rare = reader('tracksNow', (tick) => tick === 6);
  const script = system((tick, runner) => {
    const entities = runner.get(EntitiesManager);
    if (tick === 1) runner.get(Health).unsafe.points.fill(1, 0, 3);
    if (tick === 2) entities.removeEntity(0);
    if (tick === 3) entities.createEntity(Prefab.create().with(Health));
    if (tick === 6) entities.removeComponent(2, Health);
  });
  const { runner } = await localGame({ systems: [script, Rare], setup: spawnThree });
  runner.step(6);
  assert.deepEqual(runner.get(Rare).seen[6], { added: [0], modified: [0, 1], removed: [0] });
});

test("a system's cursor rolls back and reaches a late joiner", async () => {
  const Rare = reader('tracksNow', (tick) => tick % 4 === 0);
  const write = system((tick, runner) => tick === 2 && runner.get(Health).unsafe.points[2]++);
  const game = { systems: [write, Rare], setup: spawnThree };
  const { runner, simulation } = await manualGame(game);
  runner.step(5);
  const joiner = await manualGame(game);
  joiner.simulation.loadState(simulation.exportState(3));
  joiner.runner.step(2);
  runner.get(Rare).seen.length = 0;
  simulation.rollBackTo(3);
  simulation.reconcile();
  for (const client of [runner, joiner.runner])
    assert.deepEqual(client.get(Rare).seen[4], { ...NOTHING, modified: [2] });
  assert.equal(joiner.simulation.hashAt(5), simulation.hashAt(5));
});

test("a view's cursor never rewinds, reports what a rollback changed, and is not state", async () => {
  const script = system((tick, runner) => {
    if (tick !== 2) return;
    runner.get(Health).unsafe.points[0] = 1;
    runner.get(EntitiesManager).removeEntity(1);
  });
  const { runner, simulation } = await manualGame({ systems: [script], setup: spawnThree });
  const [first, second] = [runner.get(Health).tracks(), runner.get(Health).tracksNow()];
  assert.deepEqual(plain(first.read()).added, [0, 1, 2]);
  runner.step(3);
  const hash = simulation.hashAt(3);
  for (const cursor of [first, second])
    assert.deepEqual(plain(cursor.read()), { added: [], modified: [0], removed: [1] });
  simulation.rollBackTo(1);
  assert.deepEqual(plain(first.read()), { added: [1], modified: [0, 1], removed: [] });
  simulation.reconcile();
  assert.deepEqual(plain(second.read()), NOTHING);
  assert.equal(simulation.hashAt(3), hash);
});

test('disposed view cursors cost nothing, and start afresh', async () => {
  const { runner } = await localGame({
    setup: spawnThree,
    config: { maxEntities: 10_000, scratchBytes: 2 ** 20 },
  });
  for (let mount = 0; mount < 100; mount++) {
    const cursor = mount % 2 ? runner.get(Health).tracks() : runner.get(Health).tracksNow();
    assert.equal(cursor.read().added.length, mount % 2 ? 3 : 0);
    cursor.dispose();
  }
  assert.throws(() => Array.from({ length: 100 }, () => runner.get(Health).tracks()), {
    code: 'ScratchFull',
  });
});

test('each misuse of a cursor is named', async () => {
  const All = reader('tracks');
  const view: Tracks[] = [];
  const { runner } = await localGame({ systems: [All, system(() => view[0].read())] });
  view.push(runner.get(Health).tracks());
  assert.throws(() => runner.get(Position).tracks(), { code: 'NotTracked', message: /\$tracked/ });
  assert.throws(() => runner.get(All).cursor.read(), { code: 'OutsideTick' });
  assert.throws(() => runner.step(), { code: 'InsideTick', message: /view's cursor/ });
});
