import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { computeStateHash, ECSRunner, EntitiesManager, Prefab, RetickError } from 'retick';
import { StateView } from '../../ts/simulation/state/state-view.js';
import { busyGame } from './busy-game.js';
import { Fire, Health, Mixed, Move, Position, schema } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

/** What `busyAtTick20` exported while states had no checksum. If it does not open, fix the code and not the file. */
const VERSION_1 = Uint8Array.from(readFileSync(join(import.meta.dirname, 'stored', 'v1.state')));

async function busyAtTick20() {
  const game = await manualGame(busyGame);
  game.provider.join(1, 0);
  game.provider.send(1, 0, Move, { x: -1 });
  for (let tick = 2; tick < 20; tick++)
    game.provider.send(tick, tick % 2, Fire, { power: 40 + (tick % 3), angle: 1 });
  game.simulation.seal(20);
  game.runner.step(20);
  return game;
}

test('a loaded state goes on exactly as the original does', async () => {
  const original = await busyAtTick20();
  const loads: number[] = [];
  const copy = await manualGame({ ...busyGame, onStateLoaded: (tick) => loads.push(tick) });
  copy.simulation.loadState(original.simulation.exportState());
  assert.deepEqual([loads, copy.simulation.verifiedTick], [[20], 20]);
  for (const { runner } of [original, copy]) runner.step(12);
  assert.deepEqual(copy.simulation.exportState(32), original.simulation.exportState(32));
  assert.equal(computeStateHash(copy.simulation.mem.buffer), original.simulation.hashAt(32));
  assert.match(original.simulation.hashAt(32), /^[0-9a-f]{16}$/);
});

test('the hash and the export cost what is live, not what is reserved', async () => {
  const setup = (runner: ECSRunner) =>
    runner.get(EntitiesManager).spawn(Prefab.create().with(Position, { x: 1 }), 100);
  const [small, large] = await Promise.all(
    [100, 100_000].map((maxEntities) => localGame({ setup, config: { maxEntities } })),
  );
  assert.equal(small.simulation.hashAt(0), large.simulation.hashAt(0));
  assert.equal(small.simulation.exportState().length, large.simulation.exportState().length);
});

test('each column has a digest of its own', async () => {
  const { runner, simulation } = await manualGame({
    setup: (game) => game.get(EntitiesManager).createEntity(Prefab.create().with(Position)),
    systems: [system((_, game) => game.get(Position).unsafe.y[0]++)],
  });
  runner.step();
  const before = simulation.digestsAt(0);
  const changed = simulation.digestsAt(1).filter(({ digest }, plane) => digest !== before[plane].digest);
  assert.deepEqual(
    changed.map(({ name }) => name),
    ['World.tick', 'Position.y'],
  );
});

test('all NaNs are one value, wherever in a column they are', async () => {
  const withNaN = async (row: number, highBits: number) => {
    const { simulation } = await localGame({
      setup(runner) {
        runner.get(EntitiesManager).spawn(Prefab.create().with(Position, { x: Infinity }).with(Mixed), 37);
        const [{ x }, { wide }] = [runner.get(Position).unsafe, runner.get(Mixed).unsafe];
        new Uint32Array(x.buffer, x.byteOffset, 37)[row] = highBits;
        new Uint32Array(wide.buffer, wide.byteOffset, 74)[2 * row + 1] = highBits;
      },
    });
    return [simulation.hashAt(0), simulation.exportState()];
  };
  for (const row of [0, 17, 36])
    assert.deepEqual(await withNaN(row, 0x7ff80000), await withNaN(row, 0xfff80001));
  assert.notDeepEqual(await withNaN(0, 0x7ff80000), await withNaN(1, 0x7ff80000));
});

test('a stray write on a mispredicted tick does not become state', async () => {
  const setup = (runner: ECSRunner) => runner.get(EntitiesManager).spawn(Prefab.create(), 9);
  const systems = [system((_, runner) => runner.get(Position).set(8, { x: 1 }))];
  const [clean, dirty] = [await localGame({ setup, systems }), await localGame({ setup, systems })];
  dirty.runner.get(Position).unsafe.x[4] = 5;
  assert.deepEqual(dirty.simulation.view().findStrayWrite(), {
    kind: 'component',
    record: 'Position',
    field: 'x',
    index: 4,
    element: 0,
    value: 5,
  });
  for (const { runner } of [clean, dirty]) runner.step();
  assert.equal(dirty.simulation.hashAt(1), clean.simulation.hashAt(1));
});

