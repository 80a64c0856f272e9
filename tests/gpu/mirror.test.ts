import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type ECSRunner, EntitiesManager, Prefab, type SystemClass } from 'retick';
import { GpuMirror, type GpuMirrorOptions, type MirrorColumn } from 'retick/gpu';
import { ManualProvider, system } from '../core/harness.js';
import { createRunner, Instance, Selected, Sprite } from './gen/core.js';
import { MemoryBackend } from './memory-backend.js';
import { runThrough, wrongStages } from './scenarios.js';

async function mirrored(sprites: number, systems: SystemClass[] = [], options?: GpuMirrorOptions) {
  const runner = await createRunner({
    systems,
    config: { maxEntities: 4000 },
    inputProvider: new ManualProvider(),
    setup(game: ECSRunner) {
      for (let i = 0; i < sprites; i++) game.get(EntitiesManager).createEntity(Prefab.create().with(Sprite));
    },
  });
  const backend = new MemoryBackend();
  const mirror = new GpuMirror(runner, backend, options);
  mirror.flush();
  const bump = (...rows: number[]) => {
    for (const row of rows) runner.get(Sprite).unsafe.frame[row]++;
    return { ...mirror.flush() };
  };
  return { runner, backend, mirror, bump };
}

const wordsOf = ({ buffer }: MirrorColumn<Uint8Array>): Uint32Array => new Uint32Array(buffer.buffer);

test('the buffers equal the state through growth, rollback, shrinking, loss and a load', async () => {
  const backend = new MemoryBackend();
  const report = await runThrough({
    backend,
    read: (buffer) => Promise.resolve(buffer.buffer),
    lose: () => Promise.resolve(backend.lose()),
    restore: () => Promise.resolve(backend.restore()),
  });
  assert.deepEqual(wrongStages(report), ['not flushed']);
});

test('a few runs upload exactly, once, and straight from linear memory', async () => {
  const { runner, backend, bump } = await mirrored(100);
  assert.deepEqual(bump(1, 2, 3, 7), { ranges: 2, bytes: 16, dirtyBytes: 16 });
  assert.deepEqual(bump(), { ranges: 0, bytes: 0, dirtyBytes: 0 });
  assert.deepEqual(bump(0, 31, 32, 63, 99), { ranges: 4, bytes: 20, dirtyBytes: 20 });
  assert.deepEqual(
    [...backend.sources].map((source) => source === runner.Simulation.mem.buffer),
    [true],
  );
});

test('many runs merge across small gaps only', async () => {
  const { bump } = await mirrored(4000);
  assert.deepEqual(bump(0, 2, 4, 6, 8), { ranges: 1, bytes: 36, dirtyBytes: 20 });
  assert.deepEqual(bump(0, 257, 515, 2000, 3999), { ranges: 4, bytes: 261 * 4, dirtyBytes: 20 });
  const exact = await mirrored(10, [], { mergeGapBytes: 0 });
  assert.deepEqual(exact.bump(0, 2, 4, 6, 8), { ranges: 5, bytes: 20, dirtyBytes: 20 });
});

test('a write that changes nothing, or changes a CPU field, uploads nothing', async () => {
  const { runner, mirror } = await mirrored(3);
  runner.get(Sprite).set(1, { frame: 0, name: [1, 2, 3, 4, 5, 6] });
  assert.equal(mirror.flush().bytes, 0);
});

test('a once field uploads with its component, and again only when touched', async () => {
  const { runner, mirror } = await mirrored(0);
  const entity = runner.get(EntitiesManager).createEntity();
  const onGpu = [7, 8, 9].map((seed) => {
    runner.get(Sprite).set(entity, { seed });
    if (seed === 9) mirror.touch(Sprite, entity);
    mirror.flush();
    return wordsOf(mirror.field(Sprite, 'seed'))[entity];
  });
  assert.deepEqual(onGpu, [7, 7, 9]);
});

test('a packed record has the layout of a C struct, and mixes modes', async () => {
  const { runner, mirror } = await mirrored(1);
  const [model, time, colour] = (['model', 'time', 'colour'] as const).map((name) =>
    mirror.field(Instance, name),
  );
  assert.deepEqual([model.offset, time.offset, colour.offset, model.stride], [0, 16, 24, 32]);
  assert.ok(model.buffer === time.buffer && time.buffer === colour.buffer);
  runner.get(Instance).set(0, { model: [1, 2, 3] });
  mirror.flush();
  runner.get(Instance).set(0, { model: [4, 5, 6], time: 0.5 });
  assert.deepEqual({ ...mirror.flush() }, { ranges: 1, bytes: 32, dirtyBytes: 32 });
  assert.deepEqual(
    [...new Float32Array(model.buffer.buffer, 0, 3), new Float64Array(time.buffer.buffer)[2]],
    [1, 2, 3, 0.5],
  );
});

