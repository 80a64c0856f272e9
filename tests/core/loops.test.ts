import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Prefab } from 'retick';
import { Moving, Placed, Position, Velocity } from './gen/core.js';
import { localGame } from './harness.js';

const ROWS = 12;
const mover = Prefab.create().with(Position).with(Velocity);
const below = (limit: number): fc.Arbitrary<number> => fc.nat(limit - 1);
const STEPS = [
  'open',
  'next',
  'next',
  'next',
  'next',
  'next',
  'return',
  'toggle',
  'remove',
  'create',
] as const;

test('loops that interleave, break off and meet changes each visit what a plain model does', async () => {
  const { runner, entities } = await localGame();
  const filters = [runner.get(Placed), runner.get(Moving)];
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), below(ROWS)), { maxLength: 80, size: 'max' });
  let skipped = 0;
  const property = fc.property(steps, (plan) => {
    entities.removeAll(filters[0]);
    runner.step();
    entities.spawn(mover, ROWS);
    const loops: { filter: Placed; iterator: Iterator<number>; left: number[] }[] = [];
    for (const [step, n] of plan) {
      const loop = loops.at(n % loops.length);
      if (step === 'open') {
        const filter = filters[n % 2];
        loops.push({ filter, left: [...filter.entities], iterator: filter[Symbol.iterator]() });
      } else if (step === 'next' && loop) {
        for (; loop.left.length > 0 && !loop.filter.has(loop.left[0]); skipped++) loop.left.shift();
        const { value, done } = loop.iterator.next() as IteratorResult<number, undefined>;
        assert.equal(done ? undefined : value, loop.left.shift());
        if (done) loops.splice(loops.indexOf(loop), 1);
      } else if (step === 'return' && loop) {
        loops.splice(loops.indexOf(loop), 1)[0].iterator.return?.();
      } else if (step === 'toggle' && entities.isAlive(n)) {
        if (!entities.removeComponent(n, Velocity)) entities.addComponent(n, Velocity);
      } else if (step === 'remove') {
        entities.removeEntity(n);
      } else if (step === 'create') {
        entities.createEntity(mover);
      }
    }
  });
  fc.assert(property, { seed: 16, numRuns: 400 });
  assert.ok(skipped > 100, `only ${skipped} members left before their turn`);
});