test('a state of another game is refused, with the reason', async () => {
  const bytes = (await busyAtTick20()).simulation.exportState();
  const load = async (changes: object, state = bytes) =>
    (await ECSRunner.create({ ...busyGame, ...changes })).Simulation.loadState(state);
  await assert.rejects(load({ schema: { ...schema, hash: '0'.repeat(16) } }), { code: 'StateSchema' });
  await assert.rejects(load({ config: { ...busyGame.config, shards: [10, 13, 41] } }), {
    code: 'StateConfig',
  });
  const larger = await localGame({
    config: { maxEntities: 50_000 },
    setup: (game) => game.get(EntitiesManager).spawn(Prefab.create().with(Mixed), 50_000),
  });
  await assert.rejects(load({}, larger.simulation.exportState()), { code: 'StateConfig' });
  await assert.rejects(load({ systems: [] }), { code: 'StateSystems' });
  await assert.rejects(load({}, bytes.with(4, 3)), { code: 'StateVersion' });
  await assert.rejects(load({}, new Uint8Array(10_000_000)), { code: 'NotAState' });
  assert.throws(() => computeStateHash(new ArrayBuffer(8)), { code: 'NotAState' });
});

test('every flipped bit, cut and addition is refused, and changes nothing', async () => {
  const { simulation } = await busyAtTick20();
  const bytes = simulation.exportState();
  const [magicEnd, versionEnd, headerEnd] = [4, 8, 32];
  bytes.forEach((byte, at) => {
    const code = at < magicEnd ? 'NotAState' : at < versionEnd ? 'StateVersion' : 'StateDamaged';
    for (let bit = 0; bit < 8; bit++)
      assert.throws(() => simulation.loadState(bytes.with(at, byte ^ (1 << bit))), { code });
    assert.throws(() => simulation.loadState(bytes.subarray(0, at)), {
      code: at < headerEnd ? 'NotAState' : 'StateDamaged',
    });
  });
  for (const damaged of [Uint8Array.of(...bytes, 0), bytes.with(magicEnd, 1)])
    assert.throws(() => simulation.loadState(damaged), { code: 'StateDamaged' });
  assert.deepEqual(simulation.view().export(), bytes);
});

test('a state of version 1 still opens, with the hash that it had', async () => {
  const { simulation } = await manualGame(busyGame);
  simulation.loadState(VERSION_1);
  assert.equal(simulation.hashAt(20), 'c3b249a3fd9d00d3');
  assert.deepEqual(simulation.exportState(), (await busyAtTick20()).simulation.exportState());
});

test('a state with no checksum that is cut or altered is refused whole, or else is safe to run', async () => {
  const { runner, simulation } = await busyAtTick20();
  const bytes = VERSION_1;
  const outcomes = { refused: 0, loaded: 0 };
  const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.constantFrom(0, 1, 2, 64, 255)), {
    maxLength: 3,
  });
  const property = fc.property(
    edits,
    fc.oneof(fc.constant(bytes.length), fc.constant(bytes.length), fc.nat(bytes.length)),
    (changes, length) => {
      simulation.loadState(bytes);
      const hash = simulation.hashAt(20);
      try {
        simulation.loadState(
          changes.reduce((damaged, [at, byte]) => damaged.with(at, byte), bytes).subarray(0, length),
        );
      } catch (error) {
        assert.ok(error instanceof RetickError);
        assert.equal(computeStateHash(simulation.mem.buffer), hash);
        return void outcomes.refused++;
      }
      assert.equal(length, bytes.length);
      runner.step(3);
      simulation.loadState(simulation.exportState(simulation.tick));
      outcomes.loaded++;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
  assert.ok(outcomes.refused > 500 && outcomes.loaded > 200, JSON.stringify(outcomes));
});

test('a view names what differs between two states', async () => {
  const { runner, simulation, entities } = await localGame({
    setup: (game) => game.get(EntitiesManager).spawn(Prefab.create().with(Health), 40),
  });
  const saved = await StateView.open(schema, runner.config, simulation.exportState());
  runner.get(Health).unsafe.shield[3] = Infinity;
  entities.addComponent(33, Position);
  const place = { kind: 'component', element: 0 };
  assert.deepEqual(simulation.view().differences(saved, 2), [
    { ...place, record: 'Position', field: '$present', index: 33, here: 1, there: 0 },
    { ...place, record: 'Health', field: 'shield', index: 3, here: Infinity, there: 0 },
  ]);
  assert.equal(simulation.view().findNonFinite()?.index, 3);
  assert.equal(simulation.changedSinceSave()?.field, 'shield');
  saved.copyFrom(simulation.view());
  assert.deepEqual(simulation.view().differences(saved), []);
});