test('a removed entity becomes zeros, and the next in its row has a higher version', async () => {
  const { runner, mirror, bump } = await mirrored(2);
  const row = (): number[] => [
    wordsOf(mirror.versions(Sprite))[1],
    wordsOf(mirror.field(Sprite, 'frame'))[1],
    mirror.rowCount,
  ];
  bump(1);
  assert.deepEqual(row(), [1, 1, 2]);
  runner.get(EntitiesManager).removeEntity(1);
  runner.step(1);
  mirror.flush();
  assert.deepEqual(row(), [0, 0, 1]);
  runner.get(EntitiesManager).createEntity(Prefab.create().with(Sprite, { frame: 5 }));
  mirror.flush();
  assert.deepEqual(row(), [2, 5, 2]);
});

test('a rollback or a load dirties only what it changed', async () => {
  let target = 3;
  const { runner, mirror } = await mirrored(1000, [
    system((tick, game) => void (game.get(Sprite).unsafe.frame[target] = tick)),
  ]);
  const start = runner.Simulation.exportState();
  const bytesAfterRollback = (): number => {
    runner.Simulation.rollBackTo(0);
    runner.step(0);
    return mirror.flush().bytes;
  };
  runner.step(4);
  mirror.flush();
  assert.equal(bytesAfterRollback(), 0);
  target = 900;
  assert.equal(bytesAfterRollback(), 8);
  runner.Simulation.loadState(start);
  assert.equal(mirror.flush().bytes, 4);
});

test('reserve doubles, shrink only shrinks, and each reallocation keeps the rows and raises the epoch', async () => {
  const { mirror, bump } = await mirrored(50);
  bump(49);
  const after = (act: () => void): number[] => {
    act();
    return [mirror.capacity, mirror.epoch, wordsOf(mirror.field(Sprite, 'frame'))[49]];
  };
  assert.deepEqual(
    after(() => mirror.reserve(64)),
    [64, 1, 1],
  );
  assert.deepEqual(
    after(() => mirror.reserve(10_000)),
    [16_384, 2, 1],
  );
  assert.deepEqual(
    after(() => mirror.shrink(99, 1.5)),
    [150, 3, 1],
  );
  assert.deepEqual(
    after(() => mirror.shrink(99, 2)),
    [150, 3, 1],
  );
  assert.deepEqual(
    after(() => mirror.shrink(59, 0.1)),
    [60, 4, 1],
  );
  assert.equal(mirror.totals.bytes, 4 * 50 * 12 + 4);
});

test('capacity stops at the device limit, and a refused flush loses nothing', async () => {
  const { runner, backend, mirror } = await mirrored(0);
  backend.maxBufferBytes = 100 * 32;
  mirror.reserve(70);
  assert.equal(mirror.capacity, 100);
  assert.throws(() => mirror.reserve(101), { code: 'CapacityError' });
  const entities = runner.get(EntitiesManager);
  for (let i = 0; i < 101; i++) entities.createEntity(Prefab.create().with(Sprite, { seed: 6 }));
  assert.throws(() => mirror.flush(), { code: 'CapacityError' });
  entities.removeEntity(100);
  runner.step(1);
  mirror.flush();
  assert.equal(wordsOf(mirror.field(Sprite, 'seed'))[99], 6);
});

test('mirrors can come and go without using up the memory', async () => {
  const { runner, mirror: first } = await mirrored(10);
  first.dispose();
  for (let seed = 1; seed <= 400; seed++) {
    runner.get(Sprite).set(9, { seed });
    const mirror = new GpuMirror(runner, new MemoryBackend());
    mirror.flush();
    assert.equal(wordsOf(mirror.field(Sprite, 'seed'))[9], seed);
    mirror.dispose();
  }
});

test('misuse is a named error', async () => {
  const { runner, backend, mirror } = await mirrored(1);
  assert.throws(() => mirror.field(Sprite, 'name'), { code: 'NotMirrored' });
  assert.throws(() => mirror.versions(Selected), { code: 'NotMirrored' });
  assert.throws(() => new GpuMirror(runner, backend, { components: [] }), { code: 'NotMirrored' });
  assert.throws(() => mirror.reserve(NaN), { code: 'BadValue' });
  assert.throws(() => mirror.shrink(-2), { code: 'BadValue' });
  mirror.dispose();
  assert.throws(() => mirror.flush(), { code: 'Disposed' });
});
